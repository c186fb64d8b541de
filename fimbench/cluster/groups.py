"""What a worker does with a group of items: mine each one's rows with the chosen algorithm."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from fimbench import plugins, running
from fimbench.arrays import Array, Ids, Ints
from fimbench.cluster.kernels import Projection, Rows
from fimbench.cluster.projecting import joined, merged, owned_by
from fimbench.itemsets import offsets_of
from fimbench.query import ask
from fimbench.transactions import Transactions

Fixed = tuple[int, ...]  # the ranks that all sets of a branch of the search hold


@dataclass(frozen=True)
class Job:
    algo: str | plugins.Algorithm
    options: dict[str, Any]
    task: str
    min_count: int
    min_len: int
    max_len: int | None
    counting: bool  # frequent sets only: the others must be compared before they are counted
    room: int  # bytes of sets that a group may return


class Found(NamedTuple):
    """Sets of ranks. The first `fixed[i]` ranks of set `i` are its branch's."""

    sets: Rows  # weighted by their counts
    fixed: Ids


class Mined(NamedTuple):
    found: Found
    counted: int  # sets that were only counted
    stop: int  # the first item that is left, since its sets did not fit


def mine_group(
    job: Job, fixed: Fixed, owners: range, counts: Ints, parts: list[Projection]
) -> Mined:
    """The sets of `fixed`, one of `owners` and commoner items. `counts` are those of `owners`."""
    projection, found, counted, room = merged(parts), [nothing()], 0, job.room
    for owner, count in zip(owners, counts.tolist(), strict=True):
        if count < job.min_count:
            continue
        rows, done = owned_by(projection, range(owner, owner + 1)).rows, len(found)
        for part in _mine_branch(job, (*fixed, owner), count, rows):
            if isinstance(part, int):
                counted += part
                continue
            found.append(part)
            room -= nbytes(part)
            # Splitting a branch that has no rows would make nothing smaller.
            if room < 0 and len(rows.ids):
                return Mined(concatenated(found[:done]), counted, owner)
    return Mined(concatenated(found), counted, owners.stop)


def alone(job: Job, fixed: Fixed, count: int) -> Mined:
    """The set of the fixed items themselves."""
    parts = list(_itself(job, fixed, count))
    found = concatenated([nothing(), *(part for part in parts if isinstance(part, Found))])
    return Mined(found, sum(part for part in parts if isinstance(part, int)), 0)


def _itself(job: Job, fixed: Fixed, count: int) -> Iterator[Found | int]:
    if job.min_len <= len(fixed) <= (job.max_len or len(fixed)):
        empty = Rows(np.zeros(2, np.int64), np.empty(0, np.int32), np.array([count]))
        yield 1 if job.counting else _prefixed(fixed, empty)


def _mine_branch(job: Job, fixed: Fixed, count: int, rows: Rows) -> Iterator[Found | int]:
    """Closed and maximal sets are so among these rows' items, which lack the rarer ones."""
    ranks, ids = np.arange(fixed[-1], dtype=np.int32), rows.ids
    if len(ids) < len(ranks):  # else many small branches would each cost as much as all the items
        ranks, ids = np.unique(ids, return_inverse=True)
    ids, weights = ids.astype(np.int32), rows.weights.astype(np.int64)
    data = Transactions(rows.offsets, ids, range(len(ranks)), weights)
    commonest = data.item_counts().max(initial=0)
    if job.task == "frequent" or commonest < (count if job.task == "closed" else job.min_count):
        yield from _itself(job, fixed, count)
    longest = job.max_len and job.max_len - len(fixed)
    if commonest < job.min_count or (longest is not None and longest < 1):
        return
    query = ask(
        data,
        min_count=job.min_count,
        task=job.task,
        algo=job.algo,
        min_len=max(job.min_len - len(fixed), 1),
        max_len=None if job.task == "maximal" else longest,  # where it would mean something else
        threads=1,
        **job.options,
    )
    if job.counting:
        yield from running.tallies(query)
    else:
        for batch in running.batches(query):
            yield _prefixed(fixed, Rows(batch.offsets, ranks[batch.ids], batch.counts))


def _prefixed(fixed: Fixed, sets: Rows) -> Found:
    size = len(sets.weights)
    offsets = sets.offsets + len(fixed) * np.arange(size + 1)
    ids, free = np.empty(offsets[-1], np.int32), np.ones(offsets[-1], np.bool_)
    for place, rank in enumerate(fixed):
        ids[offsets[:-1] + place], free[offsets[:-1] + place] = rank, False
    ids[free] = sets.ids
    return Found(Rows(offsets, ids, sets.weights), np.full(size, len(fixed), np.int32))


def nothing() -> Found:
    none: Array = np.empty(0, np.int32)
    return Found(Rows(offsets_of(none), none, np.empty(0, np.int64)), none)


def concatenated(parts: Sequence[Found]) -> Found:
    return Found(
        joined([part.sets for part in parts]), np.concatenate([part.fixed for part in parts])
    )


def nbytes(found: Found) -> int:
    return sum(array.nbytes for array in (*found.sets, found.fixed))
