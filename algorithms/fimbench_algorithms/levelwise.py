"""Runs the level-wise search that Apriori and TFP share."""

from functools import partial

import numpy as np

import fimbench
from fimbench.arrays import Ids, Ints
from fimbench.memory import available_memory
from fimbench_algorithms import trees
from fimbench_algorithms.driver import Driver, Found, allocate, arena, out_of_memory
from fimbench_algorithms.kernels.levels import bitmaps, search
from fimbench_algorithms.kernels.levels.families import CURSOR, Desk, Level, mark_known
from fimbench_algorithms.kernels.levels.table import Table, build_table
from fimbench_algorithms.kernels.output import cube_room
from fimbench_algorithms.kernels.steps import USED, WORK_A_STEP, Arena, Sink

MEMORY_SHARE = 0.25  # for one level: the one before it is held too, and growing makes a copy
SAMPLE = 1 / 16  # of that room is filled before a level's size is forecast
SMALL = 1 << 24  # bytes that need no look at the room


def frequent_sets(driver: Driver, *, partial_counts: bool) -> Found:
    data, ranking, width = driver.data, driver.ranking, driver.width
    yield fimbench.Patterns.from_arrays(data, np.arange(width + 1), ranking.items, ranking.counts)
    if driver.last_level < 2:
        return
    table = build_table(trees.first_tree(data, ranking).nodes, width, partial_counts, allocate)
    desk, arenas = _desk(ranking.counts), [arena(), arena(), arena()]
    to_join, widest = width * (width - 1) // 2, width
    for size in range(2, driver.last_level + 1):
        families, hashes = (part.words[: part.request[USED]] for part in arenas[:2])
        cursor = np.zeros(1, CURSOR)
        cursor["branch"], desk.places[:] = -1, 0
        level = Level(
            size, driver.min_count, size == driver.last_level, families, _known(hashes), cursor
        )
        del families, hashes
        arenas[:2] = arena(), arena()
        levels = min(size + widest - 2, driver.last_level) - 1  # a family shrinks with each level
        step = partial(_step, table, desk, level, to_join)
        yield from driver.run(step, arenas, partial(_done, level, to_join, levels))
        to_join, widest = int(cursor[0]["to_join"]), int(cursor[0]["widest"])
        if not to_join:
            break
    driver.progress(1.0)


def _desk(item_counts: Ints) -> Desk:
    cells = cube_room(len(item_counts))
    keys = np.random.default_rng(0).integers(-(2**31), 2**31, cells, np.int32)
    fixed, optional, found, counts, met = np.empty((5, cells), np.int32)
    places, planes = np.zeros(cells, np.int64), np.empty(bitmaps.PLANES, np.int64)
    return Desk(item_counts, keys, fixed, optional, found, counts, met, places, planes)


def _known(hashes: Ids) -> Ints:
    """A table with 16 to 32 bits for each hash, so that few subsets pass for frequent by chance."""
    known = np.zeros(1 << (len(hashes) // 4).bit_length(), np.int64)
    for first in range(0, len(hashes), WORK_A_STEP):
        mark_known(hashes[first : first + WORK_A_STEP], known)
    return known


def _step(table: Table, desk: Desk, level: Level, to_join: int, sink: Sink, *arenas: Arena) -> bool:
    """Counts on, and refuses to go on once it is clear that the level will not fit."""
    count = search.count_pairs if level.size == 2 else search.count_level
    finished = count(table, desk, level, sink, *arenas)
    held = 4 * sum(int(part.request[USED]) for part in arenas[:2])
    if held > SMALL:
        room = MEMORY_SHARE * (available_memory() + held)
        forecast = held * to_join / int(level.cursor[0]["joined"])
        if held > SAMPLE * room and forecast > room:
            raise out_of_memory(f"Holding the frequent sets of {level.size} items", forecast, room)
    return finished


def _done(level: Level, to_join: int, levels: int) -> float:
    return (level.size - 2 + int(level.cursor[0]["joined"]) / to_join) / levels
