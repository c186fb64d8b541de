"""Runs cases against an algorithm, in the child process, and shrinks the first that fails."""

import pickle
import pkgutil
import traceback
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

from fimbench import mining, plugins
from fimbench.conformance.cases import Case, suite
from fimbench.errors import FimbenchError, Unavailable, unknown
from fimbench.harness.isolation import Send
from fimbench.harness.measuring import Stage
from fimbench.harness.meter import compiler_clock
from fimbench.harness.records import Status
from fimbench.io.reading import read
from fimbench.patterns import Patterns
from fimbench.plugins import Algorithm
from fimbench.reference import Counts

SHRINK_SECONDS = 20


class Fault(NamedTuple):
    status: Status
    reason: str
    case: Case | None


def first_fault(
    send: Send, pickled_algo: bytes, options: dict[str, Any], cases: list[Case] | int
) -> Fault | None:
    """`cases` may be the number of random inputs, which stands for the whole suite."""
    with compiler_clock(send):
        send("stage", Stage.WARMING)
        judge = Judge(send, _load(pickle.loads(pickled_algo), options), options)
        if isinstance(cases, int):
            cases = _suite_for(judge.algorithm, cases)
        fault = next(filter(None, map(judge.fault_in, cases)), None)
        return fault and judge.shrink(fault)


def _load(algo: str | Algorithm, options: dict[str, Any]) -> Algorithm:
    found = algo
    if isinstance(algo, str):
        try:
            found = pkgutil.resolve_name(algo) if ":" in algo else plugins.load(algo)
        except (ImportError, AttributeError) as error:
            raise Unavailable(f"Cannot import {algo}: {error}.") from None
    if not isinstance(found, Algorithm):
        raise Unavailable(f"{algo} is not marked with @fimbench.algorithm.")
    for name in options.keys() - found.options.keys():
        raise unknown("option", name, ["inputs", "seconds", "megabytes", *found.options])
    return found


def _suite_for(algorithm: Algorithm, inputs: int) -> list[Case]:
    if not (tasks := [task for task in algorithm.tasks if task != "fuzzy"]):
        raise Unavailable(f"{algorithm.name} does only task=fuzzy, which the suite does not cover.")
    counts_quickly = "counting" in algorithm.keywords
    return [case for task in tasks for case in suite(task, inputs, counts_quickly)]


@dataclass
class Judge:
    send: Send
    algorithm: Algorithm
    options: dict[str, Any]

    def fault_in(self, case: Case) -> Fault | None:
        self.send("case", case)
        self.send("stage", Stage.MINING)
        try:
            reason = self._mistake(case)
        except (Unavailable, MemoryError):
            raise
        except Exception as error:  # whatever the plugin raises is its verdict
            return Fault(Status.CRASHED, _describe(error), case)
        return Fault(Status.WRONG, reason, case) if reason else None

    def shrink(self, fault: Fault) -> Fault:
        """The fault, on an input that cannot lose a row, an item or an option and keep it."""
        deadline = monotonic() + SHRINK_SECONDS
        while fault.case:
            cases = (case for case in fault.case.smaller() if monotonic() < deadline)
            faults = filter(None, map(self.fault_in, cases))
            if not (smaller := next((f for f in faults if f.status is fault.status), None)):
                break
            fault = smaller
        return fault

    def _mistake(self, case: Case) -> str | None:
        data = read(case.rows, row_weights=case.weights or None)
        before = data.offsets.tobytes(), data.ids.tobytes()
        options: dict[str, Any] = {
            "algo": self.algorithm,
            "threads": 2,
            **case.options,
            **self.options,
        }
        count = case.known_count
        if count is None:
            found, expected = mining.mine(data, **options), case.expected()
            if reason := _difference(found, expected):
                return reason
            count = len(expected)
        if (counted := mining.count(data, **options)) != count:
            return f"count() gives {counted:,}, and there are {count:,} sets"
        return (
            None if before == (data.offsets.tobytes(), data.ids.tobytes()) else "it alters `data`"
        )


def _difference(found: Patterns, expected: Counts) -> str | None:
    if len(found.ids) and not 0 <= found.ids.min() <= found.ids.max() < len(found.items):
        return "a set holds a number that is no item id (an id is a place in data.items)"
    seen, ids, ends = set(), found.ids.tolist(), pairwise(found.offsets.tolist())
    for (start, end), count in zip(ends, found.counts.tolist(), strict=True):
        labels = [found.items[item] for item in sorted(ids[start:end])]
        items = frozenset(labels)
        if len(items) < len(labels):
            return f"{labels} holds an item twice"
        if items in seen:
            return f"{labels} is there twice"
        if items not in expected:
            return f"{labels} with count {count} should not be there"
        if count != expected[items]:
            return f"{labels} has count {count}, and should have {expected[items]}"
        seen.add(items)
    for items in sorted(expected.keys() - seen, key=len):
        return f"{sorted(items)} with count {expected[items]} is missing"  # type: ignore[type-var]
    return None


def _describe(error: Exception) -> str:
    if isinstance(error, FimbenchError):
        return str(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(place.filename).name}, line {place.lineno})"
