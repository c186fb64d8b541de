"""The best few rows of a result, as plain text, and what the user should know about it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fimbench.fuzzy import FuzzyPatterns
from fimbench.growing import join
from fimbench.harness.job import Job
from fimbench.itemsets import Itemsets
from fimbench.patterns import Patterns
from fimbench.phrases import counted
from fimbench.report.notes import notes_of
from fimbench.result import Result

SHARES = ("support", "confidence", "rate", "rate_without", "of those", "of everyone")
MOST_COLUMNS = 9
RIVALS = 2000  # `ranked` holds back repeats, so a row's place depends on the others


@dataclass(frozen=True)
class Preview:
    heading: str
    columns: dict[str, list[str]]  # empty if no row is shown
    notes: tuple[str, ...]


class Shortlist:
    """Keeps the best rows of the batches that it sees."""

    def __init__(self, size: int, job: Job) -> None:
        self.size, self.found = size, 0
        self.in_order = not job.options.keys().isdisjoint({"top", "per_consequent"})
        self.best: Any = None

    def add(self, batch: Any) -> None:
        self.found += len(batch)
        if isinstance(batch, Patterns) and self.best and len(self.best) == self.size:
            batch = batch[np.flatnonzero(batch.counts >= self.best.counts[-1])]
        few = self._leaders(batch)
        self.best = few if self.best is None else self._leaders(join([self.best, few]))

    def _leaders(self, result: Any) -> Any:
        if isinstance(result, Patterns) and self.size and len(result):
            bar = np.partition(result.counts, place := -min(self.size, len(result)))[place]
            return result[np.flatnonzero(result.counts >= bar)].top(self.size)
        if hasattr(result, "ranked") and len(result) and not self.in_order:
            return result.ranked(max(self.size, RIVALS))
        return result[: self.size]

    def preview(self) -> Preview:
        best = self.best[: self.size]
        notes = notes_of(self.best)
        if not self.found and isinstance(best, Patterns):
            notes = (*notes, _why_empty(best))
        return Preview(
            _heading(best, self.found), _as_text(best) if len(best) else {}, tuple(notes)
        )


def _heading(best: Result, found: int) -> str:
    what = best.counted(found)
    which = f"the top {len(best)}" if hasattr(best, "counts") else f"the first {len(best)}"
    if isinstance(best, FuzzyPatterns):
        what += f" on {counted(best.bases, 'base')}"
        which = f"the {len(best)} surest rises in risk, with repeats held back"
    if not len(best):
        return f"{what}."
    return f"{what}; {which}:" if len(best) < found else f"{what}:"


def _why_empty(patterns: Patterns) -> str:
    data = patterns.source
    if data is None or not len(data.ids):
        return "No set meets the conditions."
    counts = data.item_counts()
    most = int(counts.max())
    top = (
        f"The most frequent item, {data.items[int(counts.argmax())]}, "
        f"is in {most:,} of {data.total:,} rows ({_share(most / data.total)})"
    )
    if most < patterns.min_count:
        return f"{top}, and the threshold is {patterns.min_count:,}. Lower it, or try top=100."
    return f"{top}, but no set meets all the conditions. Loosen them, or lower the threshold."


def _as_text(result: Result) -> dict[str, list[str]]:
    columns: dict[str, Any] = result.columns()
    if isinstance(result, FuzzyPatterns):
        columns = {
            "pattern": result.sentences(),
            "rows": list(map("{:,} of {:,}".format, result.counts, result.branch_counts)),
            "of those": result.rates,
            "of everyone": result.overall_rates,
            "lift": [f"{lift:.1f}x" for lift in result.lift],
        }
    elif "antecedent" in columns:
        sides = [_listed(columns.pop(name)) for name in ("antecedent", "consequent")]
        columns = {"rule": list(map("{} → {}".format, *sides)), **columns}
    return {name: _cells(name, columns[name]) for name in list(columns)[:MOST_COLUMNS]}


def _cells(name: str, column: Any) -> list[str]:
    if isinstance(column, Itemsets):
        return _listed(column)
    values = column if isinstance(column, list) else column.tolist()
    return list(map(_share if name in SHARES else _value, values))


def _listed(sets: Itemsets) -> list[str]:
    return [", ".join(map(str, labels)) for labels in sets]


def _share(value: float) -> str:
    return f"{100 * value:.3g}%"


def _value(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{value:,.0f}" if value >= 1000 else f"{value:.3g}"
    return f"{value:,}" if isinstance(value, int) else str(value)
