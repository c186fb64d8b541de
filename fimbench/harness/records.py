"""What a trial leaves behind, and the folder that keeps it."""

import json
import os
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Any

from fimbench.errors import FimbenchError
from fimbench.harness.answers import Answer
from fimbench.harness.job import Job
from fimbench.harness.machine import Machine
from fimbench.harness.meter import Usage
from fimbench.harness.trials import DataCard, Limits, Measure, Trial

FORMAT = 1


class Status(StrEnum):
    OK = "ok"
    TIMEOUT = "timeout"
    OUT_OF_MEMORY = "out of memory"
    CRASHED = "crashed"
    WRONG = "wrong"
    SKIPPED = "skipped"


OVER_A_LIMIT = (Status.TIMEOUT, Status.OUT_OF_MEMORY)


@dataclass(frozen=True)
class Record:
    trial: Trial
    machine: Machine
    status: Status = Status.OK
    reason: str = ""
    usage: Usage | None = None
    answer: Answer | None = None
    finished: str = field(default_factory=lambda: datetime.now(UTC).isoformat())

    @classmethod
    def failed(cls, trial: Trial, machine: Machine, status: Status, reason: str) -> "Record":
        return cls(trial, machine, status, reason)

    def parameters(self) -> dict[str, Any]:
        """What was asked, flat."""
        trial, job = self.trial, self.trial.job
        own = {f"algo.{name}": value for name, value in job.algo_options.items()}
        support = {"min_support": float(f"{trial.support:.4g}")} if trial.min_count else {}
        return {
            "dataset": trial.data.name,
            "task": job.task,
            "algo": job.algo,
            **support | job.options | own | job.reading,
            "measure": str(trial.measure),
            "repeat": trial.repeat,
            "data_digest": trial.data.digest,
            "code_digest": trial.code,
        }

    def metrics(self) -> dict[str, float]:
        """What was measured, flat."""
        if not (self.usage and self.answer):
            return {}
        usage = self.usage
        return {
            "wall_seconds": usage.wall,
            "cpu_seconds": usage.cpu,
            "peak_memory_mb": usage.peak / 1e6,
            "sampled_memory_mb": usage.sampled_peak / 1e6,
            "baseline_memory_mb": usage.baseline / 1e6,
            "read_seconds": self.trial.data.read_seconds,
            "compile_seconds": usage.compiling,
            "patterns": self.answer.count,
            **self.answer.facts,
        }

    def save(self, path: Path) -> None:
        save_json(path, asdict(self))

    @classmethod
    def load(cls, path: Path) -> "Record":
        saved = load_json(path)
        trial, usage, answer = saved["trial"], saved["usage"], saved["answer"]
        trial |= {
            "job": Job(**trial["job"]),
            "data": DataCard(**trial["data"]),
            "measure": Measure(trial["measure"]),
            "limits": Limits(**trial["limits"]),
        }
        return cls(
            Trial(**trial),
            Machine(**saved["machine"]),
            Status(saved["status"]),
            saved["reason"],
            usage and Usage(**usage),
            answer and Answer(**answer),
            saved["finished"],
        )


def save_json(path: Path, content: dict[str, Any]) -> None:
    """The file appears whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}.partial")
    partial.write_text(json.dumps({"format": FORMAT, **content}, indent=1, default=str))
    partial.replace(path)


def load_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except ValueError:
        raise FimbenchError(f"{path} is damaged: delete it and run the command again.") from None
    if content.pop("format") > FORMAT:
        raise FimbenchError(f"{path} was written by a later fimbench: upgrade to read it.")
    return content


@dataclass(frozen=True)
class Store:
    """The records of all sweeps in one results folder: a file for each trial and machine."""

    folder: Path

    def save(self, record: Record) -> None:
        record.save(self._path(record.trial.key, record.machine.id))

    def find(self, key: str, machines: list[str]) -> Record | None:
        """The latest record of a trial on any of these machines."""
        paths = (self._path(key, machine) for machine in machines)
        found = (Record.load(path) for path in paths if path.exists())
        return max(found, key=lambda record: record.finished, default=None)

    def _path(self, key: str, machine: str) -> Path:
        return self.folder / "trials" / f"{key}-{machine}.json"
