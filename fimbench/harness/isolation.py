"""Calls a function in a fresh process, under limits on its time and memory."""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, SimpleQueue
from time import monotonic
from typing import IO, Any, NamedTuple

import psutil

from fimbench.harness.trials import Limits
from fimbench.memory import available_memory

Send = Callable[[str, Any], None]  # takes the kind of a message, and its value

SAMPLE_EVERY = 0.02  # seconds
SAMPLES_A_SCAN = 5  # looking for new descendants costs more than a sample
SETUP_SECONDS = 600  # for loading or compiling, which the time limit does not cover
MEMORY_SHARE = 0.8  # of what is free, when no limit is given
_HERE = Path(__file__).parent


class Sample(NamedTuple):
    began: float
    ended: float
    resident: int


@dataclass
class Isolated:
    """`function(send, *arguments)` runs in the child; its messages go to `watch`.

    The time limit starts anew at each message "stage", and waits during "preparing".
    """

    limits: Limits
    watch: Send
    samples: list[Sample] = field(default_factory=list)

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Raises TimeoutError, MemoryError, the child's FimbenchError or else RuntimeError."""
        inbox: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        with tempfile.TemporaryFile() as output:
            with _guarded_child(output) as child:
                talk = child, (function, arguments), inbox
                threading.Thread(target=_converse, args=talk, daemon=True).start()
                kind, value = self._supervise(psutil.Process(child.pid), inbox)
            if kind == "returned":
                return value
            raise value if kind == "raised" else RuntimeError(_obituary(child.returncode, output))

    def _supervise(
        self, child: psutil.Process, inbox: SimpleQueue[tuple[str, Any]]
    ) -> tuple[str, Any]:
        seconds = self.limits.seconds or float("inf")
        room = self.limits.memory or int(MEMORY_SHARE * available_memory())
        deadline, left = monotonic() + SETUP_SECONDS, float(SETUP_SECONDS)
        for resident in self._sampling(child):
            if resident > room:
                raise MemoryError(f"over {room / 1e6:,.0f} MB")
            for kind, value in _arrivals(inbox, monotonic() + SAMPLE_EVERY):
                if kind in ("returned", "raised", "ended"):
                    return kind, value
                if kind == "stage":
                    deadline = monotonic() + (seconds if value.limited else SETUP_SECONDS)
                elif kind == "preparing" and value:
                    deadline, left = monotonic() + SETUP_SECONDS, deadline - monotonic()
                elif kind == "preparing":
                    deadline = monotonic() + left
                self.watch(kind, value)
            if monotonic() > deadline:
                raise TimeoutError(f"over {seconds:g} s")
        return "ended", None

    def _sampling(self, child: psutil.Process) -> Iterator[int]:
        """The resident memory of the child and its descendants, until it has been dead a while."""
        tree, lives = [child], 2
        while lives:
            if len(self.samples) % SAMPLES_A_SCAN == 0:
                tree = [child]
                with suppress(psutil.Error):
                    tree += child.children(recursive=True)
                lives -= not _resident(child)  # its last messages may still be on their way
            began, resident = monotonic(), sum(map(_resident, tree))
            self.samples.append(Sample(began, monotonic(), resident))
            yield resident


def _resident(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.Error:
        return 0


def _arrivals(inbox: SimpleQueue[tuple[str, Any]], until: float) -> Iterator[tuple[str, Any]]:
    with suppress(Empty):
        while (wait := until - monotonic()) > 0:
            yield inbox.get(timeout=wait)


@contextmanager
def _guarded_child(output: IO[bytes]) -> Iterator[subprocess.Popen[bytes]]:
    """A child whose process tree is dead once the block is left, or this process is."""

    def start(script: str, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-P", str(_HERE / script), *arguments]
        return subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True, **options)

    scratch = tempfile.mkdtemp(prefix="fimbench-")
    # An idle BLAS thread pool spins for a while after numpy is imported.
    environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ, "TMPDIR": scratch}
    child = start("child.py", stdout=subprocess.PIPE, stderr=output, env=environment)
    try:
        with start("guard.py", str(child.pid), scratch):
            yield child
    finally:
        child.kill()
        child.wait()


def _converse(child: Any, call: Any, inbox: SimpleQueue[tuple[str, Any]]) -> None:
    try:
        with suppress(OSError, EOFError, pickle.UnpicklingError), child.stdout:
            with child.stdin:
                pickle.dump(sys.path, child.stdin)
                pickle.dump(call, child.stdin, protocol=5)
            while True:
                inbox.put(pickle.load(child.stdout))
    finally:
        inbox.put(("ended", None))


def _obituary(code: int, output: IO[bytes]) -> str:
    output.seek(max(output.seek(0, os.SEEK_END) - 300, 0))
    last_words = output.read().decode(errors="replace").strip().splitlines()[-1:]
    cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
    return ": ".join([str(cause), *last_words])
