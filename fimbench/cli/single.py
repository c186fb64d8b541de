"""One job: in this process, or measured in a child and kept."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path
from secrets import token_hex
from time import perf_counter
from typing import Any

from fimbench.cli.jobs import jobs_of, limits_of
from fimbench.cli.request import Request
from fimbench.cli.values import flag
from fimbench.datasets import catalogue
from fimbench.errors import FimbenchError
from fimbench.harness.job import SURVEY_TASKS, Job
from fimbench.harness.meter import Meter, compiler_clock
from fimbench.harness.preview import Shortlist
from fimbench.harness.trials import Limits, Measure
from fimbench.io.writing import check_target
from fimbench.report import terminal
from fimbench.report.terminal import Activity, say
from fimbench.thresholds import whole


def run_once(request: Request) -> int:
    points = list(request.points())
    [job], limits, general = jobs_of(points), limits_of(points[0]), request.general
    show, out = whole(general["show"], "show", 0), general["out"]
    track = job.catalogued if general["track"] is None else flag(general["track"], "track")
    if out:
        check_target(Path(out), job.inputs)
    if general["cluster"]:
        if general["track"] or limits != Limits() or job.task in SURVEY_TASKS:
            raise FimbenchError("track, limits and surveys do not go with one run on a cluster.")
        job = replace(job, options=job.options | {"cluster": general["cluster"]})
    elif track or limits != Limits():
        return _measured(request, job, limits, show, track)
    _in_process(job, out, show)
    return 0


def _in_process(job: Job, out: str | None, show: int) -> None:
    meter, shortlist = Meter(), Shortlist(show, job)
    with Activity("Reading") as activity, compiler_clock(activity.watch) as compiled:
        began = perf_counter()
        if "cluster" in job.options and not job.catalogued:  # the workers read the files
            data, job = job.dataset, replace(job, options=job.options | job.reading)
        else:
            say(_understood(job, data := job.load()))
        reading = perf_counter() - began - (before := compiled())
        activity.stage("Mining")
        stream = job.stream(data, progress=activity.progress)
        with meter:
            result = stream.write(out, shortlist.add) if out else stream.collect()
        usage = replace(meter.usage, compiling=compiled())
        usage.wall -= usage.compiling - before
        if not out:
            shortlist.add(result)
        if isinstance(data, str):
            say(_understood(job, shortlist.best.source))
        terminal.show_preview(shortlist.preview())
    say(terminal.costs(usage, reading, bool(out), whole_process=True))
    if out:
        say(f"Written to {out}")
    elif shortlist.found > show:
        say("To keep them all, add out=FILE (.csv, .xlsx, .html or .parquet).")


def _measured(request: Request, job: Job, limits: Limits, show: int, track: bool) -> int:
    from fimbench.cli.keeping import log_to_mlflow
    from fimbench.harness.planning import Plan
    from fimbench.harness.records import Status
    from fimbench.harness.study import Study
    from fimbench.harness.supervisor import run_trial

    plan, results, out = Plan(), request.results, request.general["out"]
    with Activity("Reading") as activity:
        with compiler_clock(activity.watch):
            trial = plan.add(job, Measure.WRITE if out else Measure.MEMORY, limits)
        plan.check()
        data = plan.data[trial.data.digest]
        say(_understood(job, data))
        folder = results / _run_name(job) if track else None
        name = job.task if job.task in ("rules", *SURVEY_TASKS) else "patterns"
        out = out or (str(folder / f"{name}.csv") if folder else None)
        record = run_trial(replace(trial, out=out), data, activity.watch, show)
    if record.status is Status.SKIPPED:  # a mistake that showed late is still no run to keep
        raise FimbenchError(record.reason)
    if not record.usage:
        terminal.warn(f"{job.algo}: {record.status}, {record.reason}")
    else:
        say(terminal.costs(record.usage, trial.data.read_seconds, trial.measure is Measure.WRITE))
        if out:
            say(f"Written to {out}")
    if folder:
        record.save(saved := folder / "record.json")
        say(f"Recorded in {saved}")
        log_to_mlflow(request, Study.of_run(folder.name), [record], [saved])
    return {Status.OK: 0, Status.CRASHED: 1}.get(record.status, 2)


def _run_name(job: Job) -> str:
    return f"{datetime.now():%Y%m%d-%H%M%S}-{job.algo}-{Path(job.dataset).stem}-{token_hex(2)}"


def _understood(job: Job, data: Any) -> str:
    if job.task in SURVEY_TASKS:
        about = f"; {catalogue.describe(job.dataset)}" if job.catalogued else ""
        return f"{job.dataset}: answers, {len(data):,} rows, {len(data.columns):,} columns{about}"
    return f"{job.dataset}: {data.describe()}"
