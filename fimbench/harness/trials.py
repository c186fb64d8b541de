"""A trial: one measurement of one job."""

import hashlib
import json
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any

from fimbench import plugins
from fimbench.datasets import catalogue
from fimbench.harness.job import Job, function_for, is_file
from fimbench.jit.sources import source_digest
from fimbench.thresholds import share
from fimbench.transactions import Transactions


class Measure(StrEnum):
    """What is inside the timer."""

    COUNT = "count"  # counting the results
    MEMORY = "memory"  # the results, held in memory
    PANDAS = "pandas"  # those, and `to_pandas()`
    WRITE = "write"  # streaming them to a file
    FILE = "file"  # reading a FIMI file, and streaming them to another


@dataclass(frozen=True)
class Limits:
    seconds: float | None = None
    memory: int | None = None  # bytes for the whole process tree; None is most of what is free


@dataclass(frozen=True)
class DataCard:
    """What a report says about the data, and the digest that stands for its content."""

    name: str
    about: str
    digest: str
    rows: int
    items: int
    mean_length: float
    max_length: int
    read_seconds: float = 0.0

    @classmethod
    def of(cls, job: Job, data: Any, read_seconds: float = 0.0) -> "DataCard":
        about = catalogue.describe(job.dataset) if job.catalogued else "a file"
        names = Path(job.dataset).name, about, data_digest(data)
        if not isinstance(data, Transactions):
            rows, columns = data.shape
            return cls(*names, rows, columns, columns, columns, read_seconds)
        mean, longest = len(data.ids) / max(len(data), 1), int(data.lengths.max(initial=0))
        return cls(*names, data.total, len(data.items), mean, longest, read_seconds)


@dataclass(frozen=True)
class Trial:
    job: Job
    data: DataCard
    code: str  # see `code_digest`
    context: str = ""  # see `context_digest`
    measure: Measure = Measure.MEMORY
    repeat: int = 1
    limits: Limits = Limits()
    out: str | None = None  # where to keep the results

    @property
    def min_count(self) -> int | None:
        return self.job.options.get("min_count")

    @property
    def support(self) -> float | None:
        """The threshold as a share of the rows. MaxFSFP's lowest threshold is sigma."""
        if (sigma := self.job.algo_options.get("sigma")) and self.job.task == "fuzzy":
            return share(sigma, "sigma")
        return self.min_count and self.min_count / max(self.data.rows, 1)

    @cached_property
    def series(self) -> str:
        """What trials share that differ only in their threshold or their repeat."""
        job = self.job
        asked = job.task, job.options | {"min_count": 0}, job.algo, job.algo_options | {"sigma": 0}
        return digest_of([self.data.digest, *asked, self.measure])

    @cached_property
    def cell(self) -> str:
        """What a trial's repeats share."""
        thresholds = self.min_count, self.job.algo_options.get("sigma")
        return digest_of([self.series, thresholds, self.code, self.context])

    @property
    def key(self) -> str:
        """Trials with one key, on one machine, measure the same thing."""
        return f"{self.cell}-{self.repeat}"


def digest_of(values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=str).encode()).hexdigest()[:16]


def data_digest(data: Any) -> str:
    """A hash of the content of `Transactions` or of a DataFrame."""
    if not isinstance(data, Transactions):
        return digest_of(data.to_csv())
    digest, grades = hashlib.sha256(repr(list(data.items)).encode()), data.grades or ()
    for array in (data.offsets, data.ids, data.row_weights, data.item_weights, *grades):
        digest.update(b"-" if array is None else array.ravel().data)
    return digest.hexdigest()[:16]


def code_digest(algo: str) -> str:
    """A hash of the code that an algorithm runs. Raises `Unavailable` if it does not load."""
    return source_digest(plugins.load(algo).function.__module__)


def context_digest(job: Job) -> str:
    """A hash of the code around the algorithm, and of the programs that its options name."""
    named = (Path(value) for value in job.algo_options.values() if is_file(value))
    programs = [hashlib.sha256(path.read_bytes()).hexdigest() for path in named]
    return digest_of([source_digest(function_for(job.task).__module__), programs])
