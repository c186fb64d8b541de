"""Reads a table's columns as people and programs fill them in."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fimbench.arrays import Floats
from fimbench.io.labels import number
from fimbench.surveys.cells import Cells, of_numbers
from fimbench.surveys.multiselect import join_checklists, split_lists
from fimbench.surveys.tables import BLANKS, Table, is_blank

FEW, LONG = 50, 5000  # distinct values and rows, up to which parsing one by one is quick
_UNITS = str.maketrans("", "", "$€£% ")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_CODE = re.compile(r"0\d\d+")  # such as a postcode


def read_cells(table: Table, skip: dict[str, Cells]) -> list[Cells]:
    """Every column, with a multi-select question as one `Cells` for each option.

    `skip` holds the columns that have been read already.
    """
    read = ([skip[name]] if name in skip else _read(table, name) for name in table.columns)
    return join_checklists([cells for column in read for cells in column])


def _read(table: Table, name: str) -> list[Cells]:
    column = table.columns[name]
    if column.dtype.kind in "iuf":
        return [of_numbers(name, column.to_numpy(float, na_value=np.nan))]
    if (measured := _measurements(column)) is not None:
        return [of_numbers(name, measured)]
    codes, texts = table.texts(name)
    numbers = _numbers(texts)
    worded = _without_blanks({at: texts[at] for at in np.flatnonzero(np.isnan(numbers)).tolist()})
    if options := list(split_lists(name, codes, texts, list(worded.values()))):
        return options
    recode = np.full(len(texts) + 1, -1)
    numeric = np.flatnonzero(~np.isnan(numbers))
    recode[numeric], distinct = pd.factorize(numbers[numeric])
    # "yes" and "Yes" are one answer, in the spelling that more rows have.
    counts = np.bincount(codes + 1, minlength=len(texts) + 1)[1:].tolist()
    spellings: dict[str, str] = {}
    for at in sorted(worded, key=lambda at: (texts[at].casefold(), -counts[at], texts[at])):
        spellings.setdefault(texts[at].casefold(), texts[at])
        recode[at] = len(distinct) + len(spellings) - 1
    return [Cells(name, name, recode[codes], distinct, list(spellings.values()))]


def _measurements(column: "pd.Series") -> Floats | None:
    """A long column of plain, mostly distinct numbers, read at once; None for any other."""
    if len(column) < LONG:
        return None
    with suppress(pa.ArrowException, TypeError):
        first = set(map(str, column.iloc[: 4 * FEW].dropna().tolist()))
        if len(first) > FEW and not any(map(_CODE.fullmatch, first)):
            cells = pa.array(column, pa.string(), from_pandas=True)
            is_filler = pc.is_in(pc.utf8_lower(cells), pa.array(BLANKS))
            return np.asarray(pc.if_else(is_filler, None, cells).cast(pa.float64()))
    return None


def _numbers(texts: list[str]) -> Floats:
    """The number in each text, or NaN."""
    if any(map(_CODE.fullmatch, texts[:FEW])):
        return np.full(len(texts), np.nan)
    bare = [
        text.translate(_UNITS) if text[:1] in "$€£" or text[-1] in "€%" else text for text in texts
    ]
    commas = [text for text in bare if "," in text and not re.search("[^-.,0-9]", text)]
    if commas and all(map(_THOUSANDS.fullmatch, commas)):
        bare = [text.replace(",", "") for text in bare]
    return np.array(list(map(number, bare)), float)


def _without_blanks(worded: dict[int, str]) -> dict[int, str]:
    """NA is missing, but not among codes such as EU and SA; nor is "-" where there is a "+"."""
    given = [text for text in worded.values() if not is_blank(text)]
    are_codes = len(given) > 1 and all(len(t) == 2 and t.isupper() and t != "NO" for t in given)
    meant = {"NA" if are_codes else None, "-" if "+" in given else None}
    return {at: text for at, text in worded.items() if text in meant or not is_blank(text)}
