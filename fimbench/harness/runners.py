"""The thing that runs a sweep's trials: here, or on a cluster."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from filelock import FileLock

from fimbench.harness.isolation import Send
from fimbench.harness.machine import Machine, this_machine
from fimbench.harness.records import Record
from fimbench.harness.supervisor import run_trial, unwatched
from fimbench.harness.trials import Trial


class Runner(Protocol):
    def machines(self) -> list[Machine]:
        """Where trials may run."""

    def run(self, trials: Iterator[Trial], data: Mapping[str, Any]) -> Iterator[Record]:
        """A record for each trial, in any order. `data` is keyed by digest.

        Take a trial only when it can start: which comes next depends on the records so far.
        """


@dataclass(frozen=True)
class LocalRunner:
    """Sweeps that share a folder take turns, so that neither disturbs or repeats the other."""

    folder: Path
    watch: Send = unwatched

    def machines(self) -> list[Machine]:
        return [this_machine()]

    def run(self, trials: Iterator[Trial], data: Mapping[str, Any]) -> Iterator[Record]:
        queue, turn = (FileLock(self.folder / "trials" / name) for name in (".queue", ".turn"))
        while True:
            with queue:  # held by whoever waits, so the other cannot take the next turn as well
                turn.acquire()
            try:
                if (trial := next(trials, None)) is None:
                    return
                yield run_trial(trial, data[trial.data.digest], self.watch)
            finally:
                turn.release()
