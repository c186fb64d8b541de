"""Finds a grid's header, and sets aside the lines that are not data."""

from collections import Counter

import numpy as np

from fimbench.arrays import Bools
from fimbench.errors import FimbenchError, NoRows
from fimbench.io.grids import Grid
from fimbench.io.hints import Hints, ambiguous
from fimbench.io.labels import amount, number, plain
from fimbench.io.names import has_role
from fimbench.io.samples import (
    DEEPEST,
    SAMPLE_ROWS,
    Row,
    Sample,
    are_values,
    footer_of,
    is_value,
    reach_of,
)
from fimbench.phrases import counted, listed

ODD = {1: 0.02, 2: 0.05, 3: 0.2}  # by its words, how unlikely a lone first cell must be to ask
FEW = 4  # rows that show no habit yet


def split_header(grid: Grid, hints: Hints) -> tuple[Row | None, Grid]:
    """The names of the columns, if they are there, and the rows of data."""
    if grid.is_fimi and hints.header is None:
        return None, _kept(grid, grid.lengths > 0, 0)
    empty = grid.filled() == 0
    kept = ~empty
    places = np.flatnonzero(kept)
    if not len(places):
        raise NoRows
    sample = Sample(grid, places[:SAMPLE_ROWS].tolist())
    at, start = _locate(sample, hints)
    header = None if at is None else _names(sample, at)
    if header and len(sample.rows) >= start + FEW and _is_units(sample, start):
        start += 1
    skipped = [next(filter(None, sample.rows[k])) for k in range(start) if k != at]
    if header and len(header) == 1:  # in a single column, an empty line is a blank cell
        kept[: places[-1]] = True
    if len(places) > start + 1 and (footer := footer_of(grid, int(places[-1]))):
        kept[places[-1]] = False
        skipped.append(footer)
    if skipped:
        grid = grid.noting(f"{counted(len(skipped), 'line')} left out: {listed(skipped)}")
    first = sample.places[start - 1] + 1 if start else 0
    if header and at is not None:
        _check_widths(grid, len(header), first)
        if len(copies := _copies(grid, sample.places[at])):
            kept[copies] = False
            grid = grid.noting(f"{counted(len(copies), 'repeated header')} left out")
    return header, _kept(grid, kept, first, empty)


def _kept(grid: Grid, kept: Bools, first: int, empty: Bools | None = None) -> Grid:
    if kept[first:].all():
        return grid.below(first) if first else grid
    chosen = first + np.flatnonzero(kept[first:])
    gaps = ~kept if empty is None else empty & ~kept
    if len(chosen) and (inner := int(gaps[chosen[0] : chosen[-1]].sum())):
        grid = grid.noting(f"{counted(inner, 'empty line')} left out")
    return grid.take(chosen)


def _locate(sample: Sample, hints: Hints) -> tuple[int | None, int]:
    """Which of the sample's rows is the header, and at which the data starts."""
    if hints.header is False:
        return None, 0
    if hints.header is not None and hints.header is not True:
        if hints.header - 1 not in sample.places:
            raise FimbenchError(f"header={hints.header}, but there is no header on that line.")
        return (at := sample.places.index(hints.header - 1)), at + 1
    wanted = {plain(name) for name in hints.columns if not str(name).isdecimal()}
    for at, row in enumerate(sample.rows[:DEEPEST] if wanted else ()):
        if wanted.intersection(map(plain, row)) and (sample.spans(at) or _lacks_corner(sample, at)):
            return at, at + 1
    at = _likeliest(sample)
    fits = sample.spans(at) or _lacks_corner(sample, at)
    if fits and (hints.header or _is_header(sample, at, hints)):
        return at, at + 1
    return None, max(_preamble(sample, hints), bool(hints.header))


def _likeliest(sample: Sample) -> int:
    """Of the fresh rows at the top, a wide one: titles and group names leave gaps."""
    rows = sample.rows
    widths = {at: len(set(rows[at]) - {""}) + (rows[at][0] == "") for at in sample.top}
    wide = [at for at, width in widths.items() if width >= 0.8 * max(widths.values())]
    most = max(widths.values(), default=0)
    full = [at for at in sample.top if sum(map(bool, rows[at])) >= 0.8 * most]
    named = [at for at in sorted({*wide, *full}) if any(map(has_role, rows[at]))]
    # Above a narrow table, details such as "Exported by, Ann" are as wide as the header.
    texts = [at for at in wide if most <= 2 and not any(map(is_value, rows[at]))]
    after_gap = [at for at in texts if at and sample.is_before_gap(at - 1)]
    return next(iter(named + after_gap + wide), 0)


def _is_header(sample: Sample, at: int, hints: Hints) -> bool:
    row, columns = sample.rows[at], sample.columns_below(at)
    cells, is_fresh = list(filter(None, row)), at in sample.top
    widths = Counter(map(len, sample.rows[at + 1 :]))
    is_even = max(widths.values(), default=0) >= 0.95 * widths.total()
    roles = sum(map(has_role, cells))
    if (is_fresh and roles >= 2 - is_even) or (is_fresh and sample.is_text_above_numbers(at)):
        return True
    is_counting = cells == list(map(str, range(len(cells))))  # as pandas names columns
    if (
        is_counting
        and len(cells) > 1
        and not are_values(columns[-1] if columns else [])
        and is_even
    ):
        return True
    flags = {amount(cell) for cell in set().union(*columns[len(columns) > 1 :])}
    if is_even and flags and flags <= {0, 1} and len(set(cells)) == len(cells) and len(columns) > 1:
        return is_fresh or any(amount(cell) not in (0, 1) for cell in cells[1:])
    numbers = sum(number(cell) is not None for cell in cells)
    if not columns or (len(row) == 1 and not hints.layout):  # one cell is judged as a title is
        return False
    if not is_fresh or not is_even or sample.rows.count(row) > 1 or 0 < numbers < len(cells):
        return False
    if hints.layout in ("onehot", "grades", "answers"):
        return True
    vocabularies = [set(column) for column in columns]
    is_apart = sum(map(len, vocabularies)) == len(set().union(*vocabularies))
    if not is_apart and any(sample.counts[cell] > 1 for cell in cells) and not numbers:
        return False
    if sample.chance_of_data(at) < (0.3 if is_apart and not numbers else 0.02):
        return True
    if numbers or hints.layout == "baskets" or hints.item_sep:
        return False
    raise _header_or_data(sample, at)


def _header_or_data(sample: Sample, at: int) -> FimbenchError:
    line = f"Line {sample.places[at] + 1} ({listed(list(filter(None, sample.rows[at])))})"
    return ambiguous(f"{line} could be a heading or data.", ["header=True", "header=False"])


def _preamble(sample: Sample, hints: Hints) -> int:
    """How many rows above baskets are titles, comments or a heading."""
    start = 0
    for at in sample.top:
        cells = list(filter(None, sample.rows[at]))
        if at + 1 == len(sample.rows) or any(sample.counts[cell] > 1 for cell in cells):
            break
        below = [cell for row in sample.rows[at + 1 : at + DEEPEST] for cell in row if cell]
        if (
            (sample.is_before_gap(at) and len(cells) <= 2 and not are_values(cells))
            or all(map(has_role, cells))
            or cells[0].startswith(("# ", "```"))
            or (are_values(below) and len(below) > FEW and not any(map(is_value, cells)))
        ):
            start = at + 1
    if not start and hints.header is None and _may_be_title(sample):
        raise _header_or_data(sample, 0)
    return start


def _may_be_title(sample: Sample) -> bool:
    """Whether the first row is a lone cell that would make an unusual basket."""
    first, *rest = sample.rows
    cells = list(filter(None, first))
    if len(cells) != 1 or 0 not in sample.top or max(map(reach_of, sample.rows)) < 2:
        return False
    words = len(cells[0].split())
    if words < 2 and (not words or is_value(cells[0])):
        return False
    is_padded = "" in first and not any("" in row for row in rest)
    return is_padded or sample.chance_of_data(0) < ODD[min(words, 3)]


def _lacks_corner(sample: Sample, at: int) -> bool:
    """R writes no name above the rows' names."""
    body = sample.rows[at + 1 :]
    is_longer = all(len(row) == reach_of(row) == len(sample.rows[at]) + 1 for row in body)
    return is_longer and len(sample.rows[at]) > 1 < len(body) == len({row[0] for row in body})


def _names(sample: Sample, at: int) -> Row:
    return [""] * _lacks_corner(sample, at) + [cell.replace("\n", " ") for cell in sample.rows[at]]


def _is_units(sample: Sample, at: int) -> bool:
    if not "".join(sample.rows[at]).strip("-") and sample.counts["-"] <= len(sample.rows[at]):
        return True
    is_new = all(
        sample.counts[cell] == sample.rows[at].count(cell) for cell in sample.rows[at] if cell
    )
    return is_new and not any(map(is_value, sample.rows[at])) and sample.is_text_above_numbers(at)


def _copies(grid: Grid, header: int) -> list[int]:
    """Where the header comes again, as in files that were joined."""
    code = next(code for code in grid.ids[grid.offsets[header] :] if code >= 0)
    alike = np.searchsorted(grid.offsets, np.flatnonzero(grid.ids == code), "right") - 1
    return [at for at in alike[alike > header].tolist() if grid.row(at) == grid.row(header)]


def _check_widths(grid: Grid, width: int, first: int) -> None:
    long = first + np.flatnonzero(grid.lengths[first:] > width)
    spilling = Grid(
        np.ravel([grid.offsets[long] + width, grid.offsets[long + 1]], "F"), grid.ids, grid.items
    )
    if len(long) and len(spilt := np.flatnonzero(spilling.filled()[::2])):
        raise FimbenchError(
            f"Line {long[spilt[0]] + 1:,} has more cells than the header's {width}. Put quotes "
            "around a cell that holds the separator, or add header=False if the rows are baskets."
        )
