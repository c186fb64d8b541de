"""Eclat (Zaki, 2000) in plain Python. A set's rows are the bits of one int."""

from collections.abc import Iterator

import numpy as np

import fimbench

Found = Iterator[tuple[tuple[int, ...], int]]  # (item ids, count)
Column = tuple[int, int]  # (item id, the rows that hold it and the prefix)


@fimbench.algorithm(tasks=["frequent"])
def eclat(
    data: fimbench.Transactions,
    min_count: int,
    *,
    max_len: int | None = None,  # fimbench fills this in
    rarest_first: bool = True,  # an option of our own: algo.rarest_first=false
) -> Found:
    """Eclat: searches depth first, intersecting the items' sets of rows."""

    def grow(prefix: tuple[int, ...], columns: list[Column]) -> Found:
        columns = [(item, rows) for item, rows in columns if rows.bit_count() >= min_count]
        if rarest_first:
            columns.sort(key=lambda column: column[1].bit_count())
        for place, (item, rows) in enumerate(columns):
            itemset = (*prefix, item)
            yield itemset, rows.bit_count()
            if len(itemset) != max_len:
                later = columns[place + 1 :]
                yield from grow(itemset, [(other, rows & theirs) for other, theirs in later])

    return grow((), _columns(data, min_count))


def _columns(data: fimbench.Transactions, min_count: int) -> list[Column]:
    """Row r of the data holds the items `data.ids[data.offsets[r]:data.offsets[r + 1]]`."""
    row_of = np.repeat(np.arange(len(data)), data.lengths)
    columns = []
    for item in np.flatnonzero(data.item_counts() >= min_count).tolist():
        holds = np.zeros(len(data), np.bool_)
        holds[row_of[data.ids == item]] = True
        columns.append((item, int.from_bytes(np.packbits(holds).tobytes())))
    return columns
