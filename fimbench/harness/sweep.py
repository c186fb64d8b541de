"""Decides which of a plan's trials to run, in what order, and keeps their records."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from fimbench.harness.planning import Plan
from fimbench.harness.records import OVER_A_LIMIT, Record, Status, Store
from fimbench.harness.runners import Runner
from fimbench.harness.trials import Trial


def schedule(plan: Plan, repeats: int) -> list[Trial]:
    """A round of every cell for each repeat, from high thresholds to low ones.

    Algorithms take turns, and another goes first in each round, so that drift in the machine's
    speed falls on all alike.
    """
    digests = list(plan.data)

    def workload(trial: Trial) -> tuple[int, float]:
        return digests.index(trial.data.digest), -(trial.support or 0)

    cells = plan.trials.values()
    groups = [list(group) for _, group in groupby(sorted(cells, key=workload), workload)]
    return [
        replace(group[(place + turn) % len(group)], repeat=turn + 1)
        for turn in range(repeats)
        for group in groups
        for place in range(len(group))
    ]


@dataclass
class Sweep:
    plan: Plan
    trials: list[Trial]
    store: Store
    runner: Runner
    repeat_under: float | None  # seconds; a slower trial is not repeated
    tell: Callable[[Trial, Record | None, bool], None]  # its record, if any, and whether it is new
    _settled: set[str] = field(default_factory=set)  # cells that need no more repeats
    _too_hard: dict[str, Record] = field(default_factory=dict)  # by series

    def run(self) -> None:
        for record in self.runner.run(self._waiting(), self.plan.data):
            self._note(record, new=True)

    def _waiting(self) -> Iterator[Trial]:
        machines = self.runner.machines()
        ids = [machine.id for machine in machines]
        for trial in self.trials:
            if trial.cell in self._settled:
                self.tell(trial, None, False)
            elif (kept := self.store.find(trial.key, ids)) and _still_holds(kept, trial):
                self._note(kept, new=False)
            elif reason := self._reason_to_skip(trial):
                self._note(Record.failed(trial, machines[0], Status.SKIPPED, reason), new=True)
            else:
                yield trial

    def _reason_to_skip(self, trial: Trial) -> str | None:
        if trial.cell in self.plan.refused:
            return str(self.plan.refused[trial.cell])
        failure = self._too_hard.get(trial.series)
        if failure and (trial.support or 0) < (failure.trial.support or 0):
            return f"{failure.status} at a higher threshold"
        return None

    def _note(self, record: Record, new: bool) -> None:
        trial = record.trial
        if new:
            self.store.save(record)
        if record.status in OVER_A_LIMIT:
            self._too_hard.setdefault(trial.series, record)
        if not record.usage or record.usage.wall > (self.repeat_under or float("inf")):
            self._settled.add(trial.cell)
        self.tell(trial, record, new)


def _still_holds(record: Record, trial: Trial) -> bool:
    """A crash is tried again, and so is a trial that was stopped under other limits."""
    stopped_alike = record.status in OVER_A_LIMIT and record.trial.limits == trial.limits
    return record.status is Status.OK or stopped_alike
