"""What a user should know of a result: what was chosen, what is left out, and why it is empty."""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from fimbench.arrays import Bools
from fimbench.severity import Severity
from fimbench_algorithms.maxfsfp.limits import Limits, rounded, settle

MOST_NAMED = 8


def explain(
    items: Sequence[Hashable], severity: Severity, limits: Limits, any_effect: bool
) -> Iterator[str]:
    held, weightless = severity.counts > 0, severity.shares[:, 0] == 0
    if limits.chosen:
        chosen = " and ".join(f"{name}={getattr(limits, name):g}" for name in limits.chosen)
        yield f"Chose {chosen} to suit the data."
    if (held & weightless).any():
        yield (
            "Can never appear, as a weight of level 1 (or any that starts at 0) has a lower "
            f"support of 0: {_named(items, held & weightless)}. Give level 2 or more."
        )
    if not limits.base_items(severity).any():
        yield _why_no_base(items, severity, limits)
        return
    if (weak := held & ~weightless & ~limits.effect_items(severity)).any():
        yield f"Too rare or too mild to appear at sigma={limits.sigma:.3g}: {_named(items, weak)}."
    if not any_effect:
        yield _why_no_effect(severity, limits)


def _named(items: Sequence[Hashable], which: Bools) -> str:
    ids = np.flatnonzero(which)
    more = f" and {len(ids) - MOST_NAMED:,} more" if len(ids) > MOST_NAMED else ""
    return ", ".join(str(items[at]) for at in ids[:MOST_NAMED]) + more


def _why_no_base(items: Sequence[Hashable], severity: Severity, limits: Limits) -> str:
    supports = severity.lower_supports
    if not supports.any():
        return "No patterns: no row holds an item with a lower support above 0."
    best = int(supports.argmax())
    if limits._replace(core_count=1).base_items(severity).any():
        return (
            f"No patterns: no item that reaches theta is in core_count={limits.core_count:,} rows. "
            f"Try core_count={severity.counts[best]} or less."
        )
    suited = settle(severity)
    return (
        f"No patterns: no item reaches theta={limits.theta:.3g}. The strongest is {items[best]}, "
        f"with a lower support of {supports[best]:.3g}. "
        f"Try theta={suited.theta:g} with sigma={suited.sigma:g}."
    )


def _why_no_effect(severity: Severity, limits: Limits) -> str:
    low, _, high = severity.shares[limits.effect_items(severity)].T
    spread = float((high / low).min())
    if spread > limits.theta / limits.sigma:
        return (
            "No effect attaches to any base: with these weights an upper support is at least "
            f"{spread:.3g} times the lower one, and both must lie between sigma and theta. "
            f"Try sigma={rounded(limits.theta / spread / 4):g}."
        )
    others = ", or a lower connect_count" if limits.connect_count > 1 else ""
    return (
        "No effect attaches to any base: no set outside a base has a support between sigma and "
        f"theta along with it. Try a lower sigma{others}."
    )
