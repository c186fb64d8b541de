"""The sets of the FIMI repository and their parts, checked by content."""

import hashlib
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from fimbench.datasets import files
from fimbench.datasets.entries import FIMI, FIMI_ADDRESS, REBUILT, REBUILT_DIGEST, part_of
from fimbench.errors import FimbenchError
from fimbench.io.reading import read
from fimbench.transactions import Transactions

STAR_SHARE = 0.8  # pumsb_star is pumsb less the items that are this common


def load(name: str) -> Transactions:
    if not (part := part_of(name)):
        return files.obtain(f"{FIMI_ADDRESS}/{name}.dat", partial(_checked, name))
    for source in part.sources:
        if path := files.find(f"{source}.dat"):
            data = _checked(source, path)
            break
    else:
        source, data = part.whole, load(part.whole)
    data = data.take(np.arange(part.rows))
    if name == REBUILT != source:
        data = data.without(np.flatnonzero(data.item_counts() >= STAR_SHARE * part.rows).tolist())
    return compacted(data)


def compacted(data: Transactions) -> Transactions:
    """The same rows, with only the items that they hold."""
    held = data.item_counts() > 0
    if held.all():
        return data
    renumbered = (np.cumsum(held) - 1).astype(np.int32)
    items = [data.items[at] for at in np.flatnonzero(held).tolist()]
    return replace(data, ids=renumbered[data.ids], items=items)


def digest(data: Transactions, rows: int) -> str:
    """A hash of the first rows, whose labels are numbers, however their file was spaced."""
    offsets = data.offsets[: rows + 1]
    labels = np.array(data.items, "<i4")[data.ids[: offsets[-1]]]
    return hashlib.sha256(offsets.astype("<i8").tobytes() + labels.tobytes()).hexdigest()[:16]


def _checked(name: str, path: Path) -> Transactions:
    part = part_of(name)
    whole = FIMI[part.whole if part else name]
    rows = (part or whole).rows
    digests = {rows: REBUILT_DIGEST} if name == REBUILT else whole.digests
    data = read(path)
    if len(data) != rows:
        problem = f"it has {len(data):,} rows and not {rows:,}"
    elif not all(type(item) is int and 0 <= item < 2**31 for item in data.items):
        problem = "its items are not all small numbers"
    elif any(digest(data, first) != known for first, known in digests.items() if first <= rows):
        problem = "its rows differ"
    else:
        return data
    raise FimbenchError(f"{path} is not the data set {name}: {problem}. Replace it or remove it.")
