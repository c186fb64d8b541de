"""The machine that a trial ran on."""

import platform
import re
from dataclasses import asdict, dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path

import psutil

from fimbench.harness.trials import digest_of
from fimbench.query import usable_cores

PACKAGES = ("fimbench-mining", "numba", "numpy", "pandas", "pyarrow")
_CPUINFO = Path("/proc/cpuinfo")


@dataclass(frozen=True)
class Machine:
    host: str
    processor: str
    cores: int
    memory_gb: int
    system: str
    versions: dict[str, str]

    @property
    def id(self) -> str:
        return digest_of(asdict(self))[:8]

    def describe(self) -> str:
        """The kind of machine, without its name: reports are made to be shared."""
        hardware = f"{self.cores} cores of {self.processor}, {self.memory_gb} GB"
        return f"{hardware}, {self.system}, Python {self.versions['python']}"


@cache
def this_machine() -> Machine:
    named = _CPUINFO.exists() and re.search(r"model name\s*: (.*)", _CPUINFO.read_text())
    return Machine(
        platform.node(),
        named[1] if named else platform.processor() or platform.machine(),
        usable_cores(),
        round(psutil.virtual_memory().total / 2**30),
        platform.system(),
        {"python": platform.python_version()} | {name: version(name) for name in PACKAGES},
    )
