"""Many jobs: plan them, run what is not done yet, check the answers, and report."""

import re
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fimbench.cli.jobs import jobs_of, limits_of, measure_of
from fimbench.cli.keeping import log_to_mlflow
from fimbench.cli.request import Request
from fimbench.cli.values import flag, seconds
from fimbench.errors import FimbenchError, Unavailable, unknown
from fimbench.harness.checking import find_wrong
from fimbench.harness.meter import compiler_clock
from fimbench.harness.planning import Plan
from fimbench.harness.records import Record, Status, Store
from fimbench.harness.runners import LocalRunner, Runner
from fimbench.harness.study import Study
from fimbench.harness.sweep import Sweep, schedule
from fimbench.harness.trials import Trial, digest_of
from fimbench.report.cells import cells_of, machines_note, text_table
from fimbench.report.terminal import Activity, duration, say, show_table, warn
from fimbench.thresholds import whole

SUMMARIES = ("curves", "paper", "leads")


def run_sweep(request: Request) -> int:
    general = request.general
    if general["out"]:
        raise FimbenchError("out= takes the result of one run. A sweep's report goes to results=.")
    if general["summary"] not in SUMMARIES:
        raise unknown("summary", general["summary"], SUMMARIES)
    repeats = whole(general["repeats"], "repeats")
    repeat_under = seconds(general["repeat_under"], "repeat_under")
    track = general["track"] is None or flag(general["track"], "track")
    plan, notes = _plan(request)
    trials = schedule(plan, repeats)
    with (
        nullcontext(request.results) if track else TemporaryDirectory() as folder,
        Activity("Starting") as activity,
        _runner(request, plan, results := Path(folder), activity) as runner,
    ):
        study = _study(request, trials, runner, notes)
        study.save(results)
        progress = _Progress(activity, len(trials))
        try:
            Sweep(plan, trials, Store(results), runner, repeat_under, progress).run()
        except KeyboardInterrupt:
            study.notes.append("Stopped early. The same command does the rest.")
            _conclude(study, plan, results, activity, track)
            raise
        records, files = _conclude(study, plan, results, activity, track)
    if all(record.status is Status.SKIPPED for record in records):
        raise FimbenchError(records[0].reason)
    if track:
        log_to_mlflow(request, study, records, files)
    return 0


def report_again(request: Request) -> int:
    """`report=NAME`, or the path of the report's folder."""
    named = Path(str(request.report))
    if len(named.parts) > 1:
        request = replace(request, general=request.general | {"results": named.parent})
    if (record := request.results / named.name / "record.json").exists():
        study, records, files = Study.of_run(named.name), [Record.load(record)], [record]
        show_table(text_table(cells_of(records)))
    else:
        study = Study.load(request.results, named.name)
        records = study.records(request.results)
        files = _report(study, records, request.results / study.name)
    log_to_mlflow(request, study, records, files)
    return 0


def _plan(request: Request) -> tuple[Plan, list[str]]:
    """Also says which of an experiment's data sets are not to be had."""
    points = list(request.points())
    jobs, plan = jobs_of(points), Plan()
    missing: dict[str, Unavailable] = {}
    with Activity("Reading") as activity, compiler_clock(activity.watch):
        for job, point in zip(jobs, points, strict=True):
            activity.stage(f"Reading {job.dataset}")
            try:
                plan.add(job, measure_of(point), limits_of(point))
            except Unavailable as error:
                if not request.general["experiment"]:
                    raise
                if missing.setdefault(job.dataset, error) is error:
                    warn(f"Going on without {job.dataset}. {error}")
    plan.check()
    used = ", ".join(dict.fromkeys(trial.data.name for trial in plan.trials.values()))
    note = f"Not at hand, and not downloaded: {', '.join(missing)}. This ran on {used} only."
    return plan, [note] if missing else []


def _runner(
    request: Request, plan: Plan, results: Path, activity: Activity
) -> AbstractContextManager[Runner]:
    def watch(kind: str, value: Any) -> None:
        if kind == "compiling":
            activity.watch(kind, value)

    if not request.general["cluster"]:
        return nullcontext(LocalRunner(results, watch))
    from fimbench.cluster.sweeps import runner

    runnable = (trial for cell, trial in plan.trials.items() if cell not in plan.refused)
    return runner(request.general["cluster"], sorted({trial.job.algo for trial in runnable}))


def _study(request: Request, trials: list[Trial], runner: Runner, notes: list[str]) -> Study:
    general = request.general
    data = list(dict.fromkeys(trial.data.name for trial in trials))
    algorithms = ", ".join(dict.fromkeys(trial.job.algo for trial in trials))
    if general["experiment"]:
        name = Path(general["experiment"]).stem
    else:
        name = f"sweep-{Path(data[0]).stem}-{digest_of(list(request.points()))[:6]}"
    return Study(
        re.sub(r"[^\w.-]", "-", name),
        general["title"] or f"{algorithms} on {', '.join(data)}",
        [trial.key for trial in trials],
        sorted(machine.id for machine in runner.machines()),
        general["summary"],
        notes,
    )


class _Progress:
    """A line for each trial that was run just now."""

    def __init__(self, activity: Activity, total: int) -> None:
        self.activity, self.total, self.done = activity, total, 0

    def __call__(self, trial: Trial, record: Record | None, new: bool) -> None:
        self.done += 1
        self.activity.stage(f"{self.done} of {self.total} trials done")
        if record and new:
            what = f"{trial.job.contestant} on {trial.data.name}, {trial.job.task}"
            at = f" at {trial.min_count:,}" if trial.min_count else ""
            outcome = duration(record.usage.wall) if record.usage else record.status
            warn(f"[{self.done}/{self.total}] {what}{at}: {outcome}")


def _conclude(
    study: Study, plan: Plan, results: Path, activity: Activity, track: bool
) -> tuple[list[Record], list[Path]]:
    activity.stage("Checking the answers")
    study.wrong = find_wrong(study.records(results), plan.data)
    study.save(results)
    activity.stage("Drawing the report")
    records = study.records(results)
    return records, _report(study, records, results / study.name if track else None)


def _report(study: Study, records: list[Record], folder: Path | None) -> list[Path]:
    if not records:
        say("No trial has finished.")
        return []
    show_table(text_table(cells_of(records)))
    for note in [machines_note(records), *study.notes]:
        say(note)
    if not folder:
        return []
    from fimbench.report.sweep_report import write_report

    summary, files = write_report(study, records, folder)
    if summary[0].rows:
        show_table(summary[0].table)
    say(f"Report: {folder / 'report.html'}, beside trials.csv and the figures as PNG and PDF.")
    return files
