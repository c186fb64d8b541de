import json
import subprocess
import sys
import time

import psutil
import pytest

distributed = pytest.importorskip("distributed")


class Processes:
    """A scheduler and its workers, each started as a user would, on loopback."""

    def __init__(self, folder):
        self.folder, self.started = folder, []
        self.file = folder / "scheduler.json"
        self._start("scheduler", "--port", "0")

    def _start(self, *arguments, **options):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *local, "--scheduler-file", self.file]
        log = (self.folder / f"{len(self.started)}.log").open("w")
        with log:
            self.started.append(
                subprocess.Popen(command, stdout=log, stderr=log, cwd=self.folder, **options)
            )
        return self.started[-1]

    def add_worker(self, **options):
        return self._start(
            "worker", "--nthreads", "1", "--no-nanny", "--local-directory", self.folder, **options
        )

    @property
    def address(self):
        for _ in range(1200):
            try:
                return json.loads(self.file.read_text())["address"]
            except (OSError, ValueError):
                time.sleep(0.05)
        raise TimeoutError("the scheduler did not start")

    def close(self):
        for process in self.started:
            if process.poll() is None:
                for child in psutil.Process(process.pid).children(recursive=True):
                    child.kill()
                process.kill()
            process.wait()


@pytest.fixture(scope="session")
def processes(tmp_path_factory):
    started = Processes(tmp_path_factory.mktemp("dask"))
    try:
        started.add_worker(), started.add_worker()
        yield started
    finally:
        started.close()


@pytest.fixture(scope="session")
def client(processes):
    with distributed.Client(processes.address, set_as_default=False) as connected:
        connected.wait_for_workers(2, timeout=120)
        yield connected


@pytest.fixture
def task_size():
    """Small tasks make small data take every path that large data does."""
    import dask

    with dask.config.set({"fimbench.task-size": "64MB"}):
        yield lambda size: dask.config.set({"fimbench.task-size": size})
