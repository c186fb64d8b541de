"""The k most frequent sets so far, and the bar that they set for the rest of the search."""

from collections.abc import Iterable
from dataclasses import dataclass

from fimbench.growing import join
from fimbench.patterns import Patterns


@dataclass
class Bar:
    """To be wanted, a set needs more rows than `count`, or as many and at most `length` items."""

    count: int = 0
    length: int = 0


def leaders(batches: Iterable[Patterns], k: int, bar: Bar) -> Patterns:
    """The top k of one or more batches. The bar rises as they arrive."""
    held: list[Patterns] = []
    waiting = 0
    for batch in batches:
        tied = (batch.counts == bar.count) & (batch.sets.lengths <= bar.length)
        held.append(batch[(batch.counts > bar.count) | tied])
        waiting += len(held[-1])
        if waiting >= k:
            best = join(held).top(k)
            held, waiting = [best], 0
            bar.count, bar.length = int(best.counts[-1]), int(best.sets.lengths[-1])
    return join(held).top(k)
