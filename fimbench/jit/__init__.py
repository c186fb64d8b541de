"""How fimbench compiles: three decorators over numba, and a cache that is never stale.

Compiled code releases the GIL. It keeps no reference counts, which would cost more than the work
of a small helper, so it cannot allocate: Python makes the arrays and passes them in. It must not
recurse, which numba's cache does not survive. Long work is done in steps that return to Python,
which is where Ctrl-C, progress and growing a buffer are handled.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
import platformdirs
from numba.types import unliteral

from fimbench.jit.sources import source_digest

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_CACHE = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("fimbench"))


def kernel(function: Function) -> Function:
    """Compiles a function that Python calls, and keeps the machine code on disk."""
    # numba notices an edit to the kernel's own file only; the folder's name covers its imports too.
    mode = "-checked" if numba.config.BOUNDSCHECK else ""
    folder = _CACHE / "kernels" / (source_digest(function.__module__) + mode)
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        return numba.njit(function, cache=_is_writable(folder), **_OPTIONS)
    finally:
        numba.config.CACHE_DIR = users_folder


def routine(function: Function) -> Function:
    """Compiles a function that only compiled code calls."""
    return _helper(function, forceinline=False)


def inline(function: Function) -> Function:
    """Compiles a small function into each of its compiled callers."""
    return _helper(function, forceinline=True)


def _helper(function: Function, forceinline: bool) -> Function:
    compiled = numba.njit(function, no_cpython_wrapper=True, forceinline=forceinline, **_OPTIONS)
    # numba would compile one more copy for each constant argument; LLVM folds constants anyway.
    template = compiled.get_call_template
    compiled.get_call_template = lambda args, kws: template([*map(unliteral, args)], kws)
    return compiled


def _is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK)
