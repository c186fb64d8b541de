"""Measures time and memory from inside the process that does the work."""

import ctypes
import gc
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import psutil
from numba.core import event

_STATUS, _CLEAR = Path("/proc/self/status"), Path("/proc/self/clear_refs")
_RESET_PEAK = "5"


@dataclass
class Usage:
    """Seconds and bytes. Peaks are above `baseline`, the resident memory when the work began."""

    wall: float = 0.0
    cpu: float = 0.0
    compiling: float = 0.0  # and loading compiled code; not part of `wall` or `cpu`
    baseline: int = 0
    exact_peak: int | None = None  # of this process alone, where the system keeps it
    sampled_peak: int = 0  # by psutil, of the whole process tree

    @property
    def peak(self) -> int:
        return max(self.exact_peak or 0, self.sampled_peak)


@dataclass
class Meter:
    """Adds up what is used inside its `with` blocks."""

    usage: Usage = field(default_factory=Usage)
    spans: list[tuple[float, float]] = field(default_factory=list)  # on the monotonic clock

    def __enter__(self) -> None:
        if not self.spans:
            _release_unused_memory()
            self.usage.baseline = psutil.Process().memory_info().rss
        self._exact = False
        with suppress(OSError):
            self._exact = bool(_CLEAR.write_text(_RESET_PEAK))
        self._start = time.monotonic(), _cpu_seconds(), time.perf_counter()

    def __exit__(self, *error: object) -> None:
        (began, cpu, wall), usage = self._start, self.usage
        usage.wall += time.perf_counter() - wall
        usage.cpu += _cpu_seconds() - cpu
        self.spans.append((began, time.monotonic()))
        if self._exact and (peak := re.search(r"VmHWM:\s*(\d+) kB", _STATUS.read_text())):
            usage.exact_peak = max(usage.exact_peak or 0, 1024 * int(peak[1]) - usage.baseline)


def _cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def _release_unused_memory() -> None:
    """Work that reused pages freed earlier would seem to need no memory."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


class _Outermost(event.Listener):
    """Reports when numba enters (True) and leaves (False) an event, nested ones aside."""

    def __init__(self, report: Callable[[bool], None]) -> None:
        self.report, self.depth, self.seconds = report, 0, 0.0

    def on_start(self, _: event.Event) -> None:
        self.depth += 1
        if self.depth == 1:
            self.began = time.perf_counter()
            self.report(True)

    def on_end(self, _: event.Event) -> None:
        self.depth -= 1
        if self.depth == 0:
            self.seconds += time.perf_counter() - self.began
            self.report(False)


@contextmanager
def compiler_clock(send: Callable[[str, bool], None]) -> Iterator[Callable[[], float]]:
    """Gives the seconds that numba has spent so far, loading from its cache included.

    Sends "preparing" as any of that starts and ends, and "compiling" for real compiling.
    """
    busy = _Outermost(partial(send, "preparing"))
    with (
        event.install_listener("numba:compiler_lock", busy),
        event.install_listener("numba:compile", _Outermost(partial(send, "compiling"))),
    ):
        yield lambda: busy.seconds
