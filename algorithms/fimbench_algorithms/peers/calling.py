"""What the peers' plugins share."""

import gc
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import fimbench
from fimbench.arrays import Ints

Timer = AbstractContextManager[Any]


def imported(module: str, package: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise fimbench.Unavailable(
            f"{package} is needed ({error}): pip install {package}"
        ) from None


@contextmanager
def measured(timed: Timer) -> Iterator[None]:
    """Times a peer's own call with the garbage collector off, which slows some several times."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        with timed:
            yield
    finally:
        if collecting:
            gc.enable()


def id_rows(data: fimbench.Transactions) -> list[tuple[int, ...]]:
    return list(fimbench.Itemsets(data.offsets, data.ids, range(len(data.items))))


def sparse_matrix(data: fimbench.Transactions) -> Any:
    from scipy.sparse import csr_matrix

    cells = np.ones(len(data.ids), np.bool_), data.ids.copy(), data.offsets.copy()
    return csr_matrix(cells, shape=(len(data), len(data.items)))


def fraction(min_count: int, rows: int) -> float:
    """A share half a row below the count: at the count itself, rounding would lose ties."""
    return (min_count - 0.5) / rows


def counts_of(supports: ArrayLike, rows: int) -> Ints:
    return np.rint(np.asarray(supports, np.float64) * rows).astype(np.int64)
