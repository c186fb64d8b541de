"""Counting sets of answers on bitsets, apart for the rows with and without the outcome."""

from typing import NamedTuple

from fimbench.arrays import Array, Floats, Ints
from fimbench.jit import inline, kernel, routine
from fimbench.jit.bits import popcount
from fimbench.jit.pointers import Pointer, pointer


class Survey(NamedTuple):
    """A bitset of rows for each answer, followed by bitsets of the rows that answered at all."""

    bits: Ints  # (bitsets, words); the last bitset holds every row
    split: int  # the words before this one hold the cases: the rows with the outcome
    questions: Ints  # each answer's question
    answered: Ints  # for each answer, the bitset of the rows that answered its question
    log_factorials: Floats


class Candidates(NamedTuple):
    """Sets of answers, and the groups of rows that each is compared with."""

    sets: Ints  # (candidates, length)
    # (candidates, length + 2, 2): the cases and the others among the set's own rows, among the rows
    # of the set less each answer in turn, and among all rows that answered the set's questions
    groups: Ints
    surprises: Floats  # in the least surprising comparison


@kernel
def set_bits(codes: Array, places: Ints, bitset_of: Ints, answered: int, bits: Ints) -> None:
    """Marks each row in its answer's bitset, if that has one. A negative number means none."""
    for row in range(len(codes)):
        code, place = codes[row], places[row]
        if code >= 0 and place >= 0:
            bit = 1 << (place & 63)
            bits[answered, place >> 6] |= bit
            if bitset_of[code] >= 0:
                bits[bitset_of[code], place >> 6] |= bit


@inline
def _bitset(bits: Ints, which: int) -> Pointer:
    return pointer(bits) + which * bits.shape[1]


@inline
def _count(survey: Survey, left: Pointer, right: Pointer) -> tuple[int, int]:
    """The cases and the others that are in both bitsets."""
    cases = others = 0
    for word in range(survey.split):
        cases += popcount(left[word] & right[word])
    for word in range(survey.split, survey.bits.shape[1]):
        others += popcount(left[word] & right[word])
    return cases, others


@inline
def _log_choose(table: Pointer, some: int, rest: int) -> float:
    return table[some + rest] - table[some] - table[rest]


@inline
def _surprise(table: Pointer, inner: tuple[int, int], outer: tuple[int, int]) -> float:
    """Minus the log of the chance that rows drawn from `outer` are just like `inner`.

    It is negated where `inner` has the lower rate. Fisher's p adds the more extreme draws to this
    chance, so a set that is not surprising enough cannot be significant.
    """
    size, rows = inner[0] + inner[1], outer[0] + outer[1]
    surprise = (
        _log_choose(table, size, rows - size)
        - _log_choose(table, inner[0], outer[0] - inner[0])
        - _log_choose(table, inner[1], outer[1] - inner[1])
    )
    return surprise if inner[0] * rows > size * outer[0] else -surprise


@routine
def _intersect(survey: Survey, parent: Ints, masks: Ints) -> None:
    """Fills `masks` with the rows of the parent, of the parent less each answer, and of none."""
    size, everyone = len(parent), _bitset(survey.bits, len(survey.bits) - 1)
    for mask in range(size + 2):
        source, target = everyone, _bitset(masks, mask)
        for word in range(masks.shape[1]):
            target[word] = source[word]
        for part in range(size):
            dropped = mask in (part + 1, size + 1)
            source = _bitset(
                survey.bits, survey.answered[parent[part]] if dropped else parent[part]
            )
            for word in range(masks.shape[1]):
                target[word] &= source[word]


@inline
def _asks(survey: Survey, parent: Ints, answer: int) -> bool:
    """Whether the parent has an answer to the same question."""
    same = False
    for part in parent:
        same |= survey.questions[part] == survey.questions[answer]
    return same


@kernel
def extend(
    survey: Survey, parents: Ints, later_only: bool, bar: float, masks: Ints, out: Candidates
) -> int:
    """Adds each answer to each parent, and writes the sets whose surprise reaches the bar."""
    table, size, found = pointer(survey.log_factorials), parents.shape[1], 0
    for parent in parents:
        _intersect(survey, parent, masks)
        rows, counted, around = pointer(masks), -1, (0, 0)
        first = parent[size - 1] + 1 if later_only and size else 0
        for answer in range(first, len(survey.questions)):
            if _asks(survey, parent, answer):
                continue
            given = _bitset(survey.bits, answer)
            answered = _bitset(survey.bits, survey.answered[answer])
            if survey.answered[answer] != counted:
                counted, around = survey.answered[answer], _count(survey, rows, answered)
            own = _count(survey, rows, given)
            least = _surprise(table, own, around)
            if least < bar:
                continue
            groups = out.groups[found]
            groups[0, 0], groups[0, 1] = own
            groups[1, 0], groups[1, 1] = around
            for mask in range(1, size + 2):
                outer = _count(survey, _bitset(masks, mask), given if mask <= size else answered)
                groups[mask + 1, 0], groups[mask + 1, 1] = outer
                least = min(least, _surprise(table, own, outer))
                if least < bar:
                    break
            for part in range(size):
                out.sets[found, part] = parent[part]
            out.sets[found, size], out.surprises[found] = answer, least
            found += least >= bar
    return found
