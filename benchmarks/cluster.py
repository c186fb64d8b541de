"""Mining Parquet files on one and two Dask workers, beside Spark's FPGrowth on the same cores.

    python benchmarks/cluster.py [SHARE]    times, at a share of the full size; needs pyspark
    python benchmarks/cluster.py memory     50 million rows on workers that cannot hold them

Start-up is left out: each system first mines a small file. Without pyspark its column is blank.
"""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import repeat
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Timer
from time import perf_counter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from distributed import Client

import fimbench
from fimbench.cluster.connection import local_cluster
from fimbench.datasets import quest
from fimbench.datasets.entries import QuestShape

MIN_SUPPORT = 0.001
CAP = 1_200_000_000  # bytes for both workers of the memory check
BLOCKS_A_FILE = 4
PATIENCE = 600  # seconds, after which Spark is stopped

Mine = Callable[[Path, float], int | None]  # the number of sets, unless it was stopped


def write(folder: Path, blocks: Iterable[fimbench.Transactions]) -> int:
    """Saves the rows as a column of lists. Returns the bytes that they take as arrays."""
    folder.mkdir()
    size = 0
    tables: list[pa.Table] = []

    def flush() -> None:
        path = folder / f"{len(list(folder.iterdir())):04}.parquet"
        with pq.ParquetWriter(path, tables[0].schema) as file:
            while tables:
                file.write_table(tables.pop(0))

    for block in blocks:
        labels = np.array(block.items, np.int32)[block.ids]
        tables.append(pa.table({"items": pa.ListArray.from_arrays(block.offsets, labels)}))
        size += block.nbytes
        if len(tables) == BLOCKS_A_FILE:
            flush()
    if tables:
        flush()
    return size


@contextmanager
def on_dask(workers: int) -> Iterator[Mine]:
    with local_cluster(workers) as cluster, Client(cluster) as client:
        yield lambda folder, support: len(fimbench.mine(folder, support, cluster=client))


@contextmanager
def on_spark(cores: int) -> Iterator[Mine]:
    from pyspark.ml.fpm import FPGrowth
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.memory": "12g",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "ERROR",
    }
    with SparkSession.builder.master(f"local[{cores}]").config(map=settings).getOrCreate() as spark:

        def mine(folder: Path, support: float) -> int | None:
            deadline = perf_counter() + PATIENCE
            (alarm := Timer(PATIENCE, spark.sparkContext.cancelAllJobs)).start()
            try:
                model = FPGrowth(minSupport=support).fit(spark.read.parquet(str(folder)))
                return model.freqItemsets.count()
            except Exception:
                if perf_counter() < deadline:
                    raise
                return None
            finally:
                alarm.cancel()

        yield mine


def compare(scratch: Path, share: float) -> None:
    copies, rows = max(round(57 * share), 1), int(10_000_000 * share)
    retail = fimbench.dataset("retail")
    workloads = {
        f"retail repeated to {copies * len(retail):,} rows": repeat(retail, copies),
        f"{rows:,} synthetic Quest rows": quest.blocks(QuestShape(10, 4, rows)),
    }
    write(scratch / "warm", repeat(fimbench.dataset("T10I4D2K"), 8))
    for name, blocks in workloads.items():
        write(scratch / name.replace(",", ""), blocks)
    systems = [on_dask(1), on_dask(2), *([on_spark(2)] if find_spec("pyspark") else [])]
    times: dict[str, list[float]] = {name: [] for name in workloads}
    sets: dict[str, int] = {}
    for system in systems:
        with system as mine:
            mine(scratch / "warm", 0.01)
            for name in workloads:
                start = perf_counter()
                found = mine(scratch / name.replace(",", ""), MIN_SUPPORT)
                times[name].append(perf_counter() - start)
                if found is not None and sets.setdefault(name, found) != found:
                    raise SystemExit(f"{name}: {found:,} sets and {sets[name]:,} disagree.")
    print(
        "| data | sets | 1 worker, s | 2 workers, s | gain | Spark, s | lead |\n|---"
        + "|--:" * 6
        + "|"
    )
    for name, (one, two, *spark) in times.items():
        over = "over " * (max(spark, default=0) >= PATIENCE)
        against = f"{over}{spark[0]:.3g} | {over}{spark[0] / two:.1f}x" if spark else " | "
        print(f"| {name} | {sets[name]:,} | {one:.3g} | {two:.3g} | {one / two:.2f}x | {against} |")


def worker_facts(dask_worker: Any) -> tuple[int, int, float, int]:
    """Peak memory, bytes sent to other workers, processor seconds and tasks (Linux)."""
    peak = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    sent, tasks = dask_worker.transfer_outgoing_bytes_total, dask_worker.state.executed_count
    return 1024 * int(peak), sent, sum(os.times()[:2]), tasks


def check_memory(scratch: Path) -> None:
    size = write(scratch / "rows", quest.blocks(QuestShape(10, 4, 50_000_000)))
    with local_cluster(2, CAP) as cluster, Client(cluster) as client:
        before = set(client.run(os.getpid).values())
        found = fimbench.mine(scratch / "rows", MIN_SUPPORT, cluster=client)
        restarted = len(before - set(client.run(os.getpid).values()))
        peak, sent, seconds, tasks = map(sum, zip(*client.run(worker_facts).values(), strict=True))
    print(
        f"{found.rows:,} synthetic Quest rows, {size / 1e6:,.0f} MB as arrays: {len(found):,} sets"
    )
    print(f"workers: cap {CAP / 1e6:,.0f} MB, peak {peak / 1e6:,.0f} MB, {restarted} restarted")
    print(f"{tasks:,} tasks, {seconds:.0f} processor seconds, {sent / 1e6:,.0f} MB between workers")


if __name__ == "__main__":
    (what,) = sys.argv[1:] or ["1"]
    with TemporaryDirectory() as folder:
        check_memory(Path(folder)) if what == "memory" else compare(Path(folder), float(what))
