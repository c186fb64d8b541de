import os
import shutil
import socket
import subprocess
import time
from collections import Counter
from pathlib import Path

import psutil
import pytest

from fimbench.cli import main
from fimbench.harness import tracking

SWEEP = "algo=honest,raising min_count=2,6 repeats=1"


def runs(uri=None):
    os.environ.update(tracking.ENVIRONMENT)
    from mlflow import MlflowClient

    client = MlflowClient(uri or tracking.tracking_uri(Path("results")))
    found = client.search_runs([client.get_experiment_by_name("fimbench").experiment_id])
    return client, found


def check_sweep(client, found):
    [parent] = [run for run in found if "mlflow.parentRunId" not in run.data.tags]
    children = [run for run in found if run is not parent]
    assert {run.data.tags["mlflow.parentRunId"] for run in children} == {parent.info.run_id}
    assert Counter(
        (run.data.params["algo"], run.data.metrics.get("patterns"), run.info.status)
        for run in children
    ) == {
        ("honest", 7, "FINISHED"): 1,
        ("honest", 3, "FINISHED"): 1,
        ("raising", None, "FAILED"): 2,
    }
    artifacts = {file.path for file in client.list_artifacts(parent.info.run_id)}
    assert {"trials.csv", "time.png", "report.html"} <= artifacts


def test_a_sweep_that_is_killed_again_and_again_has_each_trial_once(launch):
    for moment in "[2/4]", "Report:":
        process = launch(SWEEP)
        lines = process.stdout if moment == "Report:" else process.stderr
        assert any(line.startswith(moment) for line in lines)
        time.sleep(0.3)
        process.kill()
    assert main(["dataset=shop.dat", *SWEEP.split()]) == 0
    [study] = Path("results/sweeps").iterdir()
    assert main([f"report={study.stem}"]) == 0
    assert len(list(Path("results/trials").glob("*.json"))) == 4
    check_sweep(*runs())
    assert {path.name for path in Path().iterdir()} == {"shop.dat", "results"}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def test_a_run_survives_an_unreachable_server_and_is_logged_later(monkeypatch, capsys):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        uri = f"http://me:hush@127.0.0.1:{closed.getsockname()[1]}"
        monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
        assert main(["dataset=shop.dat", "algo=honest", "min_count=2", "track=true"]) == 0
    errors = capsys.readouterr().err
    assert "hush" not in errors
    [patterns] = Path("results").glob("*/patterns.csv")
    assert len(patterns.read_text().splitlines()) == 1 + 7
    monkeypatch.delenv("MLFLOW_TRACKING_URI")
    assert main(errors.split("log later with: fimbench ")[1].split()) == 0
    [run] = runs()[1]
    assert run.data.metrics["patterns"] == 7
    assert run.data.metrics["wall_seconds"] > 0
    assert os.environ["MLFLOW_DISABLE_TELEMETRY"] == "true"


@pytest.fixture
def server():
    """Needs the whole of MLflow: set MLFLOW_SERVER_COMMAND to its `mlflow` program."""
    if not (program := shutil.which(os.environ.get("MLFLOW_SERVER_COMMAND", ""))):
        pytest.skip("needs MLFLOW_SERVER_COMMAND")
    port = free_port()
    options = f"--host 127.0.0.1 --port {port} --workers 1 --backend-store-uri sqlite:///server.db"
    quiet = tracking.ENVIRONMENT | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    process = subprocess.Popen([program, "server", *options.split()], env=os.environ | quiet)
    while True:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                break
        assert process.poll() is None
        time.sleep(0.2)
    yield f"http://127.0.0.1:{port}"
    for member in [*psutil.Process(process.pid).children(recursive=True), process]:
        member.kill()
    process.wait()


def test_a_sweep_is_logged_to_a_real_server(server, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", server)
    assert main(["dataset=shop.dat", *SWEEP.split()]) == 0
    check_sweep(*runs(server))
    assert not Path("results/mlflow.db").exists()
