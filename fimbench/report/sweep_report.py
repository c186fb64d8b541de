"""A sweep's report, drawn from its records alone."""

import re
from pathlib import Path

import pandas as pd

from fimbench.harness.records import Record
from fimbench.harness.study import Study
from fimbench.report import leads, paper
from fimbench.report.cells import Cell, cells_of, flat_rows, machines_note, text_table
from fimbench.report.curves import curves
from fimbench.report.page_parts import image, render
from fimbench.report.sections import Section
from fimbench.report.terminal import is_numeric

DPI = 130


def _time_and_memory(cells: list[Cell]) -> list[Section]:
    figures = {
        "time": curves(cells, "wall_seconds", "Time"),
        "memory": curves(cells, "peak_memory_mb", "Memory"),
    }
    return [Section("Time and memory", figures=figures)]


SUMMARIES = {"curves": _time_and_memory, "paper": paper.sections, "leads": leads.sections}


def write_report(
    study: Study, records: list[Record], folder: Path
) -> tuple[list[Section], list[Path]]:
    """Returns the summary's sections, and the files that were written."""
    folder.mkdir(parents=True, exist_ok=True)
    cells, notes = cells_of(records), [machines_note(records), *study.notes]
    summary = SUMMARIES[study.summary](cells)
    files = [folder / name for name in ("trials.csv", "report.html", "report.md")]
    pd.DataFrame(flat_rows(records)).convert_dtypes().to_csv(
        files[0], index=False, float_format="%.6g"
    )
    sections = [*summary, Section("All trials", _LEGEND, text_table(cells))]
    values = {"title": study.title, "notes": notes, "sections": sections}
    page = render("sweep.html", **values, image=image, is_numeric=is_numeric)
    files[1].write_text(page, encoding="utf-8")
    files[2].write_text(_markdown(study.title, notes, sections), encoding="utf-8")
    for section in summary:
        for name, figure in section.figures.items():
            files += [folder / f"{name}.png", folder / f"{name}.pdf"]
            figure.savefig(files[-2], dpi=DPI)
            figure.savefig(files[-1], metadata={"CreationDate": None})
    return summary, files


_LEGEND = (
    "Medians of the repeats; the spread is half their range. MB is peak memory above the baseline. "
    '"Agreed" means that another algorithm gave the same answer.'
)


def _markdown(title: str, notes: list[str], sections: list[Section]) -> str:
    blocks = [f"# {_escaped(title)}", *map(_escaped, notes)]
    for section in sections:
        blocks += [f"## {section.title}", _escaped(section.text)]
        blocks += [f"![{name}]({name}.png)" for name in section.figures]
        if section.rows:
            sides = ["--:" if is_numeric(column) else "---" for column in section.table.values()]
            rows = [list(section.table), sides, *section.rows]
            blocks.append("\n".join(f"| {' | '.join(map(_escaped, row))} |" for row in rows))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _escaped(text: str) -> str:
    return re.sub(r"([\\|<\[*`])", r"\\\1", " ".join(text.split()))
