import os
import signal
import socket
import subprocess
import sys
import time

import dask
import psutil
import pytest
from distributed import Client
from support import rows

import fimbench
from fimbench.cluster.connection import local_cluster, require

LIMIT = 600_000_000  # bytes

# No `if __name__ == "__main__"`: most scripts have none.
SCRIPT = """
import time, fimbench
def wait(done):
    print("mining", flush=True)
    time.sleep(600)
fimbench.mine([["x", "y"], ["x"]], 0.5, cluster="local", progress=wait)
"""


def test_an_unreachable_scheduler_is_a_clear_error():
    with socket.socket() as closed, dask.config.set({"fimbench.patience": 0.2}):
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(fimbench.FimbenchError, match=f"No Dask scheduler answers at {address}"):
            fimbench.count(rows("xy"), 1, cluster=address)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cluster": "lokal"}, "is not a cluster"),
        ({"cluster": "local", "max_length": 2}, "Did you mean 'max_len'"),
    ],
)
def test_mistakes_are_refused_before_any_worker_starts(options, message):
    with pytest.raises(fimbench.FimbenchError, match=message):
        fimbench.count(rows("xy"), 1, **options)


def test_a_worker_that_lacks_something_or_differs_is_named(client, monkeypatch):
    def version_of(name):
        return os.environ[name]

    lacking, differing = list(client.run(os.getpid))
    monkeypatch.setenv("TOY_VERSION", "2")
    client.run(lambda: os.environ.update(TOY_VERSION="1"), workers=[differing])
    with pytest.raises(fimbench.Unavailable) as raised:
        require(client, "the algorithm toy", version_of, "TOY_VERSION")
    assert f"{lacking} lacks the algorithm toy" in str(raised.value)
    assert f"{differing} has another version of the algorithm toy: 1, not 2" in str(raised.value)


def test_local_workers_listen_on_loopback_and_ctrl_c_leaves_nothing(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    (spill := tmp_path / "spill").mkdir()
    with psutil.Popen(
        [sys.executable, tmp_path / "script.py"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"DASK_TEMPORARY_DIRECTORY": str(spill)},
        # A test run in the background would pass on that Ctrl-C is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as script:
        try:
            assert script.stdout.readline() == b"mining\n"
            family = [script, *script.children(recursive=True)]
            sockets = [held for process in family for held in process.net_connections()]
            assert {held.laddr.ip for held in sockets} == {"127.0.0.1"}
            assert len(family) > 1 and any(spill.iterdir())
        finally:
            script.send_signal(signal.SIGINT)
        script.wait(60)

    def is_alive(process):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    deadline = time.monotonic() + 20
    while any(map(is_alive, family)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert not any(spill.iterdir())


def test_a_local_worker_near_its_memory_limit_still_works():
    def fill(dask_worker):
        dask_worker.ballast = b"x" * (int(0.85 * LIMIT) - psutil.Process().memory_info().rss)

    with local_cluster(1, LIMIT) as cluster, Client(cluster, set_as_default=False) as client:
        client.run(fill)
        time.sleep(0.5)  # Dask looks at the memory ten times a second
        assert client.submit(abs, -1).result(timeout=10) == 1


def test_local_workers_take_no_orders_without_their_keys():
    with local_cluster(1) as cluster:
        address = cluster.scheduler_address.replace("tls://", "tcp://")
        with dask.config.set({"fimbench.patience": 1}), pytest.raises(fimbench.FimbenchError):
            fimbench.count([[1]], min_count=1, cluster=address)
        assert fimbench.count([[1]], min_count=1, cluster=cluster) == 1
