"""Sends each option to the function that has a parameter of its name."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import fimbench
from fimbench import plugins
from fimbench.cli.composing import usual_options
from fimbench.cli.request import GENERAL, THRESHOLDS
from fimbench.cli.values import seconds, size
from fimbench.errors import FimbenchError, Unavailable, unknown
from fimbench.harness.job import SURVEY_TASKS, Job, function_for
from fimbench.harness.trials import Limits, Measure
from fimbench.io.reading import read_table
from fimbench.query import ask

TASKS = (*plugins.TASKS, "rules", *SURVEY_TASKS)
FOR_THE_COMMAND = ("algo", "dataset", "task", "measure", "timeout", "memory_limit")
NOT_TYPED = {"progress", "timed", *FOR_THE_COMMAND, *GENERAL}


def jobs_of(points: list[dict[str, Any]]) -> list[Job]:
    """An option goes to the jobs that take it, and at least one must."""
    if not all("dataset" in point for point in points):
        raise FimbenchError("Name the data: dataset=orders.csv, or dataset=medical for an example.")
    jobs = [_job(point) for point in points]
    known = {name for job in jobs for names in _accepted(job.task, job.algo) for name in names}
    known |= {f"algo.{name}" for job in jobs for name in _accepted(job.task, job.algo)[2]}
    if not all(_algorithm(job.algo) for job in jobs):  # its options cannot be known
        known |= {name for point in points for name in point if name.startswith("algo.")}
    for name in dict.fromkeys(name for point in points for name in point):
        if not {name, name.partition(".")[0]} & known and name not in {*FOR_THE_COMMAND, "threads"}:
            raise _unknown_option(name, known, jobs[0])
    return jobs


def limits_of(point: dict[str, Any]) -> Limits:
    return Limits(
        seconds(point.get("timeout"), "timeout"), size(point.get("memory_limit"), "memory_limit")
    )


def measure_of(point: dict[str, Any]) -> Measure:
    if point["measure"] not in list(Measure):
        raise unknown("measure", point["measure"], map(str, Measure))
    return Measure(point["measure"])


def _job(point: dict[str, Any]) -> Job:
    algo, dataset = str(point.get("algo", plugins.DEFAULT)), str(point["dataset"])
    algorithm, usual = _algorithm(algo), usual_options(dataset)
    has_threshold = not point.keys().isdisjoint({*THRESHOLDS, "top"})
    usual_task = usual.get("task") if algo == plugins.DEFAULT and not has_threshold else None
    task = point.get("task") or usual_task or (algorithm.tasks[0] if algorithm else "frequent")
    if task not in TASKS:
        raise unknown("task", task, TASKS)
    if has_threshold or task == "fuzzy":  # MaxFSFP chooses its own
        usual = {name: value for name, value in usual.items() if name not in THRESHOLDS}
    given = {name.removeprefix("algo."): value for name, value in _nested(usual | point).items()}
    reading, options, own = (
        {name: value for name, value in given.items() if name in names}
        for names in _accepted(task, algo)
    )
    return Job(dataset, task, algo, reading, options, own)


def _nested(point: dict[str, Any]) -> dict[str, Any]:
    """`weights.stroke=5` stands for `weights={"stroke": 5}`."""
    nested = {name: point[name] for name in point if "." not in name or name.startswith("algo.")}
    for name in [name for name in point if name not in nested]:
        outer, _, inner = name.partition(".")
        if not isinstance(nested.get(outer, {}), dict):
            raise FimbenchError(f"Give {outer} or {name}, not both.")
        nested[outer] = nested.get(outer, {}) | {inner: point[name]}
    return nested


def _algorithm(algo: str) -> plugins.Algorithm | None:
    """None for one that is installed but does not load: that is reported when it is to run."""
    with suppress(Unavailable):
        return plugins.load(algo)
    return None


def _accepted(task: str, algo: str) -> tuple[set[str], set[str], set[str]]:
    """The options of the reader, of the task and of the algorithm."""
    if task in SURVEY_TASKS:
        reading = _parameters(read_table)
        return reading, _parameters(function_for(task)) - reading, set()
    reading, algorithm = _parameters(fimbench.read), _algorithm(algo)
    options = _parameters(ask) | _parameters(function_for(task))
    return (
        reading,
        options - reading,
        set(algorithm.options if algorithm else ()) - options - reading,
    )


def _parameters(function: Callable[..., Any]) -> set[str]:
    _, *rest = inspect.signature(function).parameters.values()
    return {found.name for found in rest if found.kind != found.VAR_KEYWORD} - NOT_TYPED


def _unknown_option(name: str, known: set[str], job: Job) -> FimbenchError:
    if name.startswith("algo."):
        own = [option for option in known if option.startswith("algo.")]
        if not own:
            return FimbenchError(f"Unknown option {name!r}: algo={job.algo} has none of its own.")
        return unknown("option", name, sorted(own))
    for task in ("frequent", "rules", "factors"):
        if any(name in names for names in _accepted(task, job.algo)):
            return FimbenchError(f"{name} goes with task={task}, and this is task={job.task}.")
    return unknown("option", name, sorted({*known, *FOR_THE_COMMAND, *GENERAL}))
