"""Synthetic baskets by the method of IBM's Quest generator. A shape always gives the same rows."""

from collections.abc import Iterator

import numpy as np

# numpy promises the same numbers in every release for RandomState, and not for Generator.
from numpy.random import RandomState

from fimbench.arrays import Floats, Ints
from fimbench.datasets.entries import QuestShape
from fimbench.datasets.fimi import compacted
from fimbench.datasets.quest_kernels import Pool, fill_rows
from fimbench.errors import FimbenchError
from fimbench.growing import GrowingArray
from fimbench.itemsets import offsets_of
from fimbench.memory import available_memory
from fimbench.transactions import Transactions

CORRELATION = 0.5  # the mean share of a pattern that is copied from the one before
KEEP, KEEP_SPREAD = 0.5, 0.1
TICKETS_A_PATTERN = 64
IDS_A_BLOCK = 1 << 20
LIMITS = {"row_length": 10_000, "pattern_length": 100, "items": 10**7, "patterns": 10**5}


def generate(shape: QuestShape) -> Transactions:
    """All the rows, in memory."""
    if shape.rows * (8 + 4 * shape.row_length) > available_memory() // 2:
        raise FimbenchError(f"{shape.rows:,} synthetic rows of this length do not fit in memory.")
    offsets, ids = np.zeros(shape.rows + 1, np.int64), GrowingArray(np.int32)
    done = 0
    for block in blocks(shape):
        offsets[done + 1 : done + len(block) + 1] = block.offsets[1:] + offsets[done]
        ids.add(block.ids)
        done += len(block)
    return compacted(Transactions(offsets, ids.finish(), block.items, layout=block.layout))


def blocks(shape: QuestShape) -> Iterator[Transactions]:
    """The rows, a few megabytes at a time. Fewer rows are the start of more rows."""
    for name, most in LIMITS.items():
        if getattr(shape, name) > most:
            raise FimbenchError(f"Quest data is limited to {most:,} for {name.replace('_', ' ')}.")
    pool, items = _pool(shape, RandomState([shape.seed, 0]))
    random, longest = RandomState([shape.seed, 1]), int(np.diff(pool.offsets).max())
    state = random.randint(2**62, size=1, dtype=np.int64)
    step = IDS_A_BLOCK // shape.row_length
    for first in range(0, shape.rows, step):
        targets = 1 + random.poisson(shape.row_length - 1, min(step, shape.rows - first))
        offsets = np.empty(len(targets) + 1, np.int64)
        ids = np.empty(targets.sum() + longest * len(targets), np.int32)
        last_row, scratch = np.full(len(items), -1, np.int32), np.empty(len(items) + 1, np.int32)
        fill_rows(pool, targets, state, last_row, scratch, offsets, ids)
        yield Transactions(offsets, ids[: offsets[-1]], items, layout="baskets")


def _pool(shape: QuestShape, random: RandomState) -> tuple[Pool, list[int]]:
    """The patterns, and the items that they hold."""
    item_weights = random.exponential(size=shape.items)
    lengths = 1 + random.poisson(shape.pattern_length - 1, shape.patterns)
    offsets = offsets_of(lengths)
    drawn = _by_weight(item_weights, random.random_sample(offsets[-1]))
    shares = CORRELATION * random.exponential(size=shape.patterns)
    for at in range(1, shape.patterns):
        copied = min(round(lengths[at] * shares[at]), lengths[at], lengths[at - 1])
        previous = random.permutation(drawn[offsets[at - 1] : offsets[at]])
        drawn[offsets[at] : offsets[at] + copied] = previous[:copied]
    items, ids = np.unique(drawn, return_inverse=True)
    keep = random.normal(KEEP, KEEP_SPREAD, shape.patterns).clip(0.1, 1)
    tickets = np.linspace(0, 1, TICKETS_A_PATTERN * shape.patterns, endpoint=False)
    lottery = _by_weight(random.exponential(size=shape.patterns), tickets)
    return Pool(offsets, ids.astype(np.int32), keep, lottery.astype(np.int32)), items.tolist()


def _by_weight(weights: Floats, uniform: Floats) -> Ints:
    """Turns numbers in [0, 1) into places, each as likely as its weight says."""
    edges = np.cumsum(weights)
    return np.searchsorted(edges, uniform * edges[-1])
