"""What the command prints. Results go to standard output, and progress to standard error."""

import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING, Any, Self, TextIO

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    from fimbench.harness.meter import Usage
    from fimbench.harness.preview import Preview

LOG_EVERY = 10  # seconds between lines of progress, where there is no terminal to redraw
UNBOUNDED = 10_000  # columns: output to a file or a pipe is not wrapped
LONGEST_WORD, GAP = 30, 2  # characters that are kept on one line, and those between two columns
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_NUMBER = re.compile(r"(±?-?\d[-+\d.,e%x]*( ms| s| MB| of [\d,]+| \([\d,]+\))?|inf)?")


def _console(stderr: bool = False) -> Console:
    console = Console(stderr=stderr)
    fitted = console.is_terminal or "COLUMNS" in os.environ
    return console if fitted else Console(stderr=stderr, width=UNBOUNDED)


def _plain(text: str) -> Text:
    """Users' labels stay text: neither rich nor the terminal finds commands in them."""
    return Text(_CONTROL.sub(" ", text))


def say(text: str) -> None:
    _print([_plain(text).plain], sys.stdout)


def warn(text: str) -> None:
    _print([_plain(line).plain for line in text.splitlines()], sys.stderr)


def _print(lines: list[str], stream: TextIO) -> None:
    with Activity.paused():
        try:
            print(*lines, sep="\n", file=stream, flush=True)
        except BrokenPipeError:  # as after `| head`: the run goes on, to finish its files
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def is_numeric(cells: Sequence[str]) -> bool:
    return all(map(_NUMBER.fullmatch, cells))


def show_table(columns: Mapping[str, Sequence[str]]) -> None:
    """In a narrow terminal, text wraps between words. Numbers stay whole."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    shown = {name.replace("_", " "): cells for name, cells in columns.items() if any(cells)}
    console = _console()
    for (header, cells), width in zip(shown.items(), _widths(shown, console.width), strict=True):
        side: JustifyMethod = "right" if is_numeric(cells) else "left"
        table.add_column(_plain(header), justify=side, overflow="fold", width=width)
    for row in zip(*shown.values(), strict=True):
        table.add_row(*map(_plain, row))
    console.width = UNBOUNDED  # or rich would squeeze what does not fit
    with console.capture() as drawn:
        console.print(table)
    _print(["", *map(str.rstrip, drawn.get().splitlines()), ""], sys.stdout)


def _widths(columns: Mapping[str, Sequence[str]], room: int) -> list[int]:
    """Each column gets what its longest word or number needs, and a share of what is left."""
    widths, wanted = [], []
    for header, cells in columns.items():
        unbroken = [*header.split(), *(cells if is_numeric(cells) else " ".join(cells).split())]
        widths.append(min(max(map(cell_len, unbroken), default=1), LONGEST_WORD))
        wanted.append(max(map(cell_len, [header, *cells])) - widths[-1])
    spare = room - GAP * len(widths) - sum(widths)
    # Columns that want little more get it first.
    for served, at in enumerate(sorted(range(len(widths)), key=wanted.__getitem__)):
        extra = max(min(wanted[at], spare // (len(widths) - served)), 0)
        widths[at], spare = widths[at] + extra, spare - extra
    return widths


def show_preview(preview: "Preview") -> None:
    say(preview.heading)
    if preview.columns:
        show_table(preview.columns)
    for note in preview.notes:
        say(note)


def duration(seconds: float) -> str:
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:,.1f} s"


def costs(usage: "Usage", reading: float, wrote: bool, whole_process: bool = False) -> str:
    times = f"Mined{' and written' * wrote} in {duration(max(usage.wall, 0))} "
    times += f"(reading {duration(reading)}, preparing kernels {duration(usage.compiling)})"
    if whole_process:
        return f"{times}; peak memory {(usage.baseline + usage.peak) / 1e6:,.0f} MB."
    above = f"{usage.peak / 1e6:,.1f} MB above a baseline of {usage.baseline / 1e6:,.0f} MB"
    return f"{times}; peak memory {above}."


class Activity:
    """A line that says what is going on."""

    _current: "Activity | None" = None
    _told = False  # of compiling: once is enough

    def __init__(self, stage: str) -> None:
        self._stage, self._logged = stage, monotonic()
        self._console = _console(stderr=True)
        self._spinner = Spinner("dots", _plain(stage))
        self._status = Live(
            self._spinner,
            console=self._console,
            transient=True,
            refresh_per_second=4,
            redirect_stdout=False,
            redirect_stderr=False,
        )

    def __enter__(self) -> Self:
        if self._console.is_terminal:
            Activity._current = self
            self._status.start()
        return self

    def __exit__(self, *error: object) -> None:
        Activity._current = None
        self._status.stop()

    @classmethod
    @contextmanager
    def paused(cls) -> Iterator[None]:
        """Takes the line out of the way."""
        if cls._current:
            cls._current._status.stop()
        yield
        if cls._current:
            cls._current._status.start()

    def stage(self, stage: str) -> None:
        self._stage, self._logged = stage, monotonic()
        self._spinner.update(text=_plain(stage))

    def progress(self, share_done: float) -> None:
        line = f"{self._stage}: {share_done:.0%}"
        self._spinner.update(text=_plain(line))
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
            Activity._told = True
            warn("Compiling for this machine. Later runs skip this.")
