"""The conformance suite: does an algorithm give the answers that the definitions give?

`cases` holds the inputs, `judging` runs them in a child process, and `check` watches that process.
"""

from dataclasses import dataclass
from time import monotonic
from typing import Any

import cloudpickle

from fimbench.conformance.cases import Case
from fimbench.conformance.judging import SHRINK_SECONDS, Fault, first_fault
from fimbench.harness.isolation import Isolated
from fimbench.harness.records import Status
from fimbench.harness.trials import Limits
from fimbench.plugins import Algorithm
from fimbench.thresholds import whole


@dataclass(frozen=True, repr=False)
class Verdict:
    """True if the algorithm passed. Printed, it says what failed and on which input."""

    name: str
    passed: int  # cases
    fault: Fault | None

    def __bool__(self) -> bool:
        return self.fault is None

    def __repr__(self) -> str:
        if self.fault is None:
            return f"{self.name}: passed all {self.passed:,} cases."
        status, reason, case = self.fault
        where = "\n  while it was being imported" if case is None else f"\n{case}"
        return f"{self.name}: {status}: {reason}{where}"


def check(
    algo: str | Algorithm,
    *,
    inputs: int = 150,
    seconds: int = 20,
    megabytes: int = 1000,
    **options: Any,
) -> Verdict:
    """Tests an algorithm against brute force, on known traps and on seeded random inputs.

    algo: an installed name, "module:function", or the function.
    inputs: how many random inputs to try for each of its tasks.
    seconds: the limit for one case. The time that numba compiles is not counted.
    megabytes: the limit for the process in which it runs.
    options: the algorithm's own.
    """
    limits = Limits(whole(seconds, "seconds"), whole(megabytes, "megabytes") * 10**6)
    run = _Run(cloudpickle.dumps(algo), options, limits)
    fault, is_fatal = run.first_fault(whole(inputs, "inputs", 0))
    passed, deadline = run.started - (fault is not None), monotonic() + SHRINK_SECONDS
    # The child shrinks what it survives. A crash takes a new child for each smaller input.
    while is_fatal and fault and fault.case and monotonic() < deadline:
        smaller, is_fatal = run.first_fault(list(fault.case.smaller()))
        fault = smaller if smaller and smaller.status is Status.CRASHED else fault
    return Verdict(getattr(algo, "name", str(algo)), max(passed, 0), fault)


@dataclass
class _Run:
    pickled_algo: bytes
    options: dict[str, Any]
    limits: Limits
    started: int = 0
    case: Case | None = None

    def first_fault(self, cases: list[Case] | int) -> tuple[Fault | None, bool]:
        """The first fault in some cases or in the whole suite, and whether the child died of it."""
        child = Isolated(self.limits, self._watch)
        try:
            return child.call(first_fault, self.pickled_algo, self.options, cases), False
        except TimeoutError as error:
            return Fault(Status.TIMEOUT, str(error), self.case), False
        except MemoryError as error:
            return Fault(Status.OUT_OF_MEMORY, str(error) or "MemoryError", self.case), False
        except RuntimeError as error:
            return Fault(Status.CRASHED, str(error), self.case), True

    def _watch(self, kind: str, value: Any) -> None:
        if kind == "case":
            self.case, self.started = value, self.started + 1
