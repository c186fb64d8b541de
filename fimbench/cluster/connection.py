"""From `cluster=` to a Dask client whose workers can do the job."""

import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib.machinery import ModuleSpec
from importlib.metadata import version
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import dask
import platformdirs
from distributed import Client, KilledWorker, LocalCluster
from distributed.client import FutureCancelledError
from distributed.deploy.cluster import Cluster

from fimbench.errors import FimbenchError, Unavailable
from fimbench.memory import available_memory
from fimbench.query import usable_cores

DISTRIBUTION = "fimbench-mining"
LOOPBACK = "127.0.0.1"
LOCAL_SHARE = 0.75  # of the free memory, for local workers: the rest is for the results
MEMORY_A_WORKER = 1 << 30  # bytes; with less than this for each core, fewer workers start
LOCAL_SETTINGS = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
    # A worker that is paused with nothing left to spill would wait for ever. Spill early instead.
    "distributed.worker.memory.pause": False,
    "distributed.worker.memory.target": 0.25,
    "distributed.worker.memory.spill": 0.6,
}


@contextmanager
def connect(cluster: Any) -> Iterator[Client]:
    """A client for "local", a scheduler's address, a Dask cluster or a `Client`."""
    with ExitStack() as stack:
        client = _client(cluster, stack)
        try:
            client.wait_for_workers(1, timeout=patience())
        except TimeoutError:
            raise FimbenchError(
                "The cluster has no workers: start some with `dask worker`."
            ) from None
        require(client, "fimbench", version, DISTRIBUTION)
        try:
            yield client
        except KilledWorker as error:
            raise FimbenchError(
                f"Workers kept dying in the step {error.task}, probably for want of memory. "
                "Give them more, or lower Dask's setting fimbench.task-size."
            ) from None
        except FutureCancelledError as error:
            raise FimbenchError(f"The cluster dropped the work: {error}") from None


def patience() -> float:
    """Seconds to wait for a scheduler to answer, or for a worker to appear."""
    return float(dask.config.get("fimbench.patience", 5))


def workers_of(client: Client) -> dict[str, dict[str, Any]]:
    """What the scheduler knows of each worker, by address."""
    return client.scheduler_info(n_workers=-1)["workers"]


def require(client: Client, what: str, find_version: Callable[[str], str], name: str) -> None:
    """Names each worker that lacks something, or has another version of it."""
    ours, faults = find_version(name), []
    for worker, theirs in client.run(find_version, name, on_error="return").items():
        if isinstance(theirs, Exception):
            faults.append(f"Worker {worker} lacks {what} ({theirs}).")
        elif theirs != ours:
            faults.append(f"Worker {worker} has another version of {what}: {theirs}, not {ours}.")
    if faults:
        raise Unavailable(" ".join(faults))


def _client(cluster: Any, stack: ExitStack) -> Client:
    if isinstance(cluster, Client):
        return cluster
    if str(cluster).casefold() == "local":
        cluster = stack.enter_context(local_cluster())
    elif not (isinstance(cluster, Cluster) or (isinstance(cluster, str) and ":" in cluster)):
        raise FimbenchError(
            f"cluster={cluster} is not a cluster: give local, a scheduler's address such as "
            "tcp://host:8786, or a Dask Client."
        )
    try:
        client = Client(cluster, timeout=patience(), set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise FimbenchError(f"No Dask scheduler answers at {cluster} ({error}).") from None
    stack.callback(client.close)
    return client


@contextmanager
def local_cluster(workers: int | None = None, memory: int | None = None) -> Iterator[LocalCluster]:
    """Worker processes that listen on loopback only, and share `memory` bytes."""
    memory = memory or int(LOCAL_SHARE * available_memory())
    workers = workers or max(min(usable_cores(), memory // MEMORY_A_WORKER), 1)
    # Not the system's temporary folder, which is often held in memory.
    disk = dask.config.get("temporary-directory", None)
    disk = disk or platformdirs.user_cache_path("fimbench", ensure_exists=True)
    with (
        TemporaryDirectory(prefix="spill-", dir=disk, ignore_cleanup_errors=True) as spill,
        dask.config.set({"temporary-directory": spill, **LOCAL_SETTINGS}),
        dask.config.set(_allocator_settings(memory // workers)),
        patch.dict(os.environ),  # Dask puts its workers' settings there
        # Else each worker would run the user's script again, unless that guards against it.
        patch.object(sys.modules["__main__"], "__spec__", ModuleSpec("__main__", None)),
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=memory // workers,
            host=LOOPBACK,
            security=True,  # keys made for this run, which keep the machine's other users out
            dashboard_address=None,
            worker_dashboard_address=None,
            scheduler_kwargs={"dashboard_address": f"{LOOPBACK}:0"},
            silence_logs=logging.CRITICAL,
        ) as cluster,
    ):
        yield cluster


def _allocator_settings(memory: int) -> dict[str, int | str]:
    """Workers reuse freed arrays, but keep only a small share of their memory for that."""
    reused = min(32 << 20, memory // 256)  # with Dask's own value, none is
    settings: dict[str, int | str] = {
        "MALLOC_MMAP_THRESHOLD_": reused,
        "MALLOC_TRIM_THRESHOLD_": 2 * reused,
        "ARROW_DEFAULT_MEMORY_POOL": "system",
    }
    return {f"distributed.nanny.pre-spawn-environ.{name}": settings[name] for name in settings}
