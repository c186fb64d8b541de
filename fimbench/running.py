"""Answers a query with its plugin, and does for the plugin whatever it does not do itself."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from fimbench import plugins
from fimbench.errors import FimbenchError
from fimbench.leaders import Bar, leaders
from fimbench.patterns import Patterns
from fimbench.query import Query
from fimbench.result import Result

PAIRS_A_BATCH = 1 << 14


def batches(query: Query) -> Iterator[Any]:
    """The answer in one or more batches."""
    if query.top:
        yield _top(query, query.top)
    else:
        yield from _labelled(query, _constrained(query))


def tallies(query: Query) -> Iterator[int]:
    """Numbers that add up to the size of the answer."""
    for part in batches(query) if query.top else _constrained(query, counting=True):
        yield part if isinstance(part, int) else len(part)


def _labelled(query: Query, parts: Iterator[Any]) -> Iterator[Any]:
    """The batches, each marked with the question that it answers; an empty one if there is none."""
    part = None
    for part in parts:
        yield _mark(part, query)
    if part is None:
        yield _mark(Patterns.from_pairs(query.data, []), query)


def _mark(part: Result, query: Query) -> Result:
    part.source = query.data
    if isinstance(part, Patterns):
        part.rows, part.task, part.min_count = query.data.total, query.task, query.min_count or 1
    return part


def _top(query: Query, k: int) -> Patterns:
    """The top k. A plugin that cannot raise its threshold is run at ever lower ones."""
    lowest = query.min_count or 1
    # Generators are judged by their subsets, so they arrive too late to raise a bar.
    raises = "bar" in query.algorithm.keywords and query.task != "generators"
    once = raises or query.task == "maximal"
    least = lowest if once else max(lowest, int(query.data.item_counts().max(initial=0)))
    while True:
        bar, attempt = Bar(), replace(query, min_count=least)
        best = leaders(_labelled(attempt, _constrained(attempt, bar=bar)), k, bar)
        if len(best) == k or least == lowest:
            return best
        # Dense data explodes near the top of the range and sparse data near the bottom.
        step = min(least, query.data.total - least) // 3
        least = max(lowest, least - max(step, 1))


def _constrained(query: Query, counting: bool = False, bar: Bar | None = None) -> Iterator[Any]:
    """Reduces a query with `exclude`, `include` or a cap on maximal sets to plain ones."""
    data, wanted, cap = query.data, query.include, query.max_len
    if query.exclude:
        rest = replace(query, data=data.without(query.exclude), exclude=[])
        yield from _constrained(rest, counting, bar)
    elif query.task == "maximal" and cap:
        # A set at the cap has no superset to lose to, so it is maximal if it is frequent.
        if query.min_len < cap:
            yield from _including(replace(query, max_len=cap - 1), counting, None)
        at_cap = replace(query, task="frequent", min_len=cap)
        if "frequent" not in query.algorithm.tasks:
            at_cap = replace(at_cap, algorithm=plugins.load(plugins.DEFAULT), options={})
        yield from _including(at_cap, counting, None)
    else:
        yield from (_including if wanted else _plain)(query, counting, bar)


def _including(query: Query, counting: bool, bar: Bar | None) -> Iterator[Any]:
    """The sets that hold every item of `include`."""
    data, wanted = query.data, query.include
    if not wanted:
        yield from _plain(query, counting, bar)
    elif query.task == "generators":
        # Whether a set is a generator depends on rows that lack the wanted items too.
        yield from (part[part.sets.holds(wanted)] for part in _plain(query, False, bar))
    else:
        holders = data.take(np.flatnonzero(data.holds(wanted)))
        if query.task == "frequent":
            yield from _extending(replace(query, data=holders), counting, bar)
        else:  # the closed and maximal sets of those rows all hold the wanted items
            yield from _plain(replace(query, data=holders), counting, bar)


def _extending(query: Query, counting: bool, bar: Bar | None) -> Iterator[Any]:
    """The frequent sets that hold `include`, when every row does."""
    data, wanted = query.data, query.include
    room = (query.max_len or len(data.items)) - len(wanted)
    if data.total < (query.min_count or 1) or room < 0:
        return
    if len(wanted) >= query.min_len:
        yield Patterns.from_pairs(data, [(wanted, data.total)])
    if room == 0:
        return
    least = max(query.min_len - len(wanted), 1)
    rest = replace(query, data=data.without(wanted), min_len=least, max_len=query.max_len and room)
    for part in _plain(rest, counting, bar):
        if counting:
            yield part
        else:
            places = np.repeat(part.offsets[:-1], len(wanted))
            ids = np.insert(part.ids.astype(np.int32), places, np.tile(wanted, len(part)))
            offsets = part.offsets + len(wanted) * np.arange(len(part) + 1)
            yield Patterns.from_arrays(data, offsets, ids, part.counts)


def _plain(query: Query, counting: bool, bar: Bar | None) -> Iterator[Any]:
    """Calls the plugin. Yields batches within the length limits and, when counting, ints."""
    algorithm, keywords = query.algorithm, query.algorithm.keywords
    filtered = (query.min_len > 1 and "min_len" not in keywords) or (
        query.max_len is not None and "max_len" not in keywords
    )
    offered = vars(query) | {"counting": counting and not filtered, "bar": bar}
    arguments = {name: offered[name] for name in keywords if name in plugins.OFFERED}
    data = query.data
    if data.row_weights is not None and not (algorithm.row_weights and data.row_weights.all()):
        data = data.take(np.flatnonzero(data.row_weights))
        data = data if algorithm.row_weights else data.unweighted()
    found = algorithm.function(data, query.min_count, **arguments, **query.options)
    for part in _batched(query, found):
        if isinstance(part, Patterns) and (query.min_len > 1 or query.max_len):
            lengths = part.sets.lengths
            within = (lengths >= query.min_len) & (lengths <= (query.max_len or len(data.items)))
            part = part if within.all() else part[within]
        yield part


def _batched(query: Query, found: Any) -> Iterator[Any]:
    """What a plugin gives, with its (item ids, count) pairs gathered into batches."""
    if found is None:
        raise FimbenchError(f"Algorithm {query.algorithm.name!r} returned None: yield its sets.")
    pairs = []
    for part in [found] if isinstance(found, Result | int) else found:
        if isinstance(part, Result | int):
            yield part
        elif ids := tuple(part[0]):  # the empty set is never a pattern
            pairs.append((ids, part[1]))
            if len(pairs) == PAIRS_A_BATCH:
                yield Patterns.from_pairs(query.data, pairs)
                pairs = []
    if pairs:
        yield Patterns.from_pairs(query.data, pairs)
