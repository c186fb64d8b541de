"""Each task by its definition, for tiny inputs: the judge of every algorithm."""

from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import combinations

Counts = dict[frozenset[Hashable], int]


def brute_force(
    rows: Iterable[Iterable[Hashable]], min_count: int, task: str = "frequent"
) -> Counts:
    """The sets of a task and their counts, from every subset of every row."""
    counts: Counter[frozenset[Hashable]] = Counter()
    for row, times in Counter(map(frozenset, rows)).items():
        for size in range(len(row) + 1):
            counts.update(dict.fromkeys(map(frozenset, combinations(row, size)), times))
    frequent = {items: count for items, count in counts.items() if count >= min_count}
    steps = [(items - {item}, items) for items in frequent for item in items]
    level = [(smaller, larger) for smaller, larger in steps if counts[smaller] == counts[larger]]
    beaten = {
        "frequent": set(),
        "closed": {smaller for smaller, _ in level},
        "maximal": {smaller for smaller, _ in steps},
        "generators": {larger for _, larger in level},
    }[task]
    return {items: count for items, count in frequent.items() if items and items not in beaten}
