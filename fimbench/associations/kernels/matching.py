"""Finds the best rules that apply to baskets."""

from typing import NamedTuple

from fimbench.arrays import Ids, Ints
from fimbench.jit import inline, kernel

NONE = 1 << 62


class Sets(NamedTuple):
    offsets: Ints
    ids: Ids


class Book(NamedTuple):
    """Rules, best first."""

    lefts: Sets
    rights: Sets
    triggered: Sets  # for each item, the rules whose antecedent has it as its rarest item, rising


class Picks(NamedTuple):
    """For each basket, a row of the best items and one of their rules, filled with NONE."""

    items: Ints
    rules: Ints


@inline
def _applies(lefts: Sets, rule: int, holder: Ints, basket: int) -> bool:
    at = lefts.offsets[rule]
    while at < lefts.offsets[rule + 1] and holder[lefts.ids[at]] == basket:
        at += 1
    return at == lefts.offsets[rule + 1]


@inline
def _offer(picks: Picks, basket: int, item: int, rule: int) -> None:
    """Puts an item in the basket's list, which is ordered by rule, unless it has a better rule."""
    items, rules, at = picks.items[basket], picks.rules[basket], 0
    while at < len(items) - 1 and items[at] != item:
        at += 1
    if rules[at] <= rule:
        return
    while at and rules[at - 1] > rule:
        items[at], rules[at], at = items[at - 1], rules[at - 1], at - 1
    items[at], rules[at] = item, rule


@kernel
def pick_items(book: Book, baskets: Sets, start: int, stop: int, holder: Ints, out: Picks) -> None:
    """`holder` is scratch: for each item, the last basket that held it. An id of -1 is skipped."""
    for basket in range(start, stop):
        first, last = baskets.offsets[basket], baskets.offsets[basket + 1]
        for at in range(first, last):
            if baskets.ids[at] >= 0:
                holder[baskets.ids[at]] = basket
        for at in range(first, last):
            item = baskets.ids[at]
            if item < 0:
                continue
            for entry in range(book.triggered.offsets[item], book.triggered.offsets[item + 1]):
                rule = book.triggered.ids[entry]
                if rule > out.rules[basket, -1]:
                    break
                if _applies(book.lefts, rule, holder, basket):
                    for k in range(book.rights.offsets[rule], book.rights.offsets[rule + 1]):
                        if holder[book.rights.ids[k]] != basket:
                            _offer(out, basket, book.rights.ids[k], rule)
