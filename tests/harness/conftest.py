import csv
import os
import subprocess
import sys
from pathlib import Path

import pytest

from fimbench import plugins
from fimbench.cli import main

PLUGINS = Path(__file__).parent / "plugins"


@pytest.fixture(autouse=True)
def workshop(tmp_path, monkeypatch):
    """An empty folder but for shop.dat, with the plugins of misfits.py installed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(PLUGINS)
    monkeypatch.setenv("PYTHONPATH", str(PLUGINS), prepend=os.pathsep)
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    Path("shop.dat").write_text("1 2\n" * 4 + "1 2 3\n" * 2 + "3\n" * 2)
    plugins._installed.cache_clear()
    yield
    plugins._installed.cache_clear()
    plugins.load.cache_clear()


@pytest.fixture
def sweep():
    """Runs a sweep on shop.dat, and returns the rows of its trials.csv."""

    def run(options):
        quick = "dataset=shop.dat repeats=1 mlflow=false summary=leads"  # which draws nothing here
        assert main([*quick.split(), *options.split()]) == 0
        latest = max(Path("results").glob("*/trials.csv"), key=os.path.getmtime)
        return list(csv.DictReader(latest.read_text().splitlines()))

    return run


@pytest.fixture
def launch():
    """Starts the command as a process of its own."""
    started = []

    def start(options):
        command = [sys.executable, "-m", "fimbench", "dataset=shop.dat", *options.split()]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(subprocess.Popen(command, text=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()
