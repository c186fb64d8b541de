"""One level: joins the frequent sets of the level before, prunes the candidates and counts them."""

import numpy as np

from fimbench.jit import inline, kernel
from fimbench.jit.pointers import Pointer, pointer, recast
from fimbench.ragged import sort_distinct
from fimbench_algorithms.kernels.fptree.wide import AHEAD
from fimbench_algorithms.kernels.levels import bitmaps
from fimbench_algorithms.kernels.levels.families import (
    HEADER,
    MEMBERS,
    OPTIONAL,
    Desk,
    Level,
    Outlet,
    ask_for_subsets,
    has_frequent_subsets,
    keep,
    length_of,
)
from fimbench_algorithms.kernels.levels.table import Table, holder_at
from fimbench_algorithms.kernels.steps import WORK_A_STEP, Arena, Sink, lacks
from fimbench_algorithms.kernels.vectors import copy_ids


@kernel
def count_pairs(
    table: Table, desk: Desk, level: Level, sink: Sink, families: Arena, hashes: Arena, _: Arena
) -> bool:
    """A step of level 2, which needs no join: a row of the triangle of pairs at a time."""
    cursor, tally, met, work = level.cursor[0], pointer(desk.places), pointer(desk.met), 0
    while cursor.at < len(desk.item_counts) and work < WORK_A_STEP:
        desk.fixed[0] = rank = len(desk.item_counts) - 1 - cursor.at
        n_met = size = 0
        for at in range(table.starts[rank], table.starts[rank + 1]):
            record = holder_at(table, at)
            ranks, weight = pointer(table.ranks) + table.offsets[record], table.weights[record]
            while ranks[0] != rank:
                met[n_met] = ranks[0]
                n_met += tally[ranks[0]] == 0
                tally[ranks[0]] += weight
                ranks, work = ranks + 1, work + 1
        for at in range(n_met):
            met[size] = other = met[at]
            size += tally[other] >= level.min_count
            tally[other] *= tally[other] >= level.min_count
        sort_distinct(met, size, pointer(desk.found))
        for at in range(size):
            desk.counts[at], tally[desk.found[at]] = tally[desk.found[at]], 0
        parent = desk.item_counts[rank], desk.keys[rank], 0
        if not keep(level, desk, parent, size, Outlet(sink, families, hashes)):
            break
        cursor.at, cursor.joined = cursor.at + 1, cursor.joined + rank
    return cursor.at == len(desk.item_counts)


@kernel
def count_level(
    table: Table,
    desk: Desk,
    level: Level,
    sink: Sink,
    families: Arena,
    hashes: Arena,
    canvas: Arena,
) -> bool:
    """A step of level 3 or above. Returns whether the level is done."""
    cursor, depth, work = level.cursor[0], level.size - 2, 0
    keys, fixed, places = pointer(desk.keys), pointer(desk.fixed), pointer(desk.places)
    # The canvas starts at a cache line: the words' shifts, a bitmap for each prefix, the ranks'.
    shifts = recast(
        pointer(canvas.words) + (-np.int64(canvas.words.ctypes.data) & 63) // 4, np.int64
    )
    while cursor.at < len(level.families) and work < WORK_A_STEP:
        family = pointer(level.families) + cursor.at
        prefix, n_optional, n_members = family + HEADER, family[OPTIONAL], family[MEMBERS]
        members = prefix + (depth + n_optional)
        if prefix[0] != cursor.branch:
            if not _draw_branch(table, desk, level, canvas, shifts):
                break
            work += 16 * (table.starts[prefix[0] + 1] - table.starts[prefix[0]])
        size, key, is_stale = cursor.words, keys[prefix[0]], False
        first = shifts + size
        for at in range(1, depth):  # what it shares with the family before is drawn already
            key, is_stale = key ^ keys[prefix[at]], is_stale | (fixed[at] != prefix[at])
            if is_stale:
                fixed[at], above = prefix[at], shifts + at * size
                bitmaps.intersect(above, first + places[prefix[at]], size, above + size)
        for place in range(cursor.member + 1, min(n_members, cursor.member + AHEAD)):
            ask_for_subsets(level, key ^ keys[members[place]], prefix, keys)
        copy_ids(prefix + depth, n_optional, pointer(desk.optional))
        held, joined = shifts + depth * size, shifts + (depth + 1) * size
        while cursor.member + 1 < n_members and work < WORK_A_STEP:
            place, n_found = cursor.member + 1, 0
            fixed[depth] = member = members[place]
            bitmaps.intersect(held, first + places[member], size, joined)
            for other in range(place):
                rank = members[other]
                if has_frequent_subsets(level, key ^ keys[member], rank, prefix, keys):
                    count = bitmaps.count_common(joined, first + places[rank], size, shifts)
                    pointer(desk.found)[n_found], pointer(desk.counts)[n_found] = rank, count
                    n_found += count >= level.min_count
            parent = members[n_members + place], key ^ keys[member], n_optional
            if not keep(level, desk, parent, n_found, Outlet(sink, families, hashes)):
                return False
            cursor.member, cursor.joined = place, cursor.joined + place
            work += place * (level.size + size // bitmaps.VECTOR)
        if cursor.member + 1 == n_members:
            cursor.at, cursor.member = cursor.at + length_of(family, depth), 0
    return cursor.at == len(level.families)


@inline
def _draw_branch(table: Table, desk: Desk, level: Level, canvas: Arena, shifts: Pointer) -> bool:
    """Draws the records of the next family's first rank, for the ranks left in its branch."""
    cursor, depth, places = level.cursor[0], level.size - 2, pointer(desk.places)
    at, rank = cursor.at, level.families[cursor.at + HEADER]
    size = bitmaps.lay_out(table, rank, level.size, pointer(desk.planes))
    for column in range(cursor.drawn):
        places[desk.met[column]] = 0  # the ranks that are not wanted all draw on the first bitmap
    cursor.drawn, end = 0, (depth + 1) * size
    while at < len(level.families) and level.families[at + HEADER] == rank:
        family = pointer(level.families) + at
        for word in range(1, depth + family[MEMBERS]):
            other = family[HEADER + word + (word >= depth) * family[OPTIONAL]]
            if not places[other]:
                places[other], desk.met[cursor.drawn] = end, other
                cursor.drawn, end = cursor.drawn + 1, end + size
        at += length_of(family, depth)
    if lacks(canvas, 0, 2 * (size + end + bitmaps.VECTOR)):
        return False
    for word in range(size + end):
        shifts[word] = 0
    bitmaps.draw(table, rank, level.size, pointer(desk.planes), places, shifts, shifts + size)
    for word in range(size):
        shifts[size + word] = -1  # and then it becomes the branch's own, which has every record
    cursor.branch, cursor.words, desk.fixed[0], desk.fixed[1] = rank, size, rank, -1
    return True
