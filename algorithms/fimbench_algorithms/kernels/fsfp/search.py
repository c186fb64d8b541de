"""The pattern-aware search with probing (Section 3.1), for the maximal sets of one table.

A node has a head, and a tail of items that may join it. Its *key* is the set that covers most of
the tail: a stored one, or one that a probe finds. Sets inside the key cannot be new, so only the
other items become children. A probe's set is stored after those children, if none of their sets
holds it; every superset has been seen by then, so no result is ever withdrawn.
"""

from typing import Any, NamedTuple

from fimbench.arrays import Ints
from fimbench.jit import inline
from fimbench.jit.pointers import Pointer, pointer
from fimbench.ragged import sort_distinct
from fimbench_algorithms.kernels.fsfp.index import Index
from fimbench_algorithms.kernels.fsfp.judge import (
    REJECTED,
    best_mean,
    low_of,
    out_of_band,
    reaches_floor,
    verdict,
)
from fimbench_algorithms.kernels.fsfp.rowsets import (
    add,
    as_int,
    clear,
    copy,
    count_common,
    has,
    narrow,
    whole_vectors,
)
from fimbench_algorithms.kernels.fsfp.state import ITEM, Found, Goal, Search
from fimbench_algorithms.kernels.fsfp.stored import NO_KEY, choose_key, focus, store_key


class _Parts(NamedTuple):
    """A node's share of the arena."""

    rows: Pointer
    head: Pointer
    key: Pointer
    tail: Pointer  # `count << 32 | member` for each item


@inline
def _parts(search: Search, at: int) -> _Parts:
    rows, width = pointer(search.arena) + at, search.state.width
    head = rows + search.state.words
    return _Parts(rows, head, head + width, head + 2 * width)


@inline
def _end(search: Search, at: int, n_tail: int) -> int:
    return whole_vectors(at + search.state.words + 2 * search.state.width + n_tail)


@inline
def start(search: Search, rows: Pointer, count: int, n_tail: int) -> Pointer:
    """Makes the root, whose tail is the first members. Returns its head, which is empty."""
    search.state.depth = 0
    root, parts = search.nodes[0], _parts(search, as_int(0))
    root.at, root.size, root.low, root.count, root.first_mask = 0, 0, 0.0, count, 0
    root.n_tail, root.next_child = n_tail, -1
    copy(rows, search.state.words, parts.rows)
    clear(parts.head, search.state.width)
    for member in range(n_tail):
        parts.tail[member] = member
    return parts.head


@inline
def step(index: Index, goal: Goal, search: Search, columns: Ints, out: Found) -> None:
    """Opens the deepest node, or moves to its next child, or closes it."""
    node = search.nodes[search.state.depth]
    search.state.work += (node.n_tail + 8) * (search.state.words + 8)
    if node.next_child < 0:
        node.next_child = node.n_children = node.own_overall = 0
        search.state.candidates += 1
        _open(index, goal, search, pointer(columns), node)
    if node.next_child < node.n_children:
        _descend(goal, search, pointer(columns), node)
    else:
        if node.own_overall != REJECTED:
            store_key(goal, search, node, _parts(search, node.at).key, out)
        search.state.depth -= 1


@inline
def _open(index: Index, goal: Goal, search: Search, columns: Pointer, node: Any) -> None:
    own, state = _parts(search, node.at), search.state
    trial = _parts(search, _end(search, node.at, node.n_tail))  # free until the first child
    n, least = _count_tail(goal, search, columns, node, own, trial.tail)
    if node.count < least:
        return
    covered = choose_key(search, node, trial.tail, n, trial.key, own.key)
    if covered == n or (
        not state.crisp and out_of_band(index, goal, search, own.head, node.count, trial.tail, n)
    ):
        return
    sort_distinct(trial.tail, n, own.tail)
    node.n_tail = n
    taken, count = _probe(goal, search, columns, node, own, trial, least, covered)
    if taken > covered:
        node.own_overall, node.own_count = verdict(index, goal, search, trial.head, count), count
        if node.own_overall == REJECTED and taken and covered == NO_KEY:
            copy(own.head, state.width, trial.head)  # no child will try the head alone
            node.own_count = node.count
            node.own_overall = verdict(index, goal, search, trial.head, node.count)
        if node.own_overall != REJECTED:
            copy(trial.head, state.width, own.key)
    node.n_children = _put_key_last(own, n, trial.tail)


@inline
def _count_tail(
    goal: Goal, search: Search, columns: Pointer, node: Any, own: _Parts, tail: Pointer
) -> tuple[int, float]:
    """Lists the items that may join the head. Returns their number and the count that they need."""
    state, n = search.state, 0
    words, least, crisp = state.words, state.least, state.crisp
    for at in range(node.n_tail):
        member = own.tail[at] & ITEM
        count = count_common(own.rows, columns + pointer(search.places)[member], words)
        if crisp and count == node.count:  # every maximal set below this node has the item
            add(own.head, member)
            node.size, node.low = node.size + 1, node.low + low_of(goal, search, member)
        else:
            tail[n] = count << 32 | member
            n += count >= least
    before = n if crisp else -1
    while n != before:  # as severe items drop out, the others need more rows
        mean = best_mean(goal, search, state.low + node.low, state.present + node.size, tail, n)
        least, before, n = max(least, state.floor / mean), n, 0
        for at in range(before):
            tail[n] = tail[at]
            n += tail[n] >> 32 >= least
    return n, least


@inline
def _probe(
    goal: Goal,
    search: Search,
    columns: Pointer,
    node: Any,
    own: _Parts,
    trial: _Parts,
    least: float,
    to_beat: int,
) -> tuple[int, int]:
    """Grows the head greedily, in `trial.head`. Returns how many items it took, and its count."""
    state, rows, count, low, taken = search.state, own.rows, node.count, node.low, 0
    copy(own.head, state.width, trial.head)
    for at in range(node.n_tail - 1, -1, -1):
        if taken + at < to_beat:
            break
        member, size = own.tail[at] & ITEM, node.size + taken
        column, more = columns + pointer(search.places)[member], low + low_of(goal, search, member)
        shared = count_common(rows, column, state.words) if taken else own.tail[at] >> 32
        if shared >= least and (
            reaches_floor(state, shared, more, size + 1)
            or not reaches_floor(state, count, low, size)
        ):
            narrow(rows, column, state.words, trial.rows)
            add(trial.head, member)
            rows, count, low, taken = trial.rows, shared, more, taken + 1
    return taken, count


@inline
def _put_key_last(own: _Parts, n: int, spare: Pointer) -> int:
    """Reorders the tail, and returns the number of its items that are outside the key."""
    outside = inside = 0
    for at in range(n):
        entry = own.tail[outside] = spare[inside] = own.tail[at]
        keyed = has(own.key, entry & ITEM)
        outside, inside = outside + 1 - keyed, inside + keyed
    copy(spare, inside, own.tail + outside)
    return outside


@inline
def _descend(goal: Goal, search: Search, columns: Pointer, node: Any) -> None:
    state, parent = search.state, _parts(search, node.at)
    entry = parent.tail[node.next_child]
    member = entry & ITEM
    node.next_child += 1
    state.depth += 1
    child = search.nodes[state.depth]
    child.at, child.count, child.next_child = _end(search, node.at, node.n_tail), entry >> 32, -1
    child.size, child.low = node.size + 1, node.low + low_of(goal, search, member)
    child.n_tail = node.n_tail - node.next_child
    child.first_mask = focus(search, node.first_mask, member)
    own, column = _parts(search, child.at), columns + pointer(search.places)[member]
    narrow(parent.rows, column, state.words, own.rows)
    copy(parent.head, state.width, own.head)
    add(own.head, member)
    copy(parent.tail + node.next_child, child.n_tail, own.tail)
