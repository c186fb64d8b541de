"""Fisher's exact test. SciPy's takes about a millisecond a table, and searches test millions."""

from math import exp, lgamma

from fimbench.arrays import Floats, Ints
from fimbench.jit import kernel, routine

NEGLIGIBLE = 1e-17  # a term this much smaller than the sum no longer changes it
TIE = 1e-7  # log-probabilities this close are equal but for rounding


@routine
def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1.0) - lgamma(k + 1.0) - lgamma(n - k + 1.0)


@routine
def _log_chance(both: int, left: int, right: int, rows: int) -> float:
    ways = _log_choose(right, both) + _log_choose(rows - right, left - both)
    return ways - _log_choose(rows, left)


@routine
def _falling_tail(both: int, left: int, right: int, rows: int) -> float:
    """The chance of an overlap of `both` or more, where that is past the likeliest overlap."""
    if both > min(left, right):
        return 0.0
    term = total = 1.0
    for k in range(both, min(left, right)):
        term *= float(left - k) * (right - k) / ((k + 1.0) * (rows - left - right + k + 1))
        total += term
        if term < NEGLIGIBLE * total:
            break
    return total * exp(_log_chance(both, left, right, rows))


@routine
def _far_tail(both: int, left: int, right: int, rows: int) -> float:
    """The chance of the overlaps above the mean that are no likelier than `both`, below it."""
    bar = _log_chance(both, left, right, rows) + TIE
    low = max(both + 1, int((left + 1.0) * (right + 1.0) / (rows + 2.0)))  # from the mode
    high = min(left, right) + 1
    while low < high:
        middle = (low + high) // 2
        if _log_chance(middle, left, right, rows) <= bar:
            high = middle
        else:
            low = middle + 1
    return _falling_tail(low, left, right, rows)


@kernel
def fisher(
    boths: Ints, lefts: Ints, rights: Ints, totals: Ints, two_sided: bool, out: Floats
) -> None:
    for at in range(len(out)):
        both, left, right, rows = boths[at], lefts[at], rights[at], totals[at]
        above = float(both) * rows > float(left) * right
        if above:  # the upper tail is the lower tail of the table with its columns swapped
            both, right = left - both, rows - right
        if above or two_sided:
            p = _falling_tail(left - both, left, rows - right, rows)
            if two_sided:
                p += _far_tail(both, left, right, rows)
        else:
            p = 1 - _falling_tail(left - both + 1, left, rows - right, rows)
        out[at] = min(p, 1.0)
