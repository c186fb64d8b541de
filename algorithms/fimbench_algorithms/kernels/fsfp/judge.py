"""The fuzzy conditions on a set (Eq. 2.7), and bounds on the sets that a node can lead to.

Support is not anti-monotone, since a severe item raises a mean: only the bounds may prune.
"""

from typing import Any

from fimbench.jit import inline
from fimbench.jit.bits import lowest_bit
from fimbench.jit.pointers import Pointer, pointer
from fimbench_algorithms.kernels.fsfp.index import Index, count_holders
from fimbench_algorithms.kernels.fsfp.state import ITEM, Found, Goal, Search

REJECTED, TOO_COMMON = 0, -1


@inline
def low_of(goal: Goal, search: Search, member: int) -> float:
    return pointer(goal.severity)[3 * pointer(search.members)[member]]


@inline
def reaches_floor(state: Any, count: int, low: float, size: int) -> bool:
    """Whether a set of this size and summed severity has enough support, with its branch."""
    return count * (state.low + low) >= state.floor * (state.present + size)


@inline
def best_mean(goal: Goal, search: Search, low: float, size: int, tail: Pointer, n: int) -> float:
    """The greatest mean severity that a set can reach by taking items from the tail."""
    best = low / max(size, 1)
    while True:
        total, taken = low, size
        for at in range(n):
            severity = low_of(goal, search, tail[at] & ITEM)
            total += severity if severity > best else 0.0
            taken += severity > best
        if total / max(taken, 1) <= best:
            return best
        best = total / taken


@inline
def pick(search: Search, mask: Pointer) -> int:
    """Lists a mask's items in `picked`, and returns their number."""
    size = 0
    for word in range(search.state.width):
        bits = mask[word]
        while bits:
            pointer(search.picked)[size] = pointer(search.members)[64 * word + lowest_bit(bits)]
            size, bits = size + 1, bits & (bits - 1)
    return size


@inline
def _sum_picked(goal: Goal, search: Search, size: int) -> tuple[float, float, float]:
    low = middle = high = 0.0
    for at in range(size):
        corners = pointer(goal.severity) + 3 * pointer(search.picked)[at]
        low, middle, high = low + corners[0], middle + corners[1], high + corners[2]
    return low, middle, high


@inline
def _overall_count(index: Index, search: Search, size: int, count: int) -> int:
    """The number of rows anywhere that hold the picked items, which `count` of the branch's do."""
    if search.state.rows == len(index.offsets) - 1:
        return count
    search.state.work += size * index.words
    blank, spare = pointer(search.blank), pointer(search.spare)
    return count_holders(index, pointer(search.picked), size, blank, spare)


@inline
def verdict(index: Index, goal: Goal, search: Search, mask: Pointer, count: int) -> int:
    """A set's count in all rows if it is wanted; else TOO_COMMON if its subsets are too."""
    state, size = search.state, pick(search, mask)
    low, _, high = _sum_picked(goal, search, size)
    if size == 0 or not reaches_floor(state, count, low, size):
        return REJECTED
    overall = _overall_count(index, search, size, count)
    joint = state.high + high if state.whole else state.low + low
    in_band = overall * low >= goal.own_floor * size and overall * high <= goal.ceiling * size
    if in_band and count * joint <= goal.ceiling * (state.present + size):
        return overall
    for at in range(size):
        if overall * goal.severity[search.picked[at], 2] <= goal.ceiling:
            return REJECTED
    return TOO_COMMON


@inline
def out_of_band(
    index: Index, goal: Goal, search: Search, head: Pointer, count: int, tail: Pointer, n: int
) -> bool:
    """Whether the head, with any items of the tail, is too wide or too rare for the band."""
    size = pick(search, head)
    low, _, high = _sum_picked(goal, search, size)
    # At any count, a set fits only if its high / low is at most the band's ceiling / floor.
    ratio = goal.own_floor / goal.ceiling
    slack = low - ratio * high
    for at in range(n):
        corners = pointer(goal.severity) + 3 * search.members[tail[at] & ITEM]
        slack += max(corners[0] - ratio * corners[2], 0.0)
    if slack < 0 or size == 0:
        return slack < 0
    mean = best_mean(goal, search, low, size, tail, n)
    return (
        count * mean < goal.own_floor
        and _overall_count(index, search, size, count) * mean < goal.own_floor
    )


@inline
def report(goal: Goal, search: Search, size: int, count: int, overall: int, out: Found) -> None:
    """Writes the picked items as a result."""
    state = search.state
    found, start = state.found, out.offsets[state.found]
    for at in range(size):
        out.ranks[start + at] = search.picked[at]
    out.offsets[found + 1] = start + size
    out.branches[found], out.counts[found] = state.branch, count
    out.overall_counts[found] = overall
    low, middle, high = _sum_picked(goal, search, size)
    scale = count / (state.present + size)
    out.supports[found, 0] = scale * (state.low + low)
    out.supports[found, 1] = scale * (state.middle + middle)
    out.supports[found, 2] = scale * (state.high + high)
    state.found, state.bare = found + 1, False
