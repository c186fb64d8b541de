"""Where every reader ends: codes and their labels become `Transactions`."""

from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np

from fimbench import ragged
from fimbench.arrays import Array, Ids, Ints
from fimbench.errors import FimbenchError
from fimbench.io.kernels.objects import integer_keys, text_keys
from fimbench.io.kernels.rows import scatter, tidy
from fimbench.io.labels import in_order
from fimbench.itemsets import offsets_of
from fimbench.transactions import Grades, Transactions

ROWS_A_STEP = 1 << 20  # Ctrl-C is noticed between steps
_UNGRADED = np.empty(0, np.int32)


def from_codes(
    offsets: Ints, codes: Ids, labels: Sequence[Any], layout: str, grades: Grades | None = None
) -> Transactions:
    """Row `i` holds `labels[code]` for each of `codes[offsets[i]:offsets[i + 1]]`.

    Negative codes and labels that are None are left out; equal labels are one item. The arrays
    are overwritten and kept.
    """
    items, id_of = _ranked(labels)
    scratch, end = np.zeros(2 * len(items) + 2, np.int32), 0
    levels = _UNGRADED if grades is None else grades.codes
    for start in range(0, len(offsets) - 1, ROWS_A_STEP):
        end = tidy(offsets[start : start + ROWS_A_STEP + 1], codes, levels, id_of, scratch, end)
    offsets[-1] = end
    ids = codes[:end].copy() if 2 * end < len(codes) else codes[:end]
    grades = grades and grades._replace(codes=levels[:end])
    return Transactions(offsets, ids, items, grades=grades, layout=layout)


def _ranked(labels: Sequence[Any]) -> tuple[list[Any], Ids]:
    """The distinct labels in order, and the place of each label among them."""
    nearly_sorted = list(labels)
    if (keys := _sort_keys(nearly_sorted)) is not None:
        order, id_of = keys.argsort(), np.empty(len(labels), np.int32)
        nearly_sorted, keys = np.fromiter(labels, object, len(labels))[order].tolist(), keys[order]
        if not np.count_nonzero(keys[1:] == keys[:-1]):
            id_of[order] = np.arange(len(labels), dtype=np.int32)
            return nearly_sorted, id_of
    distinct = dict.fromkeys(nearly_sorted)
    distinct.pop(None, None)
    items = in_order(distinct)
    index = dict(zip([None, *items], count(-1)))
    return items, np.fromiter(map(index.__getitem__, labels), np.int32, len(labels))


def _sort_keys(labels: list[Any]) -> Array | None:
    """Numbers that order the labels wherever two differ, and that sort many times quicker."""
    kinds, keys = set(map(type, labels)), np.empty(len(labels), np.int64)
    if kinds == {int} and integer_keys(id(labels), keys):
        return keys
    if kinds == {str} and text_keys(id(labels), keys):
        return keys.view(">u8").astype(np.uint64)
    return None


def from_pairs(
    size: int,
    rows: Array,
    codes: Array,
    labels: Sequence[Any],
    layout: str,
    grades: Grades | None = None,
) -> Transactions:
    """`size` rows, of which `rows[k]` holds `labels[codes[k]]`, in any order."""
    rows, lengths = np.require(rows, np.int32, ["C", "W"]), np.zeros(size, np.int64)
    ragged.count_items(rows, lengths)
    offsets = offsets_of(lengths)

    def by_row(values: Array) -> Ids:
        out = np.empty(len(values), np.int32)
        scatter(rows, np.require(values, np.int32, ["C", "W"]), offsets[:-1].copy(), out)
        return out

    grades = grades and grades._replace(codes=by_row(grades.codes))
    return from_codes(offsets, by_row(codes), labels, layout, grades)


def concatenate(parts: list[Transactions]) -> Transactions:
    """The rows of all the parts, one after another."""
    if len(parts) == 1:
        return parts[0]
    labels = [label for part in parts for label in part.items]
    codes = stacked([part.ids for part in parts], [len(part.items) for part in parts])
    grades = None
    if any(part.grades for part in parts):
        each = [p.grades or Grades(np.zeros(len(p.ids), np.int32), np.ones((1, 3))) for p in parts]
        levels = stacked([g.codes for g in each], [len(g.triangles) for g in each])
        grades = Grades(levels, np.concatenate([g.triangles for g in each]))
    offsets = offsets_of(np.concatenate([part.lengths for part in parts]))
    whole = from_codes(offsets, codes, labels, parts[0].layout, grades)
    if any(part.row_weights is not None for part in parts):
        whole.row_weights = np.concatenate(
            [np.ones(len(p), np.int64) if p.row_weights is None else p.row_weights for p in parts]
        )
    if any(part.item_weights is not None for part in parts):
        raise FimbenchError("Give weights= for the whole, and not for each chunk.")
    whole.notes = tuple(dict.fromkeys(note for part in parts for note in part.notes))
    whole.files = tuple(file for part in parts for file in part.files)
    return whole


def stacked(codes: Sequence[Array], sizes: Sequence[int]) -> Ids:
    """Codes into several vocabularies of these sizes, as codes into all of them in a row."""
    whole = np.concatenate([np.empty(0, np.int32), *codes], dtype=np.int32, casting="same_kind")
    start = first = 0
    for part, size in zip(codes, sizes, strict=True):
        whole[start : start + len(part)] += first
        start, first = start + len(part), first + size
    return whole
