"""The result of a search for factors."""

from dataclasses import dataclass
from pathlib import Path

from fimbench.arrays import Bools, Floats, Ints
from fimbench.associations.contingency import Tables, relative_risk
from fimbench.itemsets import Itemsets
from fimbench.result import Column, Result


@dataclass(eq=False, repr=False)
class Factors(Result):
    """Answers, and sets of answers, that go with an outcome.

    A factor is judged on the rows that answered all its questions and the target's.
    """

    noun = "factors"

    sets: Itemsets
    counts: Ints  # rows with the factor
    cases: Ints  # of those, the rows with the outcome
    answered: Ints  # rows that the factor is judged on
    answered_cases: Ints
    p_corrected: Floats
    in_target: Bools  # whether it has an answer that the target was computed from
    target: str
    notes: tuple[str, ...]
    files: tuple[Path, ...]
    source: None = None

    @property
    def inputs(self) -> tuple[Path, ...]:
        return self.files

    def columns(self) -> dict[str, Column]:
        risk = relative_risk(Tables.of(self.cases, self.counts, self.answered_cases, self.answered))
        return {
            "factor": self.sets,
            "count": self.counts,
            "rate": self.cases / self.counts,
            "rate_without": (self.answered_cases - self.cases) / (self.answered - self.counts),
            "relative_risk": risk.value,
            "risk_low": risk.low,
            "risk_high": risk.high,
            "p_corrected": self.p_corrected,
            "in_target": self.in_target,
        }

    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), *self.notes])
