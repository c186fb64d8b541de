"""The inputs of the conformance suite, their right answers, and ways to make them smaller."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from fimbench.reference import Counts, brute_force

Row = tuple[Any, ...]
MOST_SHOWN = 12  # rows

# Faults that users have met in other miners. "xy*7, z" is seven rows {x, y} and one row {z}.
TRAPS: dict[str, tuple[str, dict[str, Any]]] = {
    "one item": ("x", {"min_count": 1}),
    "nothing is frequent": ("x, y", {"min_count": 2}),
    "a threshold above the number of rows": ("xy*2", {"min_count": 3}),
    "empty rows": (", xy, , x", {"min_count": 1}),
    "an item repeated in a row": ("xxy, y", {"min_count": 1}),
    "an item in every row": ("xy, xz, x", {"min_count": 1}),
    "a single path": ("vwxyz", {"min_count": 1}),
    "a single path with falling counts": ("wxyz, wxy, wx*2, w", {"min_count": 1}),
    "the counts of maximal sets": ("xy*2, xz*3, z*2", {"min_count": 2}),
    "a tie with the threshold": ("xy*7, z*93", {"min_count": 7}),
    "a least length": ("xyz*2", {"min_count": 2, "min_len": 2}),
    "a greatest length": ("xyz*2", {"min_count": 2, "max_len": 2}),
    "a tie for the last of the top places": ("xy*3, x, z", {"min_count": 1, "top": 2}),
    "an item that is in no row": ("xy, xyz, z", {"min_count": 1, "exclude": ["x"]}),
}


@dataclass(frozen=True)
class Case:
    about: str
    rows: list[Row]
    options: dict[str, Any]  # of `fimbench.mine`
    weights: list[int] = field(default_factory=list)  # of the rows, if they have any
    known_count: int | None = None  # where there are too many sets for brute force

    def __str__(self) -> str:
        options = self.options | ({"row_weights": self.weights} if self.weights else {})
        rows = f"{len(self.rows):,} rows" if self.is_large else str(list(map(list, self.rows)))
        shown = (f"{k}={v!r}" for k, v in options.items() if not self.is_large or k in self.options)
        return f"  case: {self.about}\n  rows: {rows}\n  with: {', '.join(shown)}"

    @property
    def is_large(self) -> bool:
        return len(self.rows) > MOST_SHOWN or self.known_count is not None

    def expected(self) -> Counts:
        task, cap = self.options["task"], self.options.get("max_len", float("inf"))
        rows = [set(row) - set(self.options.get("exclude", ())) for row in self.rows]
        if self.weights:
            rows = [
                row for row, times in zip(rows, self.weights, strict=True) for _ in range(times)
            ]
        found = brute_force(rows, self.options["min_count"], task)
        if task == "maximal" and "max_len" in self.options:  # no superset is within the limit
            frequent = brute_force(rows, self.options["min_count"])
            found |= {items: count for items, count in frequent.items() if len(items) == cap}
        kept = [items for items in found if self.options.get("min_len", 1) <= len(items) <= cap]
        if "top" in self.options:
            kept.sort(key=lambda items: (-found[items], len(items), sorted(items)))  # type: ignore[type-var]
        return {items: found[items] for items in kept[: self.options.get("top")]}

    def smaller(self) -> Iterator["Case"]:
        """Simpler cases, those that drop most coming first."""
        if self.known_count is not None:
            return
        for name in sorted(self.options.keys() - {"task", "min_count"}):
            yield replace(self, options={k: v for k, v in self.options.items() if k != name})
        if self.weights:
            yield replace(self, weights=[])
        for least in sorted({1, self.options["min_count"] - 1} - {0, self.options["min_count"]}):
            yield replace(self, options=self.options | {"min_count": least})
        for smaller in self._with_less_data():
            items = {item for row in smaller.rows for item in row}
            if items and items >= set(self.options.get("exclude", ())):
                yield smaller

    def _with_less_data(self) -> Iterator["Case"]:
        for start, end in _runs(len(self.rows)):
            weights = self.weights[:start] + self.weights[end:]
            yield replace(self, rows=self.rows[:start] + self.rows[end:], weights=weights)
        items = sorted({item for row in self.rows for item in row})
        for start, end in _runs(len(items)):
            gone = set(items[start:end])
            yield replace(self, rows=[tuple(i for i in row if i not in gone) for row in self.rows])
        for at, row in enumerate(() if self.is_large else self.rows):
            for place in range(len(row)):
                shorter = row[:place] + row[place + 1 :]
                yield replace(self, rows=[*self.rows[:at], shorter, *self.rows[at + 1 :]])


def _runs(size: int) -> Iterator[tuple[int, int]]:
    """Halves of a list, then quarters and so on, down to single places or 1/128 of it."""
    for length in sorted({-(-size // 2**power) for power in range(1, 8)} - {0}, reverse=True):
        yield from ((start, start + length) for start in range(0, size, length))


def suite(task: str, inputs: int, counts_quickly: bool) -> Iterator[Case]:
    """The traps, some random inputs of growing size, and then two large ones."""
    for about, (text, options) in TRAPS.items():
        parts = (part.strip().partition("*") for part in text.split(","))
        rows = [tuple(letters) for letters, _, times in parts for _ in range(int(times or 1))]
        yield Case(about, rows, {"task": task, **options})
    for seed in range(inputs):
        yield _random_case(task, seed, (seed + 1) / inputs)
    loners: list[Row] = [(row % 1000,) for row in range(100_000)]
    yield Case("1,000 items that never meet", loners, {"task": task, "min_count": 100})
    if task != "frequent" or counts_quickly:
        count = {"frequent": 2**40 - 1, "generators": 0}.get(task, 1)
        options = {"task": task, "min_count": 2}
        yield Case("two equal rows of 40 items", [tuple(range(40))] * 2, options, [], count)


def _random_case(task: str, seed: int, scale: float) -> Case:
    """Dense or sparse, with copies of rows, and with sizes that cross 32, 64 and 256."""
    chance = random.Random(seed)
    n_items = chance.randint(2, chance.choice([6, 12, 12, 2 + int(300 * scale)]))
    longest = min(n_items, chance.randint(2, 4 + int(5 * scale)))
    n_rows = chance.randint(1, chance.choice([6, 30, 6 + int(300 * scale)]))
    rows = [tuple(chance.sample(range(n_items), chance.randint(0, longest))) for _ in range(n_rows)]
    rows += [(0, 1), *chance.choices(rows, k=chance.choice([0, 0, n_rows]))]
    if chance.random() < 0.15:
        rows = [(*row, n_items) for row in rows]
    options = {"task": task, "min_count": chance.choice([1, 2, 3, 1 + len(rows) // 5])}
    extras = {"min_len": 2, "max_len": chance.randint(2, 4), "top": chance.randint(1, 20)}
    options |= {name: value for name, value in extras.items() if chance.random() < 0.12}
    weights = [chance.choice([1, 1, 2, 7]) for _ in rows] if chance.random() < 0.2 else []
    return Case(f"random input {seed}", rows, options, weights)
