"""Mines just the itemsets that a request's rules can come from."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from fimbench.associations.kernels.splitting import LEFT, RIGHT
from fimbench.associations.request import UNLIMITED, Request
from fimbench.errors import FimbenchError
from fimbench.mining import stream
from fimbench.patterns import Patterns
from fimbench.streams import Stream
from fimbench.thresholds import threshold
from fimbench.transactions import Transactions

MOST_SEARCHES = 16  # with more items on a side, one search for everything is quicker


def itemsets(data: Any, request: Request, options: dict[str, Any]) -> Patterns:
    """Patterns that take in all that the request needs. `options` are those of `mine`."""
    if isinstance(data, Patterns):
        return _given(data, **options)
    options = {"task": "frequent", "exclude": request.exclude} | options
    if options["task"] != "frequent":  # limits would change which sets are closed or maximal
        return stream(data, **options).collect()
    options["max_len"] = request.longest if request.longest < UNLIMITED else None
    searches = _narrowed(data, request) if isinstance(data, Transactions) else [{}]
    streams = [stream(data, **options | search) for search in searches]

    def batches() -> Iterator[Patterns]:
        return (batch for part in streams for batch in part)

    def tallies() -> Iterator[int]:
        return (tally for part in streams if part.tallies for tally in part.tallies())

    advice = "Rules are made from them: try max_len=3, consequent= or a higher threshold."
    return Stream(batches, advice, tallies).collect()


def _given(
    patterns: Patterns, min_support: object = None, min_count: object = None, **others: Any
) -> Patterns:
    for name in others.keys() - {"threads", "progress"}:
        raise FimbenchError(f"{name}= is not an option of rules from itemsets that are given.")
    least = threshold(min_support, min_count, patterns.rows) or patterns.min_count
    if least < patterns.min_count:
        raise FimbenchError(
            f"These itemsets were mined down to {patterns.min_count:,} rows, so rules of "
            f"{least:,} would be missing. Pass the data itself."
        )
    return replace(patterns, min_count=least)


def _narrowed(data: Transactions, request: Request) -> list[dict[str, Any]]:
    """Searches that between them find, once, each set with an item for a side that has a list."""
    sides, counts = request.sides(data), data.item_counts()
    include = [] if request.include is None else data.ids_of(request.include)
    exclude = np.flatnonzero(sides == 0).tolist()
    for item in set(include) & set(exclude):
        raise FimbenchError(f"{data.items[item]!r} is in include, but may stand on neither side.")
    lists = {LEFT: request.antecedent, RIGHT: request.consequent}
    choices = [np.flatnonzero(sides & side) for side, given in lists.items() if given is not None]
    needed = min(choices, key=lambda ids: counts[ids].sum()).tolist() if choices else []
    searches = [([*include, item], exclude + needed[:at]) for at, item in enumerate(needed)]
    if not 0 < len(needed) <= MOST_SEARCHES or set(needed) & set(include):
        searches = [(include, exclude)]
    return [
        {"include": [data.items[i] for i in wanted], "exclude": [data.items[i] for i in unwanted]}
        for wanted, unwanted in searches
    ]
