"""Weka's ARFF, dense and sparse."""

import re
from collections.abc import Iterator
from itertools import chain

import numpy as np

from fimbench.errors import FimbenchError
from fimbench.io.files import Part, text_lines
from fimbench.io.grids import Grid, merge_equal
from fimbench.io.labels import encode
from fimbench.io.tables import Column, Table, distinct_names, from_grid

_QUOTED = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.I)
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[^,\s{{}}%]+|[{{}}]")
_NEEDS_CARE = re.compile(r"""['"%{\s]""")
_ABSENT = ("0", "?", "f", "false")

Lines = Iterator[tuple[int, str]]


def read_arff(part: Part) -> Table:
    lines = ((number, line) for number, line in text_lines(part) if not line.startswith("%"))
    names, defaults = _attributes(part, lines)
    first = next(lines, None)
    rows = chain([first] if first else [], lines)
    if first and first[1].startswith("{"):
        return _sparse(part, rows, names, defaults)
    codes, cells = encode(chain.from_iterable(_dense_row(part, *row, len(names)) for row in rows))
    offsets = np.arange(0, len(codes) + 1, len(names))
    return from_grid(Grid(offsets, codes, merge_equal(codes, list(map(_value, cells)))), names)


def _attributes(part: Part, lines: Lines) -> tuple[list[str], list[str]]:
    """Each attribute's name, and the value that a sparse row means by leaving it out."""
    names: list[str] = []
    defaults: list[str] = []
    for number, line in lines:
        if line.lower().startswith("@data") and names:
            return distinct_names(names), defaults
        if match := _ATTRIBUTE.match(line):
            kind = _tokens(match[2])
            names.append(_value(match[1]))
            defaults.append(kind[1] if kind[:1] == ["{"] and len(kind) > 2 else "0")
        elif not line.lower().startswith("@relation"):
            raise _bad(part, number, "should be an @attribute")
    raise FimbenchError(f"{part.name} has no @data line.")


def _tokens(line: str) -> list[str]:
    return [token for token in _TOKEN.findall(line) if not token.startswith("%")]


def _value(token: str) -> str:
    if len(token) > 1 and token[0] in "'\"" and token[-1] == token[0]:
        return re.sub(r"\\(.)", r"\1", token[1:-1]).strip()
    return "" if token == "?" else token


def _dense_row(part: Part, number: int, line: str, width: int) -> list[str]:
    cells = _tokens(line) if _NEEDS_CARE.search(line) else line.split(",")
    if len(cells) != width:
        raise _bad(part, number, f"has {len(cells)} values for {width} attributes")
    return cells


def _sparse(part: Part, rows: Lines, names: list[str], defaults: list[str]) -> Table:
    given: dict[str, dict[int, str]] = {str(place): {} for place in range(len(names))}
    size = 0
    for number, line in rows:
        tokens = _tokens(line)
        places, values = tokens[1:-1:2], tokens[2:-1:2]
        is_pairs = tokens[:1] + tokens[-1:] == ["{", "}"] and len(places) == len(values)
        if not is_pairs or not all(place in given for place in places):
            raise _bad(part, number, "should be {attribute value, ...}")
        for place, value in zip(places, values, strict=True):
            given[place][size] = value
        size += 1
    columns = []
    for name, default, cells in zip(names, defaults, given.values(), strict=True):
        if default.strip("'\"").lower() not in _ABSENT:  # an answer like any other
            cells = dict.fromkeys(range(size), default) | cells
        codes, tokens = encode(cells.values())
        values = merge_equal(codes, list(map(_value, tokens)))
        columns.append(Column(name, codes, values, np.fromiter(cells, np.int32), is_text=True))
    return Table(columns, size)


def _bad(part: Part, line: int, fault: str) -> FimbenchError:
    return FimbenchError(f"Line {line:,} of {part.name} {fault}.")
