"""What a trial does inside its own process: load, warm up, measure, and sum up the answer."""

import gc
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np

import fimbench
from fimbench import plugins
from fimbench.errors import FimbenchError, Unavailable
from fimbench.harness.answers import Answer
from fimbench.harness.isolation import Send
from fimbench.harness.job import Job
from fimbench.harness.meter import Meter, compiler_clock
from fimbench.harness.preview import Shortlist
from fimbench.harness.trials import Measure, Trial, data_digest
from fimbench.transactions import Transactions

WARM_ROWS, WARM_ITEMS = 200, 8  # few enough items that no threshold can explode
REDO_UNDER = 3.0  # seconds; a run this short is done again if it had to load a kernel
STEADY_FOR, MOST_CALLS = 0.15, 7  # a call quicker than these seconds is timed several times


class Stage(Enum):
    WARMING = "Warming up"
    MINING = "Mining"
    FINISHING = "Finishing"

    @property
    def limited(self) -> bool:
        return self is not Stage.FINISHING


@dataclass
class _Timed:
    """A plugin's `timed`. What it does before and after has a time limit of its own."""

    meter: Meter
    send: Send

    def __enter__(self) -> None:
        self.send("stage", Stage.MINING)
        self.meter.__enter__()

    def __exit__(self, *error: object) -> None:
        self.meter.__exit__()
        self.send("stage", Stage.MINING)


class Call(NamedTuple):
    meter: Meter
    result: Any
    shortlist: Shortlist
    stalled: bool  # it had to load or compile a kernel
    seconds: float  # in all, whatever was measured


def measure(send: Send, trial: Trial, data: Any, show: int | None) -> tuple[Meter, Answer]:
    with compiler_clock(send) as compiled:
        data = load(trial) if data is None else data
        plugins.load(trial.job.algo)
        _warm_up(send, trial, data)
        gc.freeze()  # the collector need not scan numba's objects on an algorithm's time
        gc.enable()
        again = partial(_call, send, trial, data, show, compiled)
        call = again()
        if call.stalled and call.seconds < REDO_UNDER:
            del call
            call = again()
        usage = call.meter.usage
        if show is None and (more := min(int(STEADY_FOR / call.seconds), MOST_CALLS - 1)):
            usages = [usage, *(again().meter.usage for _ in range(more))]
            usage.wall, usage.cpu = median(u.wall for u in usages), median(u.cpu for u in usages)
        send("stage", Stage.FINISHING)
        usage.compiling = compiled()
        if show is not None:
            _deliver(send, trial, call)
        return call.meter, _answer(trial, data, call.result)


def _call(
    send: Send, trial: Trial, data: Any, show: int | None, compiled: Callable[[], float]
) -> Call:
    whole, inner, shortlist = Meter(), Meter(), Shortlist(show or 0, trial.job)
    hooks = (
        {"timed": _Timed(inner, send)} if show is None else {"progress": partial(send, "progress")}
    )
    work = _work(trial, data, shortlist, hooks)
    send("stage", Stage.MINING)
    before = compiled()
    with whole:
        result = work()
    meter, stalled = (inner, 0.0) if inner.spans else (whole, compiled() - before)
    meter.usage.wall -= stalled
    meter.usage.cpu = max(meter.usage.cpu - stalled, 0)
    return Call(meter, result, shortlist, stalled > 0, max(whole.usage.wall, 1e-6))


def _deliver(send: Send, trial: Trial, call: Call) -> None:
    """A single run's results go to the screen, and to the disk if they are not there yet."""
    if trial.measure is Measure.MEMORY:
        call.shortlist.add(call.result)
    send("preview", call.shortlist.preview())
    if trial.out and trial.measure is Measure.MEMORY:
        Path(trial.out).parent.mkdir(parents=True, exist_ok=True)
        call.result.write(trial.out)


def load(trial: Trial) -> Any:
    data = trial.job.load()
    if data_digest(data) != trial.data.digest:
        raise Unavailable(f"This machine's copy of {trial.data.name} has other content.")
    return data


def _warm_up(send: Send, trial: Trial, data: Any) -> None:
    """Runs the job on a corner of the data, so that its code is loaded."""
    job = trial.job
    if isinstance(data, Transactions):
        data = data.take(np.arange(min(len(data), WARM_ROWS)))
        data = data.without(np.argsort(-data.item_counts())[WARM_ITEMS:].tolist())
        if trial.min_count:
            job = replace(job, options=job.options | {"min_count": 2})
    send("stage", Stage.WARMING)
    with suppress(FimbenchError):  # one that is not due to the corner comes again
        _work(replace(trial, job=job, out=None), data, Shortlist(0, job), {})()


def _work(trial: Trial, data: Any, shortlist: Shortlist, hooks: Any) -> Callable[[], Any]:
    """Prepares what is to be timed. It returns the result or, if that is not kept, its size."""
    job, scratch = trial.job, Path(tempfile.gettempdir())
    stream = partial(job.stream, data, **hooks)
    ending = ".dat" if job.task in plugins.TASKS and job.task != "fuzzy" else ".csv"
    out = trial.out or scratch / f"out{ending}"
    match trial.measure:
        case Measure.COUNT:
            return lambda: stream().count()
        case Measure.MEMORY:
            return lambda: stream().collect()
        case Measure.PANDAS:
            return lambda: (result := stream().collect(), result.to_pandas())
        case Measure.WRITE:
            return lambda: stream().write(out, shortlist.add if trial.out else None)
        case Measure.FILE:
            source = _as_file(job, data, scratch / "data.dat")
            return lambda: job.stream(fimbench.read(source, **job.reading), **hooks).write(out)


def _as_file(job: Job, data: Transactions, path: Path) -> Path:
    """The user's own file, or a data set of the catalogue saved as FIMI text."""
    if not job.catalogued:
        return Path(job.dataset)
    with path.open("w") as file:
        rows = replace(data, items=[str(number) for number in range(len(data.items))])
        file.writelines(" ".join(row) + "\n" for row in rows)
    return path


def _answer(trial: Trial, data: Any, result: Any) -> Answer:
    if trial.measure is Measure.MEMORY:
        return Answer.of([result])
    if trial.measure is Measure.PANDAS:
        return Answer.of(result[:1])
    if trial.measure is Measure.COUNT or trial.out:
        return Answer(result)
    return replace(Answer.of(trial.job.stream(data)), count=result)
