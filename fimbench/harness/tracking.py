"""Copies records to MLflow. Doing so again, even after a kill, adds only what is missing."""

import os
import re
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from fimbench.harness.isolation import Isolated, Send
from fimbench.harness.records import Record, Status
from fimbench.harness.study import Study
from fimbench.harness.supervisor import unwatched
from fimbench.harness.trials import Limits, digest_of

ENVIRONMENT = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    "MLFLOW_LOGGING_LEVEL": "ERROR",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    # By default MLflow keeps trying an unreachable server for minutes.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "5",
}
KEY, STAMP = "fimbench.key", "fimbench.stamp"


def tracking_uri(results: Path) -> str:
    return os.environ.get("MLFLOW_TRACKING_URI") or _sqlite(results / "mlflow.db")


def without_password(text: str) -> str:
    return re.sub(r"://[^/@\s]*@", "://", text)


def log(study: Study, records: list[Record], files: Iterable[Path], results: Path) -> None:
    """A run for each record, under a parent run unless the study is a single run."""
    os.environ.update(ENVIRONMENT | dict(os.environ))
    with FileLock(results / "trials" / ".mlflow"):
        runs = _Runs(results, digest_of([study.name, study.keys, study.machines]))
        if study.single:
            runs.log_record(records[0], {}, files)
            return
        parent = runs.start("sweep", study.title, {})
        for record in records:
            runs.log_record(record, {"mlflow.parentRunId": parent}, ())
        statuses = [record.status for record in records]
        tallies = {f"trials {status}": statuses.count(status) for status in Status}
        runs.fill(parent, {"sweep": study.name}, tallies, {}, files)
        runs.client.set_terminated(parent)


class _Runs:
    """The runs of one study."""

    def __init__(self, results: Path, study: str) -> None:
        from mlflow import MlflowClient

        uri, artifacts = tracking_uri(results), None
        if uri == _sqlite(database := results / "mlflow.db"):
            artifacts = (results / "mlartifacts").absolute().as_uri()
            if not database.exists():
                _create(database)
        self.client, self.study = MlflowClient(uri), study
        name = os.environ.get("MLFLOW_EXPERIMENT_NAME", "fimbench")
        found = self.client.get_experiment_by_name(name)
        self.place = (
            found.experiment_id if found else self.client.create_experiment(name, artifacts)
        )
        self.existing: dict[str, Any] = {}
        token: str | None = ""
        while token is not None:
            wanted = f"tags.`fimbench.study` = '{study}'"
            page = self.client.search_runs([self.place], wanted, page_token=token or None)
            self.existing |= {run.data.tags[KEY]: run for run in page}
            token = page.token or None

    def start(self, key: str, name: str, tags: dict[str, str], began: int | None = None) -> str:
        if key not in self.existing:
            tags = tags | {KEY: key, "fimbench.study": self.study}
            self.existing[key] = self.client.create_run(self.place, began, tags, name)
        return self.existing[key].info.run_id

    def fill(self, run: str, params: Any, metrics: Any, tags: Any, files: Iterable[Path]) -> None:
        from mlflow.entities import Metric, Param, RunTag

        now = _milliseconds(datetime.now())
        for file in files:
            self.client.log_artifact(run, str(file))
        self.client.log_batch(
            run,
            [Metric(name, float(value), now, 0) for name, value in metrics.items()],
            [Param(name, str(value)) for name, value in params.items()],
            [RunTag(name, str(value)) for name, value in tags.items()],
        )

    def log_record(self, record: Record, tags: dict[str, str], files: Iterable[Path]) -> None:
        trial, stamp = record.trial, digest_of([record.finished, record.status])
        before = self.existing.get(trial.key)
        if before and before.info.status != "RUNNING" and before.data.tags.get(STAMP) == stamp:
            return
        ended = _milliseconds(datetime.fromisoformat(record.finished))
        began = ended - int(1000 * record.usage.wall if record.usage else 0)
        name = f"{trial.job.algo} {trial.data.name} {trial.min_count or ''}".strip()
        run = self.start(trial.key, name, tags, began)
        outcome = {"status": record.status, "reason": record.reason, STAMP: stamp}
        machine = {"host": record.machine.host, "machine": record.machine.describe()}
        self.fill(run, record.parameters(), record.metrics(), outcome | machine, files)
        state = {Status.OK: "FINISHED", Status.CRASHED: "FAILED", Status.WRONG: "FAILED"}
        self.client.set_terminated(run, state.get(record.status, "KILLED"), ended)


def _milliseconds(moment: datetime) -> int:
    return int(1000 * moment.timestamp())


def _sqlite(database: Path) -> str:
    return f"sqlite:///{database.absolute()}"


def _create(database: Path) -> None:
    """Under another name first: a database whose creation was cut short cannot be opened."""
    partial = database.with_name(".mlflow-partial.db")
    for leftover in database.parent.glob(f"{partial.name}*"):
        leftover.unlink()
    Isolated(Limits(), unwatched).call(_open, _sqlite(partial))
    partial.replace(database)


def _open(send: Send, uri: str) -> None:
    from mlflow import MlflowClient

    MlflowClient(uri).search_experiments()
