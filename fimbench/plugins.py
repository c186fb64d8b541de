"""The contract between fimbench and its algorithms, and the registry of those installed."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from fimbench.errors import FimbenchError, Unavailable, unknown

GROUP = "fimbench.algorithms"
DEFAULT = "auto"
TASKS = ("frequent", "closed", "maximal", "generators", "fuzzy")

# Keyword parameters that fimbench fills in for a plugin that declares them. A plugin that leaves
# one out still gives the right answer: fimbench then filters or counts its results.
OFFERED = {
    "task": "which of the plugin's tasks is wanted",
    "min_len": "shorter sets may be left out",
    "max_len": "longer sets may be left out; None for no limit",
    "threads": "how many threads may be used",
    "counting": "True when only the number of sets is wanted: ints may be yielded in their place",
    "progress": "a function to call with the share of the work that is done",
    "bar": "under top=, a Bar that rises as sets arrive; sets below it may be left out",
    "timed": "a context manager; when it is entered, a benchmark measures only what is inside",
}


@dataclass(frozen=True)
class Algorithm:
    """A function marked with `@fimbench.algorithm`."""

    function: Callable[..., Any]
    tasks: tuple[str, ...]
    row_weights: bool
    name: str

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    @cached_property
    def keywords(self) -> dict[str, Any]:
        """The parameters after `data` and `min_count`, with their defaults."""
        parameters = list(inspect.signature(self.function).parameters.values())
        return {parameter.name: parameter.default for parameter in parameters[2:]}

    @cached_property
    def options(self) -> dict[str, Any]:
        """The plugin's own options, with their defaults."""
        return {name: value for name, value in self.keywords.items() if name not in OFFERED}

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.function) or "").partition("\n")[0]


def algorithm(
    *, tasks: Iterable[str], row_weights: bool = False
) -> Callable[[Callable[..., Any]], Algorithm]:
    """Marks a function `(data, min_count, *, options...)` as a mining algorithm.

    It yields (item ids, count) pairs or batches of `Patterns`, or returns one `Patterns`. The first
    task is its default. Unless `row_weights` is true, weighted rows reach it repeated.
    """

    def mark(function: Callable[..., Any]) -> Algorithm:
        marked = Algorithm(function, tuple(tasks), row_weights, function.__name__)
        if problem := _problem(marked):
            raise FimbenchError(f"Algorithm {marked.name!r} {problem}.")
        return marked

    return mark


def _problem(marked: Algorithm) -> str | None:
    if not marked.tasks or not set(marked.tasks) <= set(TASKS):
        return f"has tasks={list(marked.tasks)}: give a list of some of {', '.join(TASKS)}"
    if len(inspect.signature(marked.function).parameters) < 2:
        return "must take `data` and `min_count` as its first two parameters"
    if len(marked.tasks) > 1 and "task" not in marked.keywords:
        return "has several tasks, so it needs a parameter `task`"
    for name, default in marked.options.items():
        if default is inspect.Parameter.empty:
            return f"needs a default for its option {name!r}"
    return None


@cache
def _installed() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=GROUP)}


def algorithms() -> list[str]:
    """The names of the installed algorithms. None of them is imported."""
    return sorted(_installed())


@cache
def load(name: str) -> Algorithm:
    """The installed algorithm of this name."""
    if name not in _installed():
        raise unknown("algorithm", name, algorithms())
    try:
        found = _installed()[name].load()
    except Exception as error:  # whatever a plugin does on import, it spoils only itself
        kind = type(error).__name__
        raise Unavailable(f"Algorithm {name!r} failed to load ({kind}: {error}).") from error
    if not isinstance(found, Algorithm):
        raise Unavailable(f"Algorithm {name!r} is not marked with @fimbench.algorithm.")
    return replace(found, name=name)
