"""Parquet files, and whatever speaks Arrow, as Polars does."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fimbench.errors import FimbenchError
from fimbench.io import limits
from fimbench.io.files import Part, seekable
from fimbench.io.rows import column_of, typed_column
from fimbench.io.tables import Column, Table, distinct_names


def read_parquet(part: Part) -> Table:
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(source := seekable(part.file))
        leaves = [column.path for column in file.schema]  # text is stored coded, and stays so
        file = pq.ParquetFile(source, metadata=file.metadata, read_dictionary=leaves)
        limits.check(part.name, file.metadata.num_rows, limits.MOST_ROWS, "rows")
        limits.check_memory(part.name, 16 * file.metadata.num_rows)
        # A column at a time, so that only its codes are kept.
        columns = [arrow_column(name, _cells(file, name)) for name in file.schema_arrow.names]
    except (pa.ArrowException, KeyError) as error:
        raise FimbenchError(f"Cannot read {part.name} as Parquet: {error}") from None
    return Table(columns, file.metadata.num_rows)


def _cells(file: Any, name: str) -> pa.ChunkedArray:
    """Group by group: Arrow cannot read lists of coded text from several at once."""
    groups = (file.read_row_group(at, [name]).column(name) for at in range(file.num_row_groups))
    chunks = [chunk for group in groups for chunk in group.chunks]
    return pa.chunked_array(chunks, None if chunks else pa.null())


def from_arrow(source: Any) -> Table:
    is_stream = hasattr(source, "__arrow_c_stream__")
    whole = pa.chunked_array(source) if is_stream else pa.chunked_array([pa.array(source)])
    if not pa.types.is_struct(whole.type):
        return Table([arrow_column("items", whole)], len(whole))
    names = distinct_names([field.name for field in whole.type])
    return Table(list(map(arrow_column, names, whole.flatten())), len(whole))


def arrow_column(name: Any, cells: pa.ChunkedArray) -> Column:
    kind, rows = cells.type, None
    if is_nested := pa.types.is_list(kind) or pa.types.is_large_list(kind):
        lengths = pc.list_value_length(cells).fill_null(0).to_numpy()
        rows, cells = (
            np.repeat(np.arange(len(cells), dtype=np.int32), lengths),
            pc.list_flatten(cells),
        )
    if pa.types.is_nested(cells.type) or pa.types.is_null(cells.type):
        return column_of(name, cells.to_pylist(), rows)
    coded = _coded(cells)
    codes = coded.indices.fill_null(-1).to_numpy(zero_copy_only=False, writable=True)
    column = typed_column(name, codes, coded.dictionary.to_pylist(), rows)
    column.is_nested = is_nested
    return column


def _coded(cells: pa.ChunkedArray) -> pa.DictionaryArray:
    if not pa.types.is_dictionary(cells.type):
        return cells.cast(_plain(cells.type)).dictionary_encode().combine_chunks()
    given = cells.cast(pa.dictionary(pa.int32(), _plain(cells.type.value_type))).combine_chunks()
    used = given.indices.dictionary_encode()  # some of the values may be in no cell
    return pa.DictionaryArray.from_arrays(used.indices, given.dictionary.take(used.dictionary))


def _plain(kind: pa.DataType) -> pa.DataType:
    """Few of Arrow's functions take the string views that Polars makes."""
    return pa.large_string() if pa.types.is_string_view(kind) else kind
