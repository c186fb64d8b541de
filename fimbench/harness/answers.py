"""A result boiled down to what can be stored and compared."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from fimbench.arrays import Array
from fimbench.harness.hashing import absorb
from fimbench.itemsets import Itemsets
from fimbench.result import Result


@dataclass(frozen=True)
class Answer:
    """A trial that only counts has no lengths and no digest."""

    count: int
    lengths: list[int] | None = None  # how many results have 0, 1, 2... items
    digest: str | None = None  # of the sets and their counts, whatever their order
    facts: dict[str, float] = field(default_factory=dict)  # numbers about the whole, such as bases

    @classmethod
    def of(cls, batches: Iterable[Result]) -> "Answer":
        total, facts = 0, {}
        lengths: Counter[int] = Counter()
        for batch in batches:
            total += int(row_hashes(batch).sum())
            sizes = sum(sets.lengths for sets in _sides(batch))
            lengths.update(dict(enumerate(np.bincount(np.zeros(len(batch), int) + sizes).tolist())))
            facts = {name: fact for name, fact in vars(batch).items() if type(fact) in (int, float)}
        by_length = [lengths[size] for size in range(len(lengths))]
        return cls(lengths.total(), by_length, f"{total % 2**64:016x}", facts)


def row_hashes(result: Result) -> Array:
    """A 64-bit hash of each row's sets and count."""
    hashes = np.zeros(len(result), np.uint64)
    hashes[:] = getattr(result, "counts", 0)
    for sets in _sides(result):
        absorb(sets.offsets, sets.ids, hashes)
    return hashes


def _sides(result: Result) -> list[Itemsets]:
    return [column for column in result.stored().values() if isinstance(column, Itemsets)]
