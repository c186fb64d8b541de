"""Compares the answers to each question and, where they differ, finds out which is wrong."""

import gc
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any

import numpy as np

from fimbench.harness.answers import row_hashes
from fimbench.harness.isolation import Isolated, Send
from fimbench.harness.job import Job
from fimbench.harness.measuring import Stage
from fimbench.harness.meter import compiler_clock
from fimbench.harness.records import Record
from fimbench.harness.supervisor import FAILURES, unwatched
from fimbench.harness.trials import Trial, digest_of
from fimbench.patterns import Patterns
from fimbench.transactions import Transactions

Camp = list[Record]  # trials that gave one answer


def question(trial: Trial) -> str:
    """Trials with one question must give one answer. MaxFSFP's options are part of its question."""
    job = trial.job
    own = job.algo_options if job.task == "fuzzy" else {}
    return digest_of([trial.data.digest, job.task, job.options | {"threads": 0}, own])


def find_wrong(records: list[Record], data: Mapping[str, Any]) -> dict[str, str]:
    """Why each wrong trial is wrong, by key."""
    camps: dict[tuple[str, bool], dict[Any, Camp]] = defaultdict(lambda: defaultdict(list))
    for record in records:
        if answer := record.answer:
            said = answer.count, answer.digest, *(answer.lengths or ())
            camps[question(record.trial), bool(answer.digest)][said].append(record)
    return {
        record.trial.key: reason
        for rivals in camps.values()
        for camp, reason in _losers(list(rivals.values()), data)
        for record in camp
    }


def _losers(camps: list[Camp], data: Mapping[str, Any]) -> Iterator[tuple[Camp, str]]:
    verdicts: dict[int, str] = {}
    for pair in combinations(range(len(camps)), 2):
        if verdicts.keys().isdisjoint(pair):
            found = _dispute(camps[pair[0]], camps[pair[1]], data)
            verdicts |= {place: reason for place, reason in zip(pair, found, strict=True) if reason}
    return ((camps[place], reason) for place, reason in verdicts.items())


def _dispute(one: Camp, other: Camp, data: Mapping[str, Any]) -> list[str | None]:
    """A verdict on each of two camps. If no set settles it, the larger camp is believed."""
    trials = one[0].trial, other[0].trial
    try:
        judge = Isolated(trials[0].limits, unwatched)
        verdicts = judge.call(_judge, data[trials[0].data.digest], *(trial.job for trial in trials))
    except FAILURES:
        verdicts = []
    if any(verdicts):
        return verdicts
    return [
        _disagreement(ours[0], theirs[0]) if _backers(ours) <= _backers(theirs) else None
        for ours, theirs in ((one, other), (other, one))
    ]


def _backers(camp: Camp) -> int:
    return len({record.trial.job.algo for record in camp})


def _disagreement(ours: Record, theirs: Record) -> str:
    mine, other = (record.answer.count for record in (ours, theirs) if record.answer)
    return f"its {mine:,} results differ from the {other:,} of {theirs.trial.job.algo}"


def _judge(send: Send, data: Transactions, *jobs: Job) -> list[str | None]:
    """Mines again with both, finds a set on which they differ, and checks it against the rows."""
    gc.enable()
    results = []
    with compiler_clock(send):
        for job in jobs:
            send("stage", Stage.MINING)
            results.append(job.stream(data).collect())
    send("stage", Stage.FINISHING)
    if not isinstance(results[0], Patterns):
        return []
    ids = _differing_set(results)
    right = _right_count(data, ids, jobs[0], results[0].min_count)
    name = "{" + ", ".join(str(data.items[at]) for at in ids) + "}"
    counts = (
        result.counts[result.sets.holds(ids) & (result.sets.lengths == len(ids))].tolist()
        for result in results
    )
    return [_fault(name, given, right) for given in counts]


def _differing_set(results: list[Patterns]) -> list[int]:
    hashes = [row_hashes(result) for result in results]
    for result, ours, theirs in zip(results, hashes, reversed(hashes), strict=True):
        odd = ~np.isin(ours, theirs)
        _, first, times = np.unique(ours, return_index=True, return_counts=True)
        odd[first[times > 1]] = True
        if odd.any():
            return sorted(result[int(odd.argmax())].ids.tolist())
    raise RuntimeError("the answers agree this time")


def _right_count(data: Transactions, ids: list[int], job: Job, least: int) -> int | None:
    """The set's count if it belongs in the answer, by the task's definition."""
    if "top" in job.options:
        raise RuntimeError("one set cannot settle which are the top ones")
    data = data.without(data.ids_of(job.options.get("exclude", [])))
    holders = data.take(np.flatnonzero(data.holds(ids)))
    count, longest = holders.total, job.options.get("max_len", len(data.items))
    best_superset = np.delete(holders.item_counts(), ids).max(initial=0)
    subsets = (data.holds([*ids[:at], *ids[at + 1 :]]) for at in range(len(ids)))
    belongs = {
        "frequent": True,
        "closed": best_superset < count,
        "maximal": best_superset < least or len(ids) == longest,
        "generators": all(rows.sum() > len(holders) for rows in subsets),
    }[job.task]
    wanted = set(data.ids_of(job.options.get("include", []))) <= set(ids)
    fits = job.options.get("min_len", 1) <= len(ids) <= longest
    return count if belongs and wanted and fits and count >= least else None


def _fault(name: str, given: list[int], right: int | None) -> str | None:
    if right is None:
        return f"has {name}, which does not belong" if given else None
    if not given:
        return f"lacks {name}, which is in {right:,} rows"
    if len(given) > 1:
        return f"has {name} {len(given)} times"
    return f"counts {name} as {given[0]:,}, not {right:,}" if given != [right] else None
