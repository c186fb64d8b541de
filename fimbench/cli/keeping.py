"""Logs to MLflow and tells the user how it went. The records are on disk by then."""

import shlex
from pathlib import Path

from fimbench.cli.request import Request
from fimbench.cli.values import flag
from fimbench.harness import tracking
from fimbench.harness.records import Record
from fimbench.harness.study import Study
from fimbench.report.terminal import Activity, say, warn


def log_to_mlflow(request: Request, study: Study, records: list[Record], files: list[Path]) -> None:
    if not flag(request.general["mlflow"], "mlflow"):
        return
    uri = tracking.without_password(tracking.tracking_uri(request.results))
    try:
        with Activity("Logging to MLflow"):
            tracking.log(study, records, files, request.results)
    except Exception as error:  # MLflow passes on the errors of many libraries
        cause = tracking.without_password(" ".join(str(error).split()))[:120]
        where = [f"results={request.results}"] if "results" in request.typed else []
        later = shlex.join(["fimbench", f"report={study.name}", *where])
        warn(
            f"Could not log to MLflow at {uri} ({cause}). Nothing is lost; log later with: {later}"
        )
    else:
        viewer = f"MLFLOW_DISABLE_TELEMETRY=true mlflow ui --backend-store-uri {shlex.quote(uri)}"
        say(f"Logged to MLflow: {uri if uri.startswith('http') else viewer}")
