"""Parquet, in which a set is a list of labels."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fimbench.itemsets import Itemsets
from fimbench.result import Column, Result

ROWS_A_GROUP = 1 << 17


@contextmanager
def open_parquet(path: Path, like: Result) -> Iterator[Callable[[Result], None]]:
    labels = {
        name: column.to_arrow().values.dictionary
        for name, column in like.columns().items()
        if isinstance(column, Itemsets)
    }
    waiting: list[pa.Table] = []

    def table(part: Result) -> pa.Table:
        return pa.table({name: _array(c, labels.get(name)) for name, c in part.columns().items()})

    def flush() -> None:
        if waiting:
            file.write_table(pa.concat_tables(waiting))
            waiting.clear()

    def add(batch: Result) -> None:
        for start in range(0, len(batch), ROWS_A_GROUP):
            waiting.append(table(batch[start : start + ROWS_A_GROUP]))
            if sum(map(len, waiting)) >= ROWS_A_GROUP:
                flush()

    # The least and greatest label would help no query.
    values = [name for name in like.columns() if name not in labels]
    with pq.ParquetWriter(path, table(like[:0]).schema, write_statistics=values) as file:
        yield add
        flush()


def _array(column: Column, labels: pa.Array) -> pa.Array:
    if isinstance(column, Itemsets):
        ids = column.sorted().ids
        return pa.ListArray.from_arrays(column.offsets.astype(np.int32), labels.take(ids))
    if column.dtype.kind in "OUT":
        return pa.array([x if x is None else str(x) for x in column.tolist()], pa.string())
    return pa.array(column)
