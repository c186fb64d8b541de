"""The parts of a sweep's report, which go to the terminal, a page and a Markdown file alike."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass
class Section:
    title: str
    text: str = ""
    table: dict[str, list[str]] = field(default_factory=dict)
    figures: dict[str, "Figure"] = field(default_factory=dict)  # by the name of their files

    @classmethod
    def of_rows(cls, title: str, text: str, names: list[str], rows: list[list[str]]) -> "Section":
        return cls(title, text, {name: [row[at] for row in rows] for at, name in enumerate(names)})

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*self.table.values(), strict=True))
