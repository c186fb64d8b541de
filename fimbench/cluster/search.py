"""Splits a search into groups of items that are mined apart, as parallel FP-growth does.

A set belongs to its rarest item, so that item needs only the rows that hold it, and of those only
the commoner items. An item whose rows or sets are too many for one task is split again in the same
way, by the next rarest item.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from math import ceil
from typing import NamedTuple

import numpy as np

from fimbench.arrays import Array, Ints
from fimbench.cluster import groups, projecting
from fimbench.cluster.groups import Fixed, Job, Mined
from fimbench.cluster.pool import Future, Pool

GROUPS_A_THREAD = 4  # so that none is left with all the slow items


class Branch(NamedTuple):
    """The sets that hold `fixed` and otherwise only ranks below `items`."""

    fixed: Fixed
    items: int
    shards: list[Future]  # of `Rows`: those that hold `fixed`, without it
    holders: int | None  # how many hold it; None if the shards have them all, empty ones too


class Leaf(NamedTuple):
    """A group that has been mined. Its sets are still on a worker."""

    mined: Future
    nbytes: int
    counted: int


class _Group(NamedTuple):
    owners: range
    size: int  # bytes of rows
    parts: list[Future]  # of `Projection`, one from each shard
    task: tuple[Future, Future] | None  # of `Mined` and its summary; None if the rows are too many


@dataclass(frozen=True)
class Search:
    pool: Pool
    job: Job
    rows: int  # in the data

    def leaves(
        self, branch: Branch, progress: Callable[[float], None] = lambda done: None
    ) -> Iterator[Leaf]:
        """Every set of a branch, in an order that does not depend on which task ends first."""
        pool, job = self.pool, self.job
        tallies = (
            pool.submit(projecting.tally, shard, branch.items, self.rows) for shard in branch.shards
        )
        sums = pool.total(tallies, projecting.add_tallies)
        partners = pool.submit(projecting.partners_in, sums, job.min_count)
        total, counts, loads = pool.submit(projecting.loads_in, sums, job.min_count).result()
        del sums
        if branch.fixed and (count := branch.holders or total) >= job.min_count:
            mined = pool.submit(groups.alone, job, branch.fixed, count)
            yield Leaf(mined, *pool.submit(_summary, mined).result()[:2])
        if job.max_len and len(branch.fixed) >= job.max_len:
            return
        for group in pool.ahead(self._groups(branch, partners, counts, loads)):
            yield from self._finish(branch, counts, group)
            progress(group.owners.stop / branch.items)

    def _groups(
        self, branch: Branch, partners: Future, counts: Ints, loads: Array
    ) -> Iterator[_Group]:
        """Projects the shards for as many items as fit a task, and groups those by real size."""
        pool = self.pool
        for wave in _runs(loads, pool.task_size):
            parts = [
                pool.submit(projecting.project, shard, wave, partners) for shard in branch.shards
            ]
            sizes = pool.total(
                (pool.submit(projecting.sizes, part, wave) for part in parts), sum
            ).result()
            even = sizes.sum() / (GROUPS_A_THREAD * pool.threads)
            for run in _runs(sizes, min(pool.task_size, max(even, pool.task_size / 64))):
                owners, size = wave[run.start : run.stop], int(sizes[run.start : run.stop].sum())
                yield self._start(branch, counts, owners, size, parts)

    def _start(
        self, branch: Branch, counts: Ints, owners: range, size: int, parts: list[Future]
    ) -> _Group:
        pool = self.pool
        parts = [pool.submit(projecting.cut_out, part, owners) for part in parts]
        if size > pool.task_size and len(owners) == 1:
            return _Group(owners, size, parts, None)
        own = counts[owners.start : owners.stop]
        mined = pool.submit(partial(groups.mine_group, self.job, branch.fixed, owners, own), parts)
        return _Group(owners, size, parts, (mined, pool.submit(_summary, mined)))

    def _finish(self, branch: Branch, counts: Ints, group: _Group) -> Iterator[Leaf]:
        while True:
            owners = group.owners
            stop = owners.start
            if group.task:
                size, counted, stop = group.task[1].result()
                yield Leaf(group.task[0], size, counted)
            if stop == owners.start:
                yield from self.leaves(self._narrowed(branch, stop, int(counts[stop]), group))
                stop += 1
            if stop == owners.stop:
                return
            group = self._start(branch, counts, range(stop, owners.stop), group.size, group.parts)

    def _narrowed(self, branch: Branch, item: int, count: int, group: _Group) -> Branch:
        pool, parts = self.pool, group.parts
        if len(group.owners) > 1:
            parts = [pool.submit(projecting.cut_out, part, range(item, item + 1)) for part in parts]
        many = min(ceil(2 * group.size / pool.task_size), len(parts)) or 1
        shards = [pool.submit(projecting.rows_of, parts[first::many]) for first in range(many)]
        return Branch((*branch.fixed, item), item, shards, count)


def _summary(mined: Mined) -> tuple[int, int, int]:
    return groups.nbytes(mined.found) * bool(len(mined.found.fixed)), mined.counted, mined.stop


def _runs(sizes: Array, most: float) -> Iterator[range]:
    """Consecutive places whose sizes add up to at most `most`, or a single place."""
    ends, start = np.cumsum(sizes), 0
    while start < len(ends):
        stop = max(int(ends.searchsorted(ends[start] - sizes[start] + most, "right")), start + 1)
        yield range(start, stop)
        start = stop
