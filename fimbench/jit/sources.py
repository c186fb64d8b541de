"""A fingerprint of the code that a module runs."""

import hashlib
import re
import sys
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

_IMPORT = re.compile(r"^(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)


@cache
def source_digest(module: str) -> str:
    """A hash of a loaded module and of all that it imports from its package and from fimbench."""
    packages = {module.partition(".")[0], "fimbench", "fimbench_algorithms"}
    reached, waiting = {module}, [module]
    while waiting:
        for name in _imports(waiting.pop()) - reached:
            if name.partition(".")[0] in packages and name in sys.modules:
                reached.add(name)
                waiting.append(name)
    return hashlib.sha256("".join(map(_source, sorted(reached))).encode()).hexdigest()[:16]


@cache
def _source(module: str) -> str:
    file = getattr(sys.modules.get(module), "__file__", None) or ""
    return Path(file).read_text(encoding="utf-8") if file.endswith(".py") else ""


def _imports(module: str) -> set[str]:
    """Every dotted name that the module's top-level imports could mean."""
    found = set()
    for origin, names, plain in _IMPORT.findall(_source(module)):
        parent = resolve_name(origin or plain, sys.modules[module].__package__)
        found |= {parent, *(f"{parent}.{name}" for name in re.findall(r"\w+", names))}
    return found
