"""mlxtend's `association_rules`."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, count
from math import lcm

import numpy as np
import pandas as pd

from fimbench.arrays import Array, Floats, Ints
from fimbench.associations.family import MissingSubset
from fimbench.associations.generating import Splitter
from fimbench.associations.measures import measure
from fimbench.associations.request import Request, measure_name
from fimbench.associations.ruleset import Rules
from fimbench.errors import FimbenchError, unknown
from fimbench.itemsets import Itemsets, offsets_of
from fimbench.mlxtend.blanks import Blanks
from fimbench.mlxtend.frozensets import to_frozensets
from fimbench.mlxtend.onehot import read_cells
from fimbench.patterns import Patterns
from fimbench.streams import Stream
from fimbench.transactions import Transactions

METRICS = [
    "antecedent support",
    "consequent support",
    "support",
    "confidence",
    "lift",
    "representativity",
    "leverage",
    "conviction",
    "zhangs_metric",
    "jaccard",
    "certainty",
    "kulczynski",
]
MOST_ROWS_INFERRED = 10**7  # up to here, only one fraction is within ROUNDING of a support
ROUNDING = 1e-15
FINE_SCALE = 1 << 52  # stands for the number of rows when supports are no simple fractions


def association_rules(
    df: pd.DataFrame,
    num_itemsets: int | None = 1,
    df_orig: pd.DataFrame | None = None,
    null_values: bool = False,
    metric: str = "confidence",
    min_threshold: float = 0.8,
    support_only: bool = False,
    return_metrics: list[str] = METRICS,
) -> pd.DataFrame:
    """The rules of a frame of itemsets whose `metric` is at least `min_threshold`.

    num_itemsets: the number of rows in the data; it is inferred if it is not given.
    df_orig: the one-hot frame. `null_values` needs it, and so do itemsets from `fpmax`.
    support_only: compute only support, which needs no subsets; other metrics are NaN.
    """
    if null_values and (df_orig is None or num_itemsets == 1):
        raise TypeError("null_values=True needs both df_orig and num_itemsets.")
    metric = "support" if support_only else metric
    for name in {metric, *return_metrics} - set(METRICS):
        raise unknown("metric", name, METRICS)
    patterns, blanks = _patterns(df, num_itemsets, df_orig, null_values)
    if support_only and patterns.source is None:  # subsets are counted in no rows, and not shown
        patterns.source = Transactions(np.zeros(1, np.int64), patterns.ids[:0], patterns.items)
    shown = tuple(map(measure_name, return_metrics))

    def passing() -> Iterator[Rules]:
        # Every split is tried: supports from a frame need not fall as sets grow.
        for batch in Splitter(patterns, Request(measures=shown)).batches():
            yield batch[_metrics(batch, [metric], blanks)[metric] >= min_threshold]

    try:
        rules = Stream(passing, "Raise min_threshold or min_support, or set max_len.").collect()
    except MissingSubset:
        raise KeyError(
            "The itemsets lack some of their subsets, whose supports the rules need. "
            "Pass the one-hot frame as df_orig=, or use support_only=True."
        ) from None
    if support_only:
        metrics = {name: np.full(len(rules), np.nan) for name in return_metrics}
        metrics["support"] = rules.measure("support")
    else:
        metrics = _metrics(rules, return_metrics, blanks)
    sets, which = rules.family.distinct(np.concatenate([rules.lefts, rules.rights]))
    sides = zip(
        ["antecedents", "consequents"], np.split(to_frozensets(sets)[which], 2), strict=True
    )
    columns = {name: pd.Series(side, dtype=object, copy=False) for name, side in sides}
    return pd.DataFrame(columns | metrics, copy=False)


def _patterns(
    df: pd.DataFrame, rows: int | None, onehot: pd.DataFrame | None, null_values: bool
) -> tuple[Patterns, Blanks | None]:
    """The frame's itemsets, and the data's blanks if it has any."""
    if not isinstance(df, pd.DataFrame) or not {"support", "itemsets"} <= set(df.columns):
        raise FimbenchError("The DataFrame needs the columns 'support' and 'itemsets'.")
    given = df["itemsets"].tolist()
    if set(map(type, given)) - {frozenset}:
        if any(isinstance(itemset, str) for itemset in given):
            raise FimbenchError("The itemsets are text, as after a CSV file: make them sets again.")
        given = list(map(frozenset, given))
    by_set = dict(zip(given, df["support"].tolist(), strict=True))
    supports = np.array(list(by_set.values()), np.float64)
    if not ((supports >= 0) & (supports <= 1)).all():
        raise FimbenchError("Every support must be a share from 0 to 1.")
    index: dict[Hashable, int] = defaultdict(count().__next__)
    offsets = offsets_of(np.fromiter(map(len, by_set), np.int64, len(by_set)))
    ids = np.fromiter(map(index.__getitem__, chain.from_iterable(by_set)), np.int32, offsets[-1])
    labels = [label.item() if isinstance(label, np.generic) else label for label in index]
    sets, source, blanks = Itemsets(offsets, ids, labels), None, None
    if onehot is not None:
        cells = read_cells(onehot, null_values)
        sets = _in_columns(sets, onehot.columns.tolist())
        if cells.blank.any():
            blanks = Blanks(cells)
        else:
            source, rows = cells.transactions(), len(onehot)
    counts, scale = _as_counts(supports, rows or 1)
    fits = source is not None and scale == source.total
    return Patterns(sets, counts, scale, source if fits else None, min_count=0), blanks


def _in_columns(sets: Itemsets, columns: Sequence[Hashable]) -> Itemsets:
    """The same sets with column numbers as ids. Their items are the columns' names or numbers."""
    for labels in (columns, range(len(columns))):
        number = {label: at for at, label in enumerate(labels)}
        if number.keys() >= set(sets.items):
            numbers = np.array([number[label] for label in sets.items], np.int32)
            return Itemsets(sets.offsets, numbers[sets.ids], labels)
    raise unknown("column of df_orig:", (set(sets.items) - set(columns)).pop(), columns)


def _as_counts(supports: Floats, rows: int) -> tuple[Ints, int]:
    """Whole numbers in the ratios of the supports, on which ties with a threshold are exact."""
    while True:
        counts = np.rint(supports * rows)
        misfits = supports[abs(counts / rows - supports) > ROUNDING]
        if not len(misfits):
            return counts.astype(np.int64), rows
        finer = lcm(rows, Fraction(misfits[0]).limit_denominator(MOST_ROWS_INFERRED).denominator)
        rows = finer if rows < finer <= MOST_ROWS_INFERRED else FINE_SCALE


def _metrics(rules: Rules, names: list[str], blanks: Blanks | None) -> dict[str, Array]:
    tables, changed = rules.tables(), {} if blanks is None else blanks.metrics(rules)
    return {
        name: changed[name] if name in changed else measure(measure_name(name), tables)
        for name in names
    }
