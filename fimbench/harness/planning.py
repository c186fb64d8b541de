"""Turns jobs into trials: each data set is read once, and each threshold becomes one count."""

from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Any

from fimbench.errors import FimbenchError, Unavailable
from fimbench.harness.job import SURVEY_TASKS, Job
from fimbench.harness.trials import (
    DataCard,
    Limits,
    Measure,
    Trial,
    code_digest,
    context_digest,
    digest_of,
)
from fimbench.thresholds import threshold


@dataclass
class Plan:
    trials: dict[str, Trial] = field(default_factory=dict)  # the first repeat of each cell
    data: dict[str, Any] = field(default_factory=dict)  # by digest
    refused: dict[str, FimbenchError] = field(default_factory=dict)  # cells that cannot run
    _read: dict[str, DataCard | Unavailable] = field(default_factory=dict)

    def add(self, job: Job, measure: Measure, limits: Limits) -> Trial:
        """Raises `Unavailable` if the data cannot be had."""
        card = self._card(job)
        job = _with_count(job, card.rows)
        refusal = job.refusal(self.data[card.digest])
        code = "" if refusal else code_digest(job.algo)
        trial = Trial(job, card, code, context_digest(job), measure, limits=limits)
        if refusal:
            self.refused[trial.cell] = refusal
        return self.trials.setdefault(trial.cell, trial)

    def check(self) -> None:
        """If nothing at all can run, that is the user's mistake rather than a result."""
        if len(self.refused) == len(self.trials):
            unread = (found for found in self._read.values() if isinstance(found, Unavailable))
            raise next(iter([*self.refused.values(), *unread]))

    def _card(self, job: Job) -> DataCard:
        source = digest_of([job.dataset, job.reading, job.task in SURVEY_TASKS])
        if source not in self._read:
            began = perf_counter()
            try:
                data = job.load()
            except Unavailable as error:
                self._read[source] = error
            else:
                card = self._read[source] = DataCard.of(job, data, perf_counter() - began)
                self.data[card.digest] = data
        if isinstance(found := self._read[source], Unavailable):
            raise found
        return found


def _with_count(job: Job, rows: int) -> Job:
    if job.task in SURVEY_TASKS:
        return job
    options = dict(job.options)
    least = threshold(options.pop("min_support", None), options.pop("min_count", None), rows)
    return replace(job, options=options | ({"min_count": least} if least else {}))
