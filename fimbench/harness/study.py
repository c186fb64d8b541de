"""A sweep as it is kept on disk: all that its report needs, beside the records."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from fimbench.errors import unknown
from fimbench.harness.records import Record, Status, Store, load_json, save_json


@dataclass
class Study:
    name: str  # of its report's folder
    title: str
    keys: list[str]  # of its trials
    machines: list[str]
    summary: str = "curves"  # what the report opens with
    notes: list[str] = field(default_factory=list)
    wrong: dict[str, str] = field(default_factory=dict)  # why, by trial key

    @classmethod
    def of_run(cls, name: str) -> "Study":
        """A single run, whose record is in its own folder."""
        return cls(name, name, [], [])

    @property
    def single(self) -> bool:
        return not self.keys

    def save(self, results: Path) -> None:
        save_json(results / "sweeps" / f"{self.name}.json", asdict(self))

    @classmethod
    def load(cls, results: Path, name: str) -> "Study":
        saved = {path.stem: path for path in (results / "sweeps").glob("*.json")}
        if name not in saved:
            raise unknown(f"run in {results}:", name, saved)
        return cls(**load_json(saved[name]))

    def records(self, results: Path) -> list[Record]:
        """The finished trials. Being wrong comes of a comparison, so it is kept here."""
        found = (Store(results).find(key, self.machines) for key in self.keys)
        return [
            replace(record, status=Status.WRONG, reason=self.wrong[record.trial.key])
            if record.trial.key in self.wrong
            else record
            for record in found
            if record
        ]
