"""Diagnoses in the US National Hospital Discharge Survey of 2010, as three-digit ICD-9 codes."""

from importlib.resources import files as package_files
from pathlib import Path

import numpy as np

from fimbench.datasets import files
from fimbench.datasets.entries import DISCHARGES_ADDRESS
from fimbench.datasets.fimi import compacted, digest
from fimbench.errors import FimbenchError
from fimbench.itemsets import offsets_of
from fimbench.transactions import Transactions

DIAGNOSES = slice(27, 102)  # of a record: fifteen codes of five characters
CODES = 1000
DIGEST = "299481262d49b778"


def load() -> Transactions:
    """A row for each stay that has a diagnosis other than a V or an E code."""
    data = files.obtain(DISCHARGES_ADDRESS, _checked)
    lines = (package_files(__package__) / "icd9.tsv").read_text(encoding="utf-8").splitlines()
    names = dict(line.split("\t") for line in lines if not line.startswith("#"))
    data.items = [f"{code:03} {names.get(f'{code:03}', '')}".strip() for code in data.items]
    return data


def spaced(rows: int) -> Transactions:
    """So many evenly spaced rows."""
    data = load()
    return compacted(data.take(np.arange(rows) * len(data) // rows))


def _checked(path: Path) -> Transactions:
    with np.lib.npyio.DataSource(None).open(str(path), "rb") as file:  # unpacks by the ending
        text = np.array([record[DIAGNOSES] for record in file], "S75")
    digits = text.view(np.uint8).reshape(-1, 15, 5)[:, :, :3] - np.uint8(ord("0"))
    codes = np.sort(np.where((digits <= 9).all(axis=2), digits @ [100, 10, 1], CODES))
    kept = np.diff(codes, append=CODES) > 0  # the last of equal codes, and no blank
    lengths = kept.sum(axis=1)
    offsets, ids = offsets_of(lengths[lengths > 0]), codes[kept].astype(np.int32)
    data = compacted(Transactions(offsets, ids, range(CODES), layout="diagnoses", files=(path,)))
    if digest(data, len(data)) != DIGEST:
        raise FimbenchError(f"{path} is not the survey's file of 2010. Replace it or remove it.")
    return data
