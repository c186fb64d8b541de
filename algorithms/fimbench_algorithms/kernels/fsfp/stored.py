"""The maximal sets that a search has found so far, against which it checks the rest."""

from typing import Any

from fimbench.jit import inline
from fimbench.jit.bits import popcount
from fimbench.jit.pointers import Pointer, pointer
from fimbench_algorithms.kernels.fsfp.judge import TOO_COMMON, pick, report
from fimbench_algorithms.kernels.fsfp.rowsets import add, clear, copy, has
from fimbench_algorithms.kernels.fsfp.state import ITEM, Found, Goal, Search

NO_KEY = -1


@inline
def choose_key(
    search: Search, node: Any, tail: Pointer, n: int, wanted: Pointer, key: Pointer
) -> int:
    """Takes the stored set that has most of the tail as the key, and returns how much it has."""
    width, covered, best = search.state.width, NO_KEY, 0
    clear(key, width)
    clear(wanted, width)
    for at in range(n):
        add(wanted, tail[at] & ITEM)
    masks = pointer(search.masks)
    for stored in range(node.first_mask, search.state.n_masks):
        shared = 0
        for word in range(width):
            shared += popcount(masks[stored * width + word] & wanted[word])
        if shared > covered:
            covered, best = shared, stored
            if covered == n:
                break
    if covered != NO_KEY:
        copy(masks + best * width, width, key)
    return covered


@inline
def focus(search: Search, first: int, member: int) -> int:
    """Moves the stored sets that hold a member to the end, and returns where they start.

    Whatever is stored next lands there too, and so is seen by the node and all its ancestors.
    """
    masks, width, boundary = pointer(search.masks), search.state.width, search.state.n_masks
    search.state.work += 8 * (boundary - first)
    for stored in range(boundary - 1, first - 1, -1):
        mask = masks + stored * width
        if has(mask, member):
            boundary -= 1
            other = masks + boundary * width
            for word in range(width):
                mask[word], other[word] = other[word], mask[word]
    return boundary


@inline
def store_key(goal: Goal, search: Search, node: Any, key: Pointer, out: Found) -> None:
    """Stores the set of the node's probe, unless a child found one that holds it."""
    state, masks = search.state, pointer(search.masks)
    # Where counts alone decide, a greedy probe cannot be outgrown.
    for stored in range(node.first_mask, 0 if state.crisp else state.n_masks):
        outside = 0
        for word in range(state.width):
            outside |= key[word] & ~masks[stored * state.width + word]
        if not outside:
            return
    copy(key, state.width, masks + state.n_masks * state.width)
    state.n_masks += 1
    size = pick(search, key)
    if node.own_overall != TOO_COMMON:
        report(goal, search, size, node.own_count, node.own_overall, out)
    if state.in_tree:
        search.kept[state.kept_end] = size
        for at in range(size):
            item = search.picked[at]
            search.kept[state.kept_end + 1 + at] = search.last_kept[item] << 32 | item
            search.last_kept[item] = state.kept_end
            search.n_kept[item] += 1
        state.kept_end += size + 1


@inline
def recall(search: Search, item: int, places: Pointer) -> None:
    """Makes a mask of each kept set that holds the item. `places` has each member's, plus 1."""
    state, kept, link = search.state, pointer(search.kept), search.last_kept[item]
    state.n_masks = search.n_kept[item]
    clear(pointer(search.masks), state.n_masks * state.width)
    for stored in range(state.n_masks):
        cells = kept + link
        for at in range(1, cells[0] + 1):
            other = cells[at] & ITEM
            link = cells[at] >> 32 if other == item else link
            if places[other]:
                add(pointer(search.masks) + stored * state.width, places[other] - 1)
