"""`rules` and `stream_rules`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from typing import Any

import numpy as np

from fimbench.associations.generating import Splitter
from fimbench.associations.request import (
    UNLIMITED,
    Request,
    lift_bar,
    measure_name,
    measure_names,
    prunings,
)
from fimbench.associations.ruleset import Rules
from fimbench.associations.searching import itemsets
from fimbench.errors import FimbenchError, unknown
from fimbench.io.reading import read
from fimbench.patterns import Patterns
from fimbench.query import Labels
from fimbench.streams import Stream
from fimbench.thresholds import share, whole
from fimbench.transactions import Transactions

MOST_LEADERS = 1 << 24
ADVICE = (
    "Try max_consequent=1, prune=redundant, top=1000, max_len=3, "
    "or a higher min_support or min_confidence."
)


def rules(
    data: Any,
    min_support: float | str | None = None,
    min_confidence: float | str | None = None,
    **options: Any,
) -> Rules:
    """Finds the rules in `data`: whatever `fimbench.mine` takes, or `Patterns` to split.

    min_support, min_count: the least share or number of rows that hold both sides.
    min_confidence, min_lift: further thresholds. A rule that ties with one is kept.
    antecedent, consequent: the items that this side is made of. They stay off the other side.
    max_antecedent, max_consequent: limits on a side's length.
    min_len, max_len, include, exclude: as in `mine`, for the two sides together.
    top: keep the best k rules. With no threshold on support, these are the most frequent.
    per_consequent: keep the best k rules for each consequent.
    by: the measure that says which are best; confidence by default.
    prune: "redundant" drops a rule that is no more confident than a simpler one; "significant"
        keeps those with `p_corrected <= alpha`. A list does both.
    measures: more columns, by name, or "all".

    Other options, such as `algo`, `threads` and `row_weights`, are those of `mine`.
    """
    return stream_rules(data, min_support, min_confidence, **options).collect()


def stream_rules(
    data: Any,
    min_support: float | str | None = None,
    min_confidence: float | str | None = None,
    *,
    min_count: int | None = None,
    min_lift: float | None = None,
    antecedent: Labels = None,
    consequent: Labels = None,
    max_antecedent: int | None = None,
    max_consequent: int | None = None,
    min_len: int | None = None,
    max_len: int | None = None,
    include: Labels = None,
    exclude: Labels = None,
    top: int | None = None,
    per_consequent: int | None = None,
    by: str | None = None,
    prune: str | Iterable[str] | None = None,
    alpha: float | str | None = None,
    measures: str | Iterable[str] | None = None,
    **options: Any,
) -> Stream[Rules]:
    """What `rules` would return, to iterate over in batches, `count`, or `write` to a file.

    The itemsets are held in memory, and the rules are not.
    """
    unbounded = min_support is None and min_count is None and not isinstance(data, Patterns)
    by = measure_name(by or ("count" if unbounded else "confidence"))
    request = Request(
        min_confidence=share(min_confidence or 0, "min_confidence", zero=True),
        min_lift=lift_bar(min_lift or 0),
        antecedent=_kept(antecedent),
        consequent=_kept(consequent),
        include=_kept(include),
        exclude=_kept(exclude),
        max_antecedent=_limit(max_antecedent, "max_antecedent") or UNLIMITED,
        max_consequent=_limit(max_consequent, "max_consequent") or UNLIMITED,
        min_len=max(_limit(min_len, "min_len") or 2, 2),
        max_len=_limit(max_len, "max_len", least=2) or UNLIMITED,
        top=_limit(top, "top"),
        per_consequent=_limit(per_consequent, "per_consequent"),
        by=by,
        prune=prunings(prune),
        alpha=share(0.05 if alpha is None else alpha, "alpha"),
        measures=(*measure_names(measures), by),
    )
    options |= {"min_support": min_support, "min_count": min_count}
    options = {name: value for name, value in options.items() if value is not None}
    if not isinstance(data, Patterns) and "cluster" not in options:
        data = read(data, row_weights=options.pop("row_weights", None))
    _check(data, request, unbounded)
    _check_names(options)

    @cache
    def splitter() -> Splitter:
        return Splitter(itemsets(data, request, options), request)

    if unbounded:
        return Stream(lambda: _most_frequent(data, request, options), ADVICE)
    return Stream(lambda: splitter().batches(), ADVICE, lambda: splitter().tallies())


def _kept(labels: Labels) -> Labels:
    return list(labels) if isinstance(labels, Iterator) else labels  # they are read more than once


def _limit(value: object, name: str, least: int = 1) -> int | None:
    return None if value is None else min(whole(value, name, least), UNLIMITED)


def _check_names(options: dict[str, Any]) -> None:
    """Catches a misspelt option of ours, for which `mine` could only suggest its own."""
    ours = ["min_confidence", *(stream_rules.__kwdefaults__ or ())]
    for name in options.keys() - {"min_support", "min_count"}:
        if get_close_matches(name, ours, cutoff=0.8):
            raise unknown("option", name, ours)


def _check(data: Any, request: Request, unbounded: bool) -> None:
    if request.min_len > request.longest:
        raise FimbenchError(f"min_len={request.min_len} is above the limit of {request.longest}.")
    if not unbounded:
        return
    advice = "Give a threshold, such as min_support=1% or min_count=10"
    if not request.top or not isinstance(data, Transactions):
        raise FimbenchError(f"{advice}{'' if request.top else ', or ask for top=100'}.")
    if request.by not in ("count", "support"):
        raise FimbenchError(f"{advice}: without one, the top rules by {request.by} are flukes.")


def _most_frequent(data: Transactions, request: Request, options: Any) -> Iterator[Rules]:
    """The top rules by count. They are sought among ever more of the most frequent itemsets."""
    sets = request.top or 1
    while True:
        leaders = itemsets(data, request, options | {"top": sets, "min_len": request.min_len})
        least = int(np.sort(leaders.counts)[-sets]) if len(leaders) >= sets else 1
        patterns = itemsets(data, request, options | {"min_count": least})
        found = next(Splitter(patterns, request).batches())
        if len(found) == request.top or least == 1:
            note = "With no threshold on support, these are the most frequent rules."
            yield replace(found, notes=found.notes or (note,))
            return
        sets = 4 * max(sets, len(patterns))
        if sets > MOST_LEADERS:
            raise FimbenchError(
                f"Only {len(found):,} such rules hold in {least:,} rows or more, and rarer ones "
                "are too many to search. Give min_support, or try max_len=3."
            )
