"""Runs one trial under its limits. Whatever the algorithm does, the outcome is a record."""

from typing import Any

from fimbench.errors import FimbenchError, TooManyResults
from fimbench.harness.isolation import Isolated, Send
from fimbench.harness.machine import this_machine
from fimbench.harness.measuring import measure
from fimbench.harness.records import Record, Status
from fimbench.harness.trials import Trial

STATUS_OF = {
    TimeoutError: Status.TIMEOUT,
    MemoryError: Status.OUT_OF_MEMORY,
    TooManyResults: Status.OUT_OF_MEMORY,
    FimbenchError: Status.SKIPPED,
    RuntimeError: Status.CRASHED,
}
FAILURES = tuple(STATUS_OF)


def unwatched(kind: str, value: Any) -> None:
    pass


def run_trial(
    trial: Trial, data: Any = None, watch: Send = unwatched, show: int | None = None
) -> Record:
    """Without `data`, the child loads it by name.

    `watch` hears how the work is going and, with `show`, gets a preview of that many rows.
    """
    child = Isolated(trial.limits, watch)
    try:
        meter, answer = child.call(measure, trial, data, show)
    except FAILURES as error:
        status = next(status for kind, status in STATUS_OF.items() if isinstance(error, kind))
        return Record.failed(trial, this_machine(), status, str(error))
    rises = (
        sample.resident - meter.usage.baseline
        for sample in child.samples
        if any(began <= sample.began and sample.ended <= ended for began, ended in meter.spans)
    )
    meter.usage.sampled_peak = max([0, *rises])
    return Record(trial, this_machine(), usage=meter.usage, answer=answer)
