"""MaxFSFP's five thresholds: checked where they are given, and chosen where they are not."""

from decimal import ROUND_FLOOR, Context
from typing import NamedTuple

import numpy as np

from fimbench.arrays import Bools
from fimbench.errors import FimbenchError
from fimbench.severity import Severity
from fimbench.thresholds import share, whole

Share = float | str | None

BELOW, ABOVE = 1 - 1e-10, 1 + 1e-10  # a support that is on a threshold meets it, however rounded
BASE_ITEMS = 7  # a chosen theta admits this many
BAND = 15  # a chosen sigma is this many times less than theta,
EFFECT_ITEMS_A_ROW = 12  # unless the rows would hold more than this, which dense data cannot bear


class Limits(NamedTuple):
    theta: float
    sigma: float
    epsilon: float
    core_count: int
    connect_count: int
    chosen: tuple[str, ...]  # those that were not given

    def base_items(self, severity: Severity) -> Bools:
        strong = severity.lower_supports >= self.theta * BELOW
        return strong & (severity.counts >= self.core_count)

    def effect_items(self, severity: Severity) -> Bools:
        return severity.lower_supports >= self.sigma * BELOW


def settle(
    severity: Severity,
    min_count: int | None = None,
    theta: Share = None,
    sigma: Share = None,
    epsilon: Share = None,
    core_count: int = 1,
    connect_count: int = 1,
) -> Limits:
    """The thresholds to mine with. `min_count` stands for sigma."""
    high, low, partial = (
        None if value is None else share(value, name)
        for name, value in {"theta": theta, "sigma": sigma, "epsilon": epsilon}.items()
    )
    if min_count is not None:
        if low:
            raise FimbenchError("min_support and min_count stand for sigma: give only one of them.")
        low = min_count / max(severity.rows, 1)
    chosen = tuple(name for name, value in {"theta": high, "sigma": low}.items() if not value)
    high = high or _choose_theta(severity, low or 0)
    low = low or _choose_sigma(severity, high)
    # A count is rounded up to whole rows, which alone must not lift it over theta.
    if min_count is not None and (min_count - 1) / max(severity.rows, 1) < high:
        low = min(low, high)
    if low > high:
        given = f"sigma={sigma}" if min_count is None else f"sigma ({min_count:,} rows, {low:.3g})"
        raise FimbenchError(
            f"{given} is above theta={theta}: sigma is the least support of an effect, and theta "
            "the most. Lower sigma or raise theta."
        )
    counts = whole(core_count, "core_count"), whole(connect_count, "connect_count")
    return Limits(high, low, partial or low, *counts, chosen)


def rounded(support: float) -> float:
    """A threshold of two digits that this support meets."""
    return float(Context(2, rounding=ROUND_FLOOR).create_decimal(min(support * ABOVE, 1.0)))


def _choose_theta(severity: Severity, sigma: float) -> float:
    supports = severity.lower_supports
    strongest = np.sort(supports[supports > 0])[-BASE_ITEMS:]
    if not len(strongest):
        return max(sigma, 1.0)
    # Above a high sigma there must still be a band, and an item that reaches theta.
    return max(sigma, rounded(max(strongest[0], min(2 * sigma, (sigma + strongest[-1]) / 2))))


def _choose_sigma(severity: Severity, theta: float) -> float:
    supports = severity.lower_supports
    order = np.argsort(-supports)
    crowding = order[np.cumsum(severity.counts[order]) > EFFECT_ITEMS_A_ROW * severity.rows]
    shares = severity.shares[supports > 0, 0]
    two_rows = 2 * float(np.median(shares)) if len(shares) else 0
    return min(theta, rounded(max(theta / BAND, two_rows, *supports[crowding[:1]])))
