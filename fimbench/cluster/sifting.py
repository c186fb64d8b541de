"""Which of the groups' sets are closed, or maximal, in the whole data.

A group sees no item rarer than its own, so such an item may still extend one of its sets. If any
does, take the commonest: the set with that item added was found too, in a branch that fixes it. So
each set strikes out those that it gives when one fixed item is taken away, and the rest are right.
A set and its strikes meet by a 128-bit hash of the items and, for closed sets, the count.
"""

import shutil
from collections.abc import Iterable, Iterator
from math import ceil
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.random import RandomState

from fimbench.arrays import Array
from fimbench.cluster.groups import Mined
from fimbench.cluster.kernels import Rows
from fimbench.cluster.pool import Future, Pool
from fimbench.cluster.projecting import joined
from fimbench.cluster.search import Leaf
from fimbench.errors import TooManyResults
from fimbench.itemsets import Itemsets

DISK_SHARE = 0.25  # the sets are held with their hashes, and once more while they are dealt out


class Hashed(NamedTuple):
    sets: Rows
    hashes: Array  # two rows of words
    strikes: Array


def sifted(pool: Pool, leaves: Iterable[Leaf], items: int, task: str) -> Iterator[Future]:
    """Futures of `Rows`, which between them hold each right set once."""
    room = DISK_SHARE * min(pool.client.run(_free_disk).values())
    hashed, size = [], 0
    for leaf in leaves:
        if leaf.nbytes:
            hashed.append(pool.submit(_hash, leaf.mined, items, task == "closed"))
            size += leaf.nbytes
        if size > room:
            raise TooManyResults(
                f"The {task} sets take over {size / 1e9:.1f} GB, more than the workers' disks have "
                "room to compare. Raise the threshold."
            )
    buckets = ceil(2 * size / pool.task_size)
    for bucket in range(buckets):
        yield pool.submit(_sift, [pool.submit(_deal, part, bucket, buckets) for part in hashed])


def _free_disk(dask_worker: Any) -> int:
    return shutil.disk_usage(dask_worker.local_directory).free


def _hash(mined: Mined, items: int, with_count: bool) -> Hashed:
    """A hash is the sum of a random code for each item, so an item is taken away by subtracting."""
    sets, fixed = mined.found
    codes = RandomState(0).randint(2**64, size=(2, items + 1), dtype=np.uint64)
    starts = sets.offsets[:-1]
    hashes = np.stack([np.add.reduceat(words[sets.ids], starts) for words in codes])
    if with_count:
        hashes += codes[:, -1:] * sets.weights.astype(np.uint64)
    deep = (np.flatnonzero(fixed > place) for place in range(fixed.max()))
    strikes = [hashes[:, at] - codes[:, sets.ids[starts[at] + k]] for k, at in enumerate(deep)]
    return Hashed(sets, hashes, np.concatenate(strikes, axis=1))


def _deal(part: Hashed, bucket: int, buckets: int) -> Hashed:
    chosen = np.flatnonzero(part.hashes[0] % buckets == bucket)
    strikes = part.strikes[:, part.strikes[0] % buckets == bucket]
    return Hashed(_taken(part.sets, chosen), part.hashes[:, chosen], strikes)


def _sift(parts: list[Hashed]) -> Rows:
    hashes = np.concatenate([part.hashes for part in parts], axis=1)
    strikes = np.concatenate([part.strikes for part in parts], axis=1)
    struck = pc.is_in(_as_bytes(hashes), _as_bytes(strikes)).to_numpy(zero_copy_only=False)
    return _taken(joined([part.sets for part in parts]), np.flatnonzero(~struck))


def _as_bytes(hashes: Array) -> pa.Array:
    return pa.Array.from_buffers(
        pa.binary(16), hashes.shape[1], [None, pa.py_buffer(hashes.T.tobytes())]
    )


def _taken(sets: Rows, chosen: Array) -> Rows:
    taken = Itemsets(sets.offsets, sets.ids, ()).take(chosen)
    return Rows(taken.offsets, taken.ids, sets.weights[chosen])
