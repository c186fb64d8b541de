"""Seeded inputs that take the engine through each of its forms, and a check against brute force."""

import random

import fimbench
from fimbench.reference import brute_force

TASKS = ["frequent", "closed", "maximal", "generators"]


def random_case(seed):
    """(rows, row weights or None, min_count)."""
    chance = random.Random(seed)
    n, items, length = [
        (3, 9, 9),  # words, with many perfect items
        (64, 12, 8),  # words, the last bit included
        (65, 12, 8),  # bitmaps of one vector
        (600, 300, 4),  # rows, then words
        (1500, 12, 7),  # bitmaps of several vectors
        (4000, 150, 4),  # rows, then bitmaps
        (1200, 2500, 3),  # rows, with far more items than entries
    ][seed % 7]
    popularity = [1 / (1 + item) ** chance.choice([0, 0.5, 1]) for item in range(items)]
    rows = [chance.choices(range(items), popularity, k=chance.randint(0, length)) for _ in range(n)]
    weights = [chance.choice([0, 1, 2, 3, 9]) for _ in rows] if seed % 3 == 0 else None
    return rows, weights, chance.choice([1, 2, 3, 1 + n // 20])


def repeated(rows, weights):
    return [row for row, times in zip(rows, weights, strict=True) for _ in range(times)]


def check(seed, threads=1):
    rows, weights, min_count = random_case(seed)
    data = fimbench.read(rows, row_weights=weights)
    for task in TASKS:
        expected = brute_force(repeated(rows, weights) if weights else rows, min_count, task)
        options = {"min_count": min_count, "task": task, "threads": threads}
        found = fimbench.mine(data, **options)
        assert dict(zip(map(frozenset, found.sets), found.counts, strict=True)) == expected
        assert len(found) == fimbench.count(data, **options) == len(expected)


def dense_rows(seed, n=3000, items=24):
    """Rows that are alike enough for bitmaps to be redrawn."""
    chance = random.Random(seed)
    shares = [chance.uniform(0.75, 0.98) for _ in range(items)]
    return [[i for i in range(items) if chance.random() < shares[i]] for _ in range(n)]
