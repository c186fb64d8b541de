"""The search for sets of answers that raise an outcome's rate, one length after another.

A set must beat each of its parts, and the rest of the rows, in Fisher's test. Each length gets an
equal share of alpha, divided among all sets of that length that could be formed (Webb's layered
critical values, Machine Learning 71, 2008). That holds however the answers depend on each other.
"""

from collections.abc import Iterator, Sequence
from math import inf, log
from typing import NamedTuple

import numpy as np

from fimbench.arrays import Bools, Floats, Ints
from fimbench.associations.contingency import Tables, corrected, fisher_p
from fimbench.surveys.kernels import Candidates, Survey, extend, set_bits
from fimbench.surveys.questions import Question

WORDS_A_LENGTH = 8e9  # of counting; past this only the most promising sets are extended
WORDS_A_SET = 48  # what looking at a set costs, apart from its rows
WORDS_A_STEP = 1e8  # Ctrl-C is noticed between steps
SETS_A_STEP = 1 << 18
VECTOR = 8  # words; bitsets are whole vectors, so that counting has no slow remainder


class Level(NamedTuple):
    """The significant sets of one length."""

    sets: Ints  # (sets, length), as places in the list of all questions' answers
    tables: Tables  # against the other rows that answered the set's questions
    p: Floats  # corrected, and the largest of the set's comparisons
    possible: float  # how many sets have this length
    exhaustive: bool  # whether all of them were looked at
    capped: bool  # whether weaker sets may have been dropped


class _Best:
    """The most surprising of the candidates that it is given, down to a floor."""

    def __init__(self, size: int, floor: float) -> None:
        self.size, self.bar, self.overflowed = size, floor, False
        self.parts: list[Candidates] = []
        self.held = 0

    def add(self, batch: Candidates, wanted: Bools) -> None:
        self.parts.append(_take(batch, wanted & (batch.surprises >= self.bar)))
        self.held += len(self.parts[-1].sets)
        if self.held > 2 * self.size:
            self.result()

    def result(self) -> Candidates:
        best = Candidates(*map(np.concatenate, zip(*self.parts, strict=True)))
        best.sets.sort()
        # A set may have been reached from several of its parts.
        order = np.lexsort(best.sets.T[::-1])
        order = order[np.diff(best.sets[order], axis=0, prepend=-1).any(axis=1)]
        if len(order) > self.size:
            order = order[np.argsort(-best.surprises[order], kind="stable")[: self.size]]
            self.bar, self.overflowed = best.surprises[order[-1]], True
        self.parts, self.held = [_take(best, order)], len(order)
        return self.parts[0]


def _take(candidates: Candidates, which: Bools | Ints | slice) -> Candidates:
    return Candidates._make(column[which] for column in candidates)


def search(
    questions: Sequence[Question],
    cases: Bools,
    known: Bools,
    *,
    max_len: int,
    alpha: float,
    min_count: int,
    most: int,
) -> Iterator[Level]:
    """The significant sets of each length, up to `most` of each."""
    survey = _pack(questions, cases, known)
    possible = _count_sets([len(question.answers) for question in questions], max_len)
    needed = [log(len(possible) * sets / alpha) - 1e-6 for sets in possible]  # less for rounding
    cost = len(survey.questions) * (survey.bits.shape[1] + WORDS_A_SET)  # of extending one set
    parents, exhaustive = np.empty((1, 0), np.int64), True
    for length, sets in enumerate(possible, 1):
        found = _Best(most, needed[length - 1])
        promising = _Best(max(int(WORDS_A_LENGTH / cost), 1), -inf if needed[length:] else inf)
        step = max(int(min(WORDS_A_STEP / cost, SETS_A_STEP / len(survey.questions))), 1)
        for start in range(0, max(len(parents), 1), step):
            bar = min(found.bar, promising.bar)
            batch = _extend(survey, parents[start : start + step], exhaustive, bar)
            frequent = batch.groups[:, 0].sum(axis=1) >= min_count
            found.add(batch, frequent)
            fertile = _most_surprise(survey, batch) >= min(needed[length:], default=inf)
            promising.add(batch, frequent & fertile)
        best = found.result()
        p = _weakest_p(best.groups)
        chosen = p * len(possible) * sets <= alpha
        tables = _tables(best.groups[chosen], length + 1)
        p = corrected(p[chosen], len(possible) * sets)
        yield Level(best.sets[chosen], tables, p, sets, exhaustive, found.overflowed)
        parents = promising.result().sets
        exhaustive &= not promising.overflowed


def _pack(questions: Sequence[Question], cases: Bools, known: Bools) -> Survey:
    """Bitsets of the rows whose outcome is known, the cases first."""
    places, words = np.full(len(cases), -1), [0]
    for group in (np.flatnonzero(cases & known), np.flatnonzero(~cases & known)):
        places[group] = 64 * words[-1] + np.arange(len(group))
        words.append(words[-1] + VECTOR * -(-len(group) // (64 * VECTOR)))
    sizes = [len(question.answers) for question in questions]
    answers, first = sum(sizes), 0
    bits = np.zeros((answers + len(questions) + 1, words[-1]), np.int64)
    for at, question in enumerate(questions):
        bitset_of = np.full(question.codes.max() + 1, -1)
        bitset_of[list(question.answers)] = range(first, first := first + sizes[at])
        set_bits(question.codes, places, bitset_of, answers + at, bits)
    no_answer = np.full(1, -1)
    set_bits(np.zeros(len(places), np.int16), places, no_answer, len(bits) - 1, bits)
    # Questions that the same rows answered share a bitset, which is then counted only once.
    shared: dict[bytes, int] = {}
    answered = [shared.setdefault(bits[at].tobytes(), at) for at in range(answers, len(bits) - 1)]
    logs = np.log(np.arange(known.sum() + 1, dtype=np.longdouble).clip(1)).cumsum()
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return Survey(bits, words[1], owners, np.array(answered)[owners], logs.astype(np.float64))


def _count_sets(sizes: list[int], max_len: int) -> list[float]:
    """How many sets of each length take their answers from different questions."""
    counts = np.zeros(min(max_len, len(sizes)) + 1)
    counts[0] = 1
    for size in sizes:
        counts[1:] += size * counts[:-1]
    return counts[1:].tolist()


def _extend(survey: Survey, parents: Ints, later_only: bool, bar: float) -> Candidates:
    room, length = len(parents) * len(survey.questions), parents.shape[1] + 1
    out = Candidates(
        np.empty((room, length), np.int64),
        np.empty((room, length + 2, 2), np.int64),
        np.empty(room),
    )
    masks = np.empty((length + 1, survey.bits.shape[1]), np.int64)
    return _take(out, slice(extend(survey, parents, later_only, bar, masks, out)))


def _most_surprise(survey: Survey, sets: Candidates) -> Floats:
    """The surprise of a further answer that would pick out just the cases among a set's rows."""
    cases, others = sets.groups[:, 0].T
    table = survey.log_factorials
    return table[cases + others] - table[cases] - table[others]


def _tables(groups: Ints, against: int) -> Tables:
    own, outer = groups[:, 0], groups[:, against]
    return Tables.of(own[:, 0], own.sum(axis=1), outer[:, 0], outer.sum(axis=1))


def _weakest_p(groups: Ints) -> Floats:
    return np.max([fisher_p(_tables(groups, at)) for at in range(1, groups.shape[1])], axis=0)
