"""A mining question with its options checked."""

import os
from collections.abc import Callable, Hashable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

from fimbench import plugins
from fimbench.errors import FimbenchError, unknown
from fimbench.plugins import Algorithm
from fimbench.thresholds import threshold, whole
from fimbench.transactions import Transactions

Labels = Iterable[Hashable] | Hashable
_UNTIMED = nullcontext()


@dataclass
class Query:
    data: Transactions
    algorithm: Algorithm
    options: dict[str, Any]
    task: str
    min_count: int | None
    top: int | None
    min_len: int
    max_len: int | None
    include: list[int]
    exclude: list[int]
    threads: int
    progress: Callable[[float], None]
    timed: AbstractContextManager[Any]


def ask(
    data: Transactions,
    min_support: float | str | None = None,
    *,
    min_count: int | None = None,
    top: int | None = None,
    task: str | None = None,
    algo: str | Algorithm = plugins.DEFAULT,
    min_len: int = 1,
    max_len: int | None = None,
    include: Labels = None,
    exclude: Labels = None,
    threads: int | None = None,
    progress: Callable[[float], None] | None = None,
    timed: AbstractContextManager[Any] = _UNTIMED,
    **options: Any,
) -> Query:
    """Checks the options of `fimbench.mine`, which documents them."""
    algorithm = algo if isinstance(algo, Algorithm) else plugins.load(algo)
    for name in options.keys() - algorithm.options.keys():
        known = ["min_support", *(ask.__kwdefaults__ or ()), *algorithm.options]
        raise unknown(f"option of algo={algorithm.name}:", name, known)
    query = Query(
        data,
        algorithm,
        options,
        _task(task, algorithm),
        threshold(min_support, min_count, data.total),
        None if top is None else whole(top, "top"),
        whole(min_len, "min_len"),
        None if max_len is None else whole(max_len, "max_len"),
        [] if include is None else data.ids_of(include),
        [] if exclude is None else data.ids_of(exclude),
        usable_cores() if threads is None else whole(threads, "threads"),
        progress or _ignore,
        timed,
    )
    if problem := _conflict(query):
        raise FimbenchError(problem)
    return query


def advice(query: Query) -> str:
    """What would give a smaller result."""
    if query.task == "fuzzy":
        return "Raise sigma or theta."
    tasks = {"frequent": "task=closed, task=maximal, ", "closed": "task=maximal, "}
    return (
        f"Try {tasks.get(query.task, '')}top=1000, max_len=3, "
        f"or a threshold above {query.min_count or 1:,} rows."
    )


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _ignore(share_done: float) -> None:
    pass


def _task(task: str | None, algorithm: Algorithm) -> str:
    if task is None or task in algorithm.tasks:
        return task or algorithm.tasks[0]
    if task not in plugins.TASKS:
        raise unknown("task", task, plugins.TASKS)
    does = ", ".join(algorithm.tasks)
    raise FimbenchError(f"algo={algorithm.name} does not do task={task}; it does: {does}.")


def _conflict(query: Query) -> str | None:
    if query.task == "fuzzy":
        if query.top or query.min_len > 1 or query.max_len or query.include:
            return "top, min_len, max_len and include do not apply to task=fuzzy."
    elif query.min_count is None and query.top is None:
        return "Give a threshold, such as min_support=1% or min_count=10, or ask for top=100."
    elif query.min_count is None and query.task == "maximal":
        return "Which sets are maximal depends on the threshold: give min_support or min_count."
    if query.max_len is not None and query.max_len < query.min_len:
        return f"min_len={query.min_len} is above max_len={query.max_len}."
    for item in set(query.include) & set(query.exclude):
        return f"{query.data.items[item]!r} is in both include and exclude."
    return None
