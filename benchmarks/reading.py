"""How fast synthetic data is read and written, beside pandas, pyfim and a plain write.

python benchmarks/reading.py [fimi] [orders] [lists] [writing] [--scale=0.1]
"""

import argparse
import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from timing import seconds

import fimbench
from fimbench.itemsets import Itemsets, offsets_of

ITEMS = 20_000


def baskets(rows: int) -> Itemsets:
    """About ten items a row, with Zipf's frequencies."""
    random = np.random.default_rng(0)
    offsets = offsets_of(1 + random.poisson(9, rows))
    ids = (ITEMS ** random.random(offsets[-1])).astype(np.int32)
    return Itemsets(offsets, ids, range(ITEMS))


def fimi(folder: Path, scale: float) -> None:
    for rows in (int(200_000 * scale), int(2_000_000 * scale)):
        sets = baskets(min(rows, 100_000))
        text = "".join(" ".join(map(str, sorted(set(row)))) + "\n" for row in sets)
        size = (folder / "a.dat").write_text(text * (rows // len(sets)))
        fimbench.read(folder / "a.dat")
        took = seconds(lambda: fimbench.read(folder / "a.dat"))
        print(f"FIMI text, {size / 1e6:.0f} MB: {took:.3f} s, {size / 1e6 / took:.0f} MB/s")


def with_pandas(path: Path) -> object:
    import pandas as pd

    return pd.read_csv(path).groupby("Order")["Product"].agg(list).tolist()


def measured(read: Callable[[Path], object], path: Path) -> tuple[float, float]:
    """Seconds, and peak megabytes above those after a warm-up (Linux)."""

    def megabytes(field: str) -> float:
        return int(Path("/proc/self/status").read_text().split(field)[1].split()[0]) / 1e3

    read(path.with_name("small.csv"))
    before, start = megabytes("VmRSS:"), perf_counter()
    read(path)
    return perf_counter() - start, megabytes("VmHWM:") - before


def orders(folder: Path, scale: float) -> None:
    import pyarrow as pa
    import pyarrow.csv

    for rows in (int(100_000 * scale), int(1_000_000 * scale)):
        sets = baskets(rows)
        order = np.repeat(np.arange(rows), sets.lengths)
        names = pa.array([f"product {at}" for at in range(ITEMS)])
        columns = {"Order": 5_000_000 + order, "Product": names.take(sets.ids)}
        lines = pa.table(columns | {"Quantity": 1 + sets.ids % 3})
        plain = pyarrow.csv.WriteOptions(quoting_style="none")
        pyarrow.csv.write_csv(lines, folder / "a.csv", plain)
        pyarrow.csv.write_csv(lines[:5000], folder / "small.csv", plain)
        for name, read in (("fimbench", fimbench.read), ("pandas", with_pandas)):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
                took, peak = child.submit(measured, read, folder / "a.csv").result()
            print(f"{len(order):,} order lines, {name}: {took:.2f} s, {peak:.0f} MB")


def lists(_: Path, scale: float) -> None:
    import fim

    for size in (100, 10_000, int(300_000 * scale)):
        numbers = [list(row) for row in baskets(size)]
        words = [[f"item {item}" for item in row] for row in numbers]
        for kind, rows in (("numbers", numbers), ("words", words)):
            ours = seconds(lambda rows=rows: fimbench.read(rows))  # type: ignore[misc]
            # With nothing frequent, little is left but its conversion.
            theirs = seconds(lambda rows=rows: fim.eclat(rows, supp=100))  # type: ignore[misc]
            print(f"{size:,} lists of {kind}: {1e3 * ours:.3g} ms, pyfim {1e3 * theirs:.3g} ms")


def writing(folder: Path, scale: float) -> None:
    data = fimbench.read(baskets(100_000).to_tuples().tolist())
    counts = np.random.default_rng(0).geometric(0.01, len(data))
    batch = fimbench.Patterns.from_arrays(data, data.offsets, data.ids, counts)
    sets = fimbench.Stream(lambda: iter([batch] * int(100 * scale)), "")
    for path in (folder / "a.txt", folder / "a.csv", folder / "a.parquet"):
        batch.write(path)
        content = path.read_bytes()
        path.unlink()
        start = perf_counter()
        written = sets.write(path)
        took, size = perf_counter() - start, path.stat().st_size
        path.unlink()
        start = perf_counter()
        with path.open("wb") as file:
            file.writelines([content] * (size // len(content)))
        plain = perf_counter() - start
        path.unlink()
        print(f"{written:,} sets to {path.suffix}, {size / 1e6:.0f} MB: ", end="")
        print(f"{took:.2f} s, a plain write {plain:.2f} s")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (fimi, orders, lists, writing)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--scale", type=float, default=1)
    options = parser.parse_args()
    for name in options.parts:
        with TemporaryDirectory() as scratch:
            parts[name](Path(scratch), options.scale)
