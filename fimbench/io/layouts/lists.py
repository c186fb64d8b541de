"""A column whose cells hold several items: lists, or text such as "milk; bread"."""

import csv
import re
from collections import Counter
from dataclasses import replace
from itertools import chain

import numpy as np

from fimbench.errors import FimbenchError
from fimbench.io.assembling import from_pairs
from fimbench.io.hints import spelled
from fimbench.io.labels import encode, number
from fimbench.io.tables import Column
from fimbench.itemsets import Itemsets, offsets_of
from fimbench.transactions import Transactions

SEPARATORS = "|;,\n"  # the rarer inside a label, the earlier
SAMPLE = 1000
_BRACKETED = re.compile(r"(?:frozenset\()?[\[{(](.*?)[\]})]\)?", re.S)
_PYTHON_ITEM = re.compile(r"""'((?:\\.|[^'\\])*+)'|"((?:\\.|[^"\\])*+)"|([^,\s]+)""")


def list_separator(column: Column) -> str | None:
    """What parts the items in a column of text, if its cells are lists: their pieces recur."""
    texts = [value for value in column.values[:SAMPLE] if isinstance(value, str)]
    if texts and all(map(_BRACKETED.fullmatch, texts)):
        return ","
    texts = [text for text in texts if number(text) is None or text.count(",") == 1]
    having = {mark: sum(mark in text for text in texts) for mark in SEPARATORS}
    mark = max(SEPARATORS, key=having.__getitem__)
    if having[mark] < max(len(texts) / 4, 1):
        return None
    pieces = Counter(chain.from_iterable(_pieces(text, mark) for text in texts))
    return mark if len(texts) < 3 or pieces.total() >= 1.25 * len(pieces) else None


def sure_separator(column: Column) -> str | None:
    """The same, if what ends one cell also starts another: so in lists, but not in "Shirt, XL"."""
    if not (separator := list_separator(column)):
        return None
    lists = [pieces for x in column.values[:SAMPLE] if (pieces := _pieces(str(x), separator))]
    later = {piece for pieces in lists for piece in pieces[1:]}
    is_shared = 2 * len(later.intersection(pieces[0] for pieces in lists)) >= len(later)
    return separator if is_shared and None in map(number, column.values) else None


def _pieces(text: str, separator: str) -> list[str]:
    if bracketed := _BRACKETED.fullmatch(text):
        inside = bracketed[1].strip("{}")
        if inside.startswith("'") or text.startswith('["'):  # as Python or JSON print a list
            found = map("".join, _PYTHON_ITEM.findall(inside))
            return [re.sub(r"\\(['\"\\])", r"\1", piece) for piece in found]
        text = inside
    if '"' in text and separator != "\n":
        try:
            pieces = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise FimbenchError(f"Cannot split the cell {text!r:.60}: {error}.") from None
    else:
        pieces = text.split(separator)
    return [piece for piece in map(str.strip, pieces) if piece]


def exploded(column: Column, item_sep: str | None) -> Column:
    """A cell for each item of each list. A column of single items stays as it is."""
    if column.is_nested or not item_sep:
        return column
    lists = [_pieces(str(value), item_sep) for value in column.values]
    pieces, labels = encode(chain.from_iterable(lists))
    rows, codes = column.cells()
    offsets = offsets_of(np.fromiter(map(len, lists), np.int64, len(lists)))
    items = Itemsets(offsets, pieces, labels).take(codes.astype(np.int64))
    owners = np.repeat(rows, items.lengths)
    return replace(
        column, codes=items.ids, values=labels, rows=owners, is_text=True, is_nested=True
    )


def read_lists(column: Column, size: int, item_sep: str | None) -> Transactions:
    items = exploded(column, item_sep)
    return from_pairs(
        size, *items.cells(), items.labels(), f"lists ({spelled(item=str(column.name))})"
    )
