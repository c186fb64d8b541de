"""Records as tables: a flat one with a row for each trial, and one with the repeats summed up."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from pathlib import PurePath
from statistics import median
from typing import Any, TypeVar

from fimbench.harness.checking import question
from fimbench.harness.records import Record, Status
from fimbench.harness.trials import Trial
from fimbench.io.writers.spelling import inert
from fimbench.report.terminal import duration

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)

# Parameters that have a column or an axis of their own, and so are no part of a label.
PLACED = {"dataset", "task", "algo", "measure", "repeat", "data_digest", "code_digest"}
PLACED |= {"min_count", "min_support", "algo.sigma"}


@dataclass
class Cell:
    """The repeats of one trial."""

    records: list[Record]
    varied: dict[str, Any]  # the options that tell it from its algorithm's other cells
    agreed: bool  # another algorithm gave the same answer

    @property
    def trial(self) -> Trial:
        return self.records[0].trial

    @property
    def label(self) -> str:
        return self.label_without("")

    def label_without(self, axis: str) -> str:
        job = self.trial.job
        named = ("algo.path", "algo.style") if job.algo == "program" else ()
        options = (
            f"{key.removeprefix('algo.')}={value}"
            for key, value in self.varied.items()
            if key != axis and key not in named
        )
        return " ".join([job.contestant, *options])

    @property
    def failure(self) -> Record | None:
        return next((record for record in self.records if record.status is not Status.OK), None)

    @property
    def outcome(self) -> str:
        if not (failure := self.failure):
            return "ok, agreed" if self.agreed else "ok"
        link = ", because" if failure.status is Status.SKIPPED else ":"
        return f"{failure.status}{link} {failure.reason}".rstrip(": ")

    def values(self, metric: str) -> list[float]:
        return [found[metric] for record in self.records if metric in (found := record.metrics())]

    def __getitem__(self, metric: str) -> float:
        return median(self.values(metric))


def grouped(things: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for thing in things:
        groups[key(thing)].append(thing)
    return dict(groups)


def cells_of(records: list[Record]) -> list[Cell]:
    def rivals(record: Record) -> Hashable:
        return record.trial.data.name, record.trial.job.task, record.trial.job.algo

    def answer(record: Record) -> Hashable:
        return question(record.trial), record.answer and (record.answer.count, record.answer.digest)

    varying = {key: _varying(group) for key, group in grouped(records, rivals).items()}
    backers = grouped((record for record in records if record.status is Status.OK), answer)
    return [
        Cell(
            repeats,
            {
                key: value
                for key, value in _shareable(first).items()
                if key in varying[rivals(first)]
            },
            len({(r.trial.job.algo, r.trial.context) for r in backers.get(answer(first), ())}) > 1,
        )
        for repeats in grouped(records, lambda record: record.trial.cell).values()
        for first in repeats[:1]
    ]


def _varying(records: list[Record]) -> set[str]:
    asked = [record.parameters() for record in records]
    names = {name for parameters in asked for name in parameters} - PLACED
    return {name for name in names if len({str(given.get(name)) for given in asked}) > 1}


def _shareable(record: Record) -> dict[str, Any]:
    """The parameters, with only the last part of a path."""
    return {
        name: PurePath(value).name if PurePath(str(value)).is_absolute() else value
        for name, value in record.parameters().items()
    }


def flat_rows(records: list[Record]) -> list[dict[str, Any]]:
    rows = [
        {
            **_shareable(record),
            "status": str(record.status),
            "reason": record.reason,
            **record.metrics(),
            "lengths": " ".join(map(str, (record.answer and record.answer.lengths) or ())),
            "digest": record.answer and record.answer.digest,
            "machine": f"{record.machine.id} ({record.machine.describe()})",
        }
        for record in records
    ]
    return [
        {name: inert(value) if isinstance(value, str) else value for name, value in row.items()}
        for row in rows
    ]


def text_table(cells: list[Cell]) -> dict[str, list[str]]:
    """Medians, and the range of the times. Task and measure are left out where they never vary."""
    rows = [_text_row(cell) for cell in cells]
    table = {name: [row.get(name, "") for row in rows] for name in _COLUMNS}
    return {
        name: column
        for name, column in table.items()
        if name not in ("task", "measure") or len(set(column)) > 1
    }


_COLUMNS = ("dataset", "task", "measure", "support", "count", "algorithm", "patterns")
_COLUMNS += ("time", "spread", "cpu", "MB", "status")  # type: ignore[assignment]


def _text_row(cell: Cell) -> dict[str, str]:
    trial = cell.trial
    row = {
        "dataset": trial.data.name,
        "task": trial.job.task,
        "measure": str(trial.measure),
        "support": percent(trial.support) if trial.support else "",
        "count": f"{trial.min_count:,}" if trial.min_count else "",
        "algorithm": cell.label,
        "status": cell.outcome,
    }
    if not (times := cell.values("wall_seconds")):
        return row
    spread = (max(times) - min(times)) / 2 / cell["wall_seconds"]
    return row | {
        "patterns": f"{int(cell.values('patterns')[0]):,}",
        "time": duration(cell["wall_seconds"]),
        "spread": f"±{spread:.0%}" if len(times) > 1 else "",
        "cpu": duration(cell["cpu_seconds"]),
        "MB": f"{cell['peak_memory_mb']:,.1f}",
    }


def percent(share: float) -> str:
    return f"{100 * share:.3g}%" if share <= 1 else ">100%"


def machines_note(records: list[Record]) -> str:
    kinds = sorted({record.machine.describe() for record in records})
    if len(kinds) > 1:
        return f"MACHINES DIFFER, so times are not comparable: {'; '.join(kinds)}."
    threads = {record.trial.job.options.get("threads") for record in records}
    alike = f" Threads: {threads.pop()}." if len(threads) == 1 and None not in threads else ""
    return f"Measured on {''.join(kinds)}.{alike}"
