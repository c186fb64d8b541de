"""MaxFSFP (Zhang et al., 2018), as docs/maxfsfp.md defines it.

Its steps can be called apart: `weigh` the items, `settle` the thresholds, then `Steps.bases`, and
`Steps.effects` on any part of the bases.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import fimbench
from fimbench.fuzzy import FuzzyPatterns
from fimbench.severity import weigh
from fimbench_algorithms.maxfsfp.limits import Share, settle
from fimbench_algorithms.maxfsfp.notes import explain
from fimbench_algorithms.maxfsfp.steps import Steps


@fimbench.algorithm(tasks=["fuzzy"])
def maxfsfp(
    data: fimbench.Transactions,
    min_count: int | None,
    *,
    theta: Share = None,
    sigma: Share = None,
    epsilon: Share = None,
    core_count: int = 1,
    connect_count: int = 1,
    progress: Callable[[float], None] = lambda done: None,
) -> Iterator[FuzzyPatterns]:
    """Rarer effects that go with common or severe bases, under fuzzy weights (Zhang et al., 2018).

    theta: the least support of a base, and the most of an effect; by default chosen from the data.
    sigma: the least support of an effect; by default chosen too. min_support stands for it.
    epsilon: the least support of a pattern with absent items; by default sigma.
    core_count: the least number of rows that hold a base.
    connect_count: the least number of rows that hold a pattern with an effect.
    """
    severity = weigh(data)
    limits = settle(severity, min_count, theta, sigma, epsilon, core_count, connect_count)
    steps = Steps(data, severity, limits)
    n_bases, before, any_effect = 0, 0.0, False
    # Bases are mined as they arrive, so that too many of them meet the guard on a result's size.
    for bases, after in steps.bases():
        n_bases += len(bases)
        for batch, done in steps.effects(bases):
            progress(before + done * (after - before))
            any_effect |= len(batch.effect.ids) > 0
            notes = tuple(explain(data.items, severity, limits, any_effect))
            yield replace(batch, candidate_bases=steps.candidate_bases, bases=n_bases, notes=notes)
        before = after
