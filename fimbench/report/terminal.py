"""What the command prints. Results go to standard output, and progress to standard error."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from time import monotonic
from typing import TYPE_CHECKING, Any, Self

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    from fimbench.harness.meter import Usage
    from fimbench.harness.preview import Preview

LOG_EVERY = 10  # seconds between lines of progress, where there is no terminal to redraw
UNBOUNDED = 10_000  # columns: output to a file or a pipe is not wrapped
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_NUMBER = re.compile(r"(±?-?\d[-+\d.,e%x]*( ms| s| MB| of [\d,]+| \([\d,]+\))?|inf)?")


def _console(stderr: bool = False) -> Console:
    console = Console(stderr=stderr)
    fitted = console.is_terminal or "COLUMNS" in os.environ
    return console if fitted else Console(stderr=stderr, width=UNBOUNDED)


def _plain(text: str) -> Text:
    """Users' labels stay text: neither rich nor the terminal finds commands in them."""
    return Text(_CONTROL.sub(" ", text))


def say(text: str = "") -> None:
    Activity.pause(lambda: _console().print(_plain(text), soft_wrap=True))


def warn(text: str) -> None:
    lines = Text("\n").join(map(_plain, text.splitlines()))
    Activity.pause(lambda: _console(stderr=True).print(lines, soft_wrap=True))


def is_numeric(cells: Sequence[str]) -> bool:
    return all(map(_NUMBER.fullmatch, cells))


def show_table(columns: Mapping[str, Sequence[str]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for name, cells in columns.items():
        header, numeric = _plain(name.replace("_", " ")), is_numeric(cells)
        table.add_column(
            header, justify="right" if numeric else "left", overflow="fold", no_wrap=numeric
        )
    for row in zip(*columns.values(), strict=True):
        table.add_row(*map(_plain, row))
    console = _console()
    with console.capture() as drawn:
        console.print(table)
    lines = (line.rstrip() for line in drawn.get().splitlines())
    Activity.pause(lambda: print("", *lines, "", sep="\n", flush=True))


def show_preview(preview: "Preview") -> None:
    say(preview.heading)
    if preview.columns:
        show_table(preview.columns)
    for note in preview.notes:
        say(note)


def duration(seconds: float) -> str:
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:,.1f} s"


def costs(usage: "Usage", reading: float, whole_process: bool = False) -> str:
    times = f"Mined in {duration(max(usage.wall, 0))} (reading {duration(reading)}, "
    times += f"preparing kernels {duration(usage.compiling)})"
    if whole_process:
        return f"{times}; peak memory {(usage.baseline + usage.peak) / 1e6:,.0f} MB."
    above = f"{usage.peak / 1e6:,.1f} MB above a baseline of {usage.baseline / 1e6:,.0f} MB"
    return f"{times}; peak memory {above}."


class Activity:
    """A line that says what is going on."""

    _current: "Activity | None" = None

    def __init__(self, stage: str) -> None:
        self._stage, self._logged, self._told = stage, monotonic(), False
        self._console = _console(stderr=True)
        self._status = self._console.status(_plain(stage), refresh_per_second=4)

    def __enter__(self) -> Self:
        if self._console.is_terminal:
            Activity._current = self
            self._status.start()
        return self

    def __exit__(self, *error: object) -> None:
        Activity._current = None
        self._status.stop()

    @classmethod
    def pause(cls, printing: Callable[[], None]) -> None:
        """Prints with the line out of the way."""
        if cls._current:
            cls._current._status.stop()
        printing()
        if cls._current:
            cls._current._status.start()

    def stage(self, stage: str) -> None:
        self._stage = stage
        self._status.update(_plain(stage))

    def progress(self, share_done: float) -> None:
        line = f"{self._stage}: {share_done:.0%}"
        self._status.update(_plain(line))
        if not self._console.is_terminal and monotonic() > self._logged + LOG_EVERY:
            self._logged = monotonic()
            warn(line)

    def watch(self, kind: str, value: Any) -> None:
        """Shows a message about the work: see `harness.isolation`."""
        if kind == "preview":
            show_preview(value)
        elif kind == "stage":
            self.stage(value.value)
        elif kind == "progress":
            self.progress(value)
        elif kind == "compiling" and not self._told:
            self._told = True
            warn("Compiling for this machine. Later runs skip this.")
