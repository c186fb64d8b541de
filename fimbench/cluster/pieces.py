"""Cuts a file into pieces that workers read apart: Parquet by row groups, and text by lines."""

import io
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO, cast

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fimbench.cluster.layouts import Content, take_rows
from fimbench.errors import FimbenchError, NoRows
from fimbench.io import files, sources
from fimbench.io.formats.arrow import from_arrow
from fimbench.io.grids import Grid
from fimbench.io.hints import Hints
from fimbench.io.tables import Table

Piece = Callable[[Hints], Content]

TEXT_ENDINGS = ("", ".csv", ".tsv", ".txt", ".dat", ".fimi", ".num", ".log", ".basket")
HEAD = 1 << 17  # bytes from which a text file's separator and header are told
LONGEST_CELL = 1 << 20  # bytes; a quote that is open for longer is taken for a stray one
VALUE_BYTES = 8


def pieces_of(path: Path, size: int) -> list[Piece]:
    """Pieces of about `size` bytes. A packed file, or one of another format, is a single piece."""
    with files.explained(path), path.open("rb") as file:
        start = file.peek(4096)
        if start.startswith(b"PAR1"):
            return [partial(_read_row_groups, path, run) for run in _row_groups(path, size)]
        is_text = path.suffix.lower() in TEXT_ENDINGS and b"\0" not in start
        if not is_text or path.stat().st_size <= max(size, HEAD):
            return [partial(_read_whole, path)]
        cuts = [_cut(file, HEAD)]
        while file.peek(1):
            cuts.append(_cut(file, size))
    return [partial(_read_lines, path, cuts[0], *span) for span in pairwise([0, *cuts])]


def _read_whole(path: Path, hints: Hints) -> Content:
    return _parsed(files.open_parts([path]), hints)


def _parsed(parts: Iterable[files.Part], hints: Hints) -> Content:
    try:
        return cast(Content, sources.read_parts(parts, hints))
    except NoRows:  # cluster jobs leave empty parts
        return None


def _row_groups(path: Path, size: int) -> list[list[int]]:
    try:
        metadata = pq.read_metadata(path)
    except pa.ArrowException as error:
        raise FimbenchError(f"Cannot read {path} as Parquet: {error}") from None
    runs: dict[int, list[int]] = {}
    before = 0
    for at in range(metadata.num_row_groups):
        runs.setdefault(before // size, []).append(at)
        group = metadata.row_group(at)
        before += VALUE_BYTES * sum(group.column(k).num_values for k in range(group.num_columns))
    return list(runs.values())


def _read_row_groups(path: Path, groups: list[int], hints: Hints) -> Content:
    with files.explained(path), pq.ParquetFile(path) as file:
        return from_arrow(file.read_row_groups(groups, use_threads=False))


def _cut(file: BinaryIO, size: int) -> int:
    """Reads on to the first end of a line, `size` bytes or more away, that is not within quotes."""
    quotes = file.read(size).count(b'"') + file.readline().count(b'"')
    plain_end = file.tell()
    while quotes % 2:
        if not (line := file.readline()) or file.tell() > plain_end + LONGEST_CELL:
            return file.seek(plain_end)
        quotes += line.count(b'"')
    return file.tell()


def _read_lines(path: Path, head_size: int, start: int, stop: int, hints: Hints) -> Content:
    """The lines are read behind the file's head, so that they are split as that is."""
    with files.explained(path), path.open("rb") as file:
        head = file.read(head_size)
        file.seek(start)
        lines = file.read(stop - start)

    def parse(text: bytes) -> Content:
        name = f"{path} (counted without bytes {head_size:,} to {start:,})" if start else str(path)
        part = files.Part(name, path.suffix.lower(), io.BufferedReader(io.BytesIO(text)))
        return _parsed([part], hints)

    known = parse(head)
    if not start:
        return known
    content = parse(head + lines)
    if isinstance(content, Table) and isinstance(known, Table):
        return take_rows(content, np.arange(content.size) >= known.size)
    if isinstance(content, Grid) and isinstance(known, Grid):
        return content.below(len(known))
    raise FimbenchError(f"It is not clear whether {path} has a header: add header=True or False.")
