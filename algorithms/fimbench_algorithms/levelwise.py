"""Runs the level-wise search that Apriori and TFP share, unless its levels cannot fit in memory."""

from collections import deque
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

import fimbench
from fimbench.arrays import Ids, Ints
from fimbench.memory import available_memory
from fimbench_algorithms import trees
from fimbench_algorithms.driver import Driver, Found, allocate, arena, ignore, out_of_memory
from fimbench_algorithms.kernels.levels import bitmaps, search
from fimbench_algorithms.kernels.levels.families import (
    CURSOR,
    Desk,
    Level,
    mark_known,
    sample_families,
)
from fimbench_algorithms.kernels.levels.table import Table, build_table
from fimbench_algorithms.kernels.output import cube_room
from fimbench_algorithms.kernels.steps import USED, WORK_A_STEP, Arena, Sink

MEMORY_SHARE = 0.25  # for one level: the one before it is held too, and growing makes a copy
FORECAST_FROM = 1 / 16  # of that room is filled before the rest of a level is forecast
SMALL = 1 << 24  # bytes that need no look at the room
LOOK_AHEAD_FROM = 1 << 22  # candidates in a level
SAMPLE_CANDIDATES, LEAST_FAMILIES = 1 << 17, 1000  # in a sample that looks ahead
HASH_BITS = 32


def frequent_sets(driver: Driver, *, partial_counts: bool) -> Found:
    data, ranking, width = driver.data, driver.ranking, driver.width
    yield fimbench.Patterns.from_arrays(data, np.arange(width + 1), ranking.items, ranking.counts)
    if driver.last_level < 2:
        return
    table = build_table(trees.first_tree(data, ranking).nodes, width, partial_counts, allocate)
    nothing, pairs = np.empty(0, np.int32), width * (width - 1) // 2
    climb = Climb(driver, table, _desk(ranking.counts), 2, nothing, nothing, pairs, width)
    look_from = LOOK_AHEAD_FROM
    while climb.goes_on:
        if climb.size > 3 and climb.to_join > look_from:
            _look_ahead(climb)
            look_from = 4 * climb.to_join
        yield from climb.count_level()
    driver.progress(1.0)


@dataclass
class Climb:
    """A search between two levels."""

    driver: Driver
    table: Table
    desk: Desk
    size: int  # of the next level's sets
    families: Ids
    hashes: Ids | None  # of the last level's sets; without them nothing is pruned
    to_join: int  # the next level's candidates
    widest: int  # the largest family

    @property
    def goes_on(self) -> bool:
        return self.to_join > 0 and self.size <= self.driver.last_level

    def count_level(self) -> Found:
        cursor, arenas = np.zeros(1, CURSOR), [arena(), arena(), arena()]
        cursor["branch"], self.desk.places[:] = -1, 0
        is_last, known = self.size == self.driver.last_level, _known(self.hashes)
        level = Level(self.size, self.driver.min_count, is_last, self.families, known, cursor)
        self.hashes = None
        yield from self.driver.run(partial(self._step, level), arenas, partial(self._done, level))
        self.families, self.hashes = (part.words[: part.request[USED]] for part in arenas[:2])
        self.to_join, self.widest = int(cursor[0]["to_join"]), int(cursor[0]["widest"])
        self.size += 1

    def _step(self, level: Level, sink: Sink, *arenas: Arena) -> bool:
        """Counts on, and refuses to go on once it is clear that the level will not fit."""
        count = search.count_pairs if level.size == 2 else search.count_level
        finished = count(self.table, self.desk, level, sink, *arenas)
        held = 4 * sum(int(part.request[USED]) for part in arenas[:2])
        if held > SMALL:
            room = MEMORY_SHARE * (available_memory() + held)
            forecast = held * self.to_join / int(level.cursor[0]["joined"])
            if held > FORECAST_FROM * room and forecast > room:
                raise _too_large(level.size, forecast, room)
        return finished

    def _done(self, level: Level) -> float:
        # A family loses a member with each level, which bounds the levels to come.
        levels = min(self.size + self.widest - 2, self.driver.last_level) - 1
        return (self.size - 2 + int(level.cursor[0]["joined"]) / self.to_join) / levels


def _look_ahead(climb: Climb) -> None:
    """Climbs on with a sample of the families, to refuse now what would fail minutes later.

    A sample may overstate a level, so its forecast must exceed all free memory, not just a share.
    """
    quiet = replace(climb.driver, min_len=1, max_len=None, counting=True, progress=ignore)
    scout, scale, free = replace(climb, driver=quiet), 1, available_memory()
    while scout.to_join and scout.size < climb.driver.last_level:
        one_in = -(-scout.to_join // SAMPLE_CANDIDATES)
        sample = allocate(2 * len(scout.families) // one_in)
        words, taken = sample_families(scout.families, scout.size - 2, one_in, sample)
        if taken < LEAST_FAMILIES:
            return
        scout.families, scout.hashes, scale = sample[:words], None, scale * one_in
        scout.to_join //= one_in
        deque(scout.count_level(), maxlen=0)
        if (forecast := scale * scout.families.nbytes) > free:
            raise _too_large(scout.size - 1, forecast, MEMORY_SHARE * free)


def _too_large(size: int, forecast: float, room: float) -> fimbench.TooManyResults:
    return out_of_memory(f"Holding the frequent sets of {size} items", forecast, room)


def _desk(item_counts: Ints) -> Desk:
    cells = cube_room(len(item_counts))
    keys = np.random.default_rng(0).integers(-(2**31), 2**31, cells, np.int32)
    fixed, optional, found, counts, met = np.empty((5, cells), np.int32)
    places, planes = np.zeros(cells, np.int64), np.empty(bitmaps.PLANES, np.int64)
    return Desk(item_counts, keys, fixed, optional, found, counts, met, places, planes)


def _known(hashes: Ids | None) -> Ints:
    """A table with 16 to 32 bits for each hash, so that few subsets pass for frequent by chance."""
    if hashes is None:
        return np.full(1, -1)
    known = np.zeros(1 << min((len(hashes) // 4).bit_length(), HASH_BITS - 6), np.int64)
    for first in range(0, len(hashes), WORK_A_STEP):
        mark_known(hashes[first : first + WORK_A_STEP], known)
    return known
