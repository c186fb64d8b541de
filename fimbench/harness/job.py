"""One question put to one algorithm, in plain values that can be stored and sent."""

import os
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import fimbench
from fimbench.datasets import catalogue
from fimbench.errors import FimbenchError, unknown
from fimbench.io.reading import read_table
from fimbench.streams import Stream

SURVEY_TASKS = ("factors", "psqi")  # these take a table of answers, and no algorithm


@dataclass(frozen=True)
class Job:
    dataset: str  # a name in the catalogue, or a path
    task: str
    algo: str
    reading: dict[str, Any] = field(default_factory=dict)  # options of `fimbench.read`
    options: dict[str, Any] = field(default_factory=dict)  # options of the task's function
    algo_options: dict[str, Any] = field(default_factory=dict)

    @property
    def catalogued(self) -> bool:
        return is_catalogued(self.dataset)

    @property
    def contestant(self) -> str:
        """The algorithm's name, or that of the native program which it runs."""
        is_program = self.algo == "program"
        return (is_program and Path(self.algo_options.get("path", "")).name) or self.algo

    @property
    def inputs(self) -> list[Path]:
        """The files that the job names."""
        named = [self.dataset, *self.reading.values()]
        return [Path(name) for name in named if is_file(name)]

    def load(self) -> Any:
        """The data: `Transactions`, or a DataFrame for a survey."""
        name = self.dataset
        if not self.catalogued and re.fullmatch(r"\w[\w-]*", name) and not Path(name).exists():
            raise unknown("data set", name, catalogue.names())
        if self.task in SURVEY_TASKS:
            return (
                catalogue.load_table(name) if self.catalogued else read_table(name, **self.reading)
            )
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # also in the notes
            return fimbench.read(catalogue.load(name) if self.catalogued else name, **self.reading)

    def stream(self, data: Any, **hooks: Any) -> Stream[Any]:
        """The search, checked but not yet run. `hooks` are `progress` and `timed`."""
        function = function_for(self.task)
        if self.task in SURVEY_TASKS:
            return Stream(lambda: iter([function(data, **self.options)]), "Try top=100.")
        task = {} if self.task == "rules" else {"task": self.task}
        return function(data, algo=self.algo, **task, **self.options, **self.algo_options, **hooks)

    def refusal(self, data: Any) -> FimbenchError | None:
        """Why the job cannot run, as far as that shows before it starts."""
        try:
            self.stream(data)
        except FimbenchError as error:
            return error
        return None


def function_for(task: str) -> Callable[..., Any]:
    name = task if task in SURVEY_TASKS else "stream_rules" if task == "rules" else "stream"
    return getattr(fimbench, name)


def is_catalogued(dataset: str) -> bool:
    """A user's own file comes before a data set of the same name."""
    return catalogue.is_known(dataset) and not is_file(dataset)


def is_file(value: object) -> bool:
    return isinstance(value, str) and os.path.isfile(value)  # noqa: PTH113 (takes any text)
