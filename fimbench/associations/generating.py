"""Makes the rules of some patterns, batch by batch."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from fimbench.arrays import Bools, Bytes
from fimbench.associations.family import Family, check_room
from fimbench.associations.kernels import splitting
from fimbench.associations.kernels.splitting import EITHER, FOUND, LEFT, RIGHT
from fimbench.associations.request import Request
from fimbench.associations.ruleset import Rules
from fimbench.associations.space import Space
from fimbench.growing import join
from fimbench.patterns import Patterns

RULES_A_BATCH = 1 << 16
LONG = 20  # items


class Splitter:
    """Gives every rule that a request allows and whose two sides make up one of the patterns."""

    def __init__(self, patterns: Patterns, request: Request) -> None:
        self.request, sides = request, request.sides(patterns.sets)
        self.family, self.min_count = Family(patterns), patterns.min_count
        self.chosen = _chosen(patterns, request, sides)
        self.limits = splitting.Limits(
            sides,
            request.max_antecedent,
            request.max_consequent,
            request.min_confidence,
            request.min_lift,
            patterns.rows,
        )
        space, nothing = _space(patterns, self.chosen, self.limits), np.empty(0, np.int32)
        none = Rules(nothing, nothing, nothing, self.family, space, patterns.source)
        self.none = none.with_measures(*request.measures)

    def batches(self) -> Iterator[Rules]:
        """The answer, in one or more batches."""
        request, empty = self.request, True
        if self.none.space.longest > LONG:  # each split of a long set needs a subset counted
            length = int(self.family.lengths(np.flatnonzero(self._sure())).max(initial=0))
            check_room(self._splits(length), self._splits(length) * length // 2)
        parts: Iterable[Rules] = self._pruned(self.chosen)
        if request.per_consequent:
            parts = [self._leaders(parts, request.per_consequent, per_consequent=True)]
        if request.top:
            parts = [self._leaders(parts, request.top, per_consequent=False)]
        for part in filter(len, parts):
            empty = False
            yield part
        if empty:
            yield replace(self.none, notes=(self._why_none(),))

    def tallies(self) -> Iterator[int]:
        """Numbers that add up to the size of the answer."""
        request = self.request
        if request.min_lift or request.prune or request.top or request.per_consequent:
            yield from map(len, self.batches())
            return
        sure = self._sure()
        for length, sets in enumerate(np.bincount(self.family.lengths(np.flatnonzero(sure)))):
            yield int(sets) * self._splits(length)
        yield from map(len, self._pruned(self.chosen & ~sure))

    def _sure(self) -> Bools:
        """Sets so nearly as frequent as any item that their every split is confident enough."""
        counts, source = self.family.counts[: len(self.chosen)], self.family.source
        if self.request.antecedent is not None or self.request.consequent is not None:
            return np.zeros_like(self.chosen)
        commonest = (counts if source is None else source.item_counts()).max(initial=1)
        return self.chosen & (counts / commonest >= self.request.min_confidence)

    def _splits(self, length: int) -> int:
        return Space(0, 0, length, self.limits.max_left, self.limits.max_right, length).size(length)

    def _pruned(self, chosen: Bools) -> Iterator[Rules]:
        for batch in self._split(chosen):
            yield batch.prune(self.request.prune, self.request.alpha)

    def _split(self, chosen: Bools) -> Iterator[Rules]:
        room, done = self.none.space.longest + 1, False
        movable, moves = np.empty((2, room), np.int32)
        cursor = splitting.Cursor(np.zeros(3, np.int64), movable, moves, np.empty(room, np.uint8))
        while not done:
            out = splitting.Batch(*np.empty((3, RULES_A_BATCH), np.int32))
            cursor.place[FOUND] = 0
            while not done and cursor.place[FOUND] < RULES_A_BATCH:
                done = self.family.step(splitting.split_sets, chosen, self.limits, cursor, out)
            wholes, lefts, rights = (places[: cursor.place[FOUND]] for places in out)
            yield replace(self.none, wholes=wholes, lefts=lefts, rights=rights)

    def _leaders(self, parts: Iterable[Rules], k: int, per_consequent: bool) -> Rules:
        """The best k of all the batches. Only rules that reach the k-th so far are sorted."""
        by, best, waiting = self.request.by, self.none, []
        bars = np.full(1, -np.inf)  # by consequent, or one for all; the last is for newcomers
        for part in parts:
            groups = np.minimum(part.rights, len(bars) - 1)
            waiting.append(part[part.merit(by) >= bars[groups]])
            if sum(map(len, waiting)) >= max(k, len(best)):
                best, waiting = join([best, *waiting]).top(k, by, per_consequent=per_consequent), []
                groups = best.rights if per_consequent else np.zeros(len(best), np.int32)
                bars = np.where(np.bincount(groups, minlength=1) == k, np.inf, -np.inf)
                np.minimum.at(bars, groups, best.merit(by))
                bars = np.append(bars, -np.inf) if per_consequent else bars
        return join([best, *waiting]).top(k, by, per_consequent=per_consequent)

    def _why_none(self) -> str:
        request, source = self.request, self.family.source
        if not self.chosen.any():
            note = f"No two items that could make a rule share {self.min_count:,} rows or more."
            if source is not None and len(source.items):
                counts = source.item_counts()
                commonest = source.items[int(counts.argmax())]
                note += f" The top item, {commonest!r}, is in {counts.max():,} of {source.total:,}."
            return f"{note} Lower min_support or min_count."
        bars = {"min_confidence": request.min_confidence, "min_lift": request.min_lift}
        asked = [f"{name}={bar:g}" for name, bar in bars.items() if bar]
        asked += [f"prune={kind}" for kind in request.prune]
        hurdles = " and ".join(asked) or "the limits on its sides"
        return f"No rule from the {self.chosen.sum():,} frequent itemsets meets {hurdles}."


def _chosen(patterns: Patterns, request: Request, sides: Bytes) -> Bools:
    """Which of the patterns could make a rule."""
    sets, lengths = patterns.sets, patterns.sets.lengths
    chosen = (lengths >= request.min_len) & (lengths <= request.longest)
    chosen &= patterns.counts >= patterns.min_count
    if request.include is not None:
        chosen &= sets.holds(sets.ids_of(request.include))
    if not sides.all():
        chosen &= sets.count_among(np.flatnonzero(sides).tolist()) == lengths
    for side, labels in ((LEFT, request.antecedent), (RIGHT, request.consequent)):
        if labels is not None:
            chosen &= sets.count_among(np.flatnonzero(sides & side).tolist()) > 0
    return chosen


def _space(patterns: Patterns, chosen: Bools, limits: splitting.Limits) -> Space:
    if patterns.source is None:
        frequent = np.zeros(len(patterns.items), np.bool_)
        frequent[patterns.ids] = True
    else:
        frequent = patterns.source.item_counts() >= patterns.min_count
    items = np.bincount(limits.sides[frequent], minlength=EITHER + 1).tolist()
    longest = int(patterns.sets.lengths.max(initial=0, where=chosen))
    return Space(
        items[LEFT], items[RIGHT], items[EITHER], limits.max_left, limits.max_right, longest
    )
