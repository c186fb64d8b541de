"""Any program with the interface of the FIMI workshops: `PROGRAM DATA MIN_COUNT [OUT]`.

Its file has a line such as `4 9 (17)` for each set. It prints the number of sets, and then how many
there are of each length.
"""

import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

import fimbench
from fimbench.errors import unknown
from fimbench.itemsets import offsets_of
from fimbench_algorithms.peers.calling import Timer

NAMES = {"frequent": "fim_all", "closed": "fim_closed", "maximal": "fim_maximal"}
ROWS_A_STEP = 1 << 18
BYTES_A_BATCH = 1 << 22
COUNTS_NEGATIVE = bytes.maketrans(b"()", b"- ")


class Style(NamedTuple):
    leading: dict[str, str]  # a first argument, by task
    shortest: int  # the length that its printed numbers start at


STYLES = {
    "fimi": Style({}, 0),
    "lcm5": Style({"frequent": "Ff", "closed": "Cf", "maximal": "Mf"}, 0),
    "grahne-zhu": Style({}, 1),
}


@fimbench.algorithm(tasks=NAMES)
def program(
    data: fimbench.Transactions,
    min_count: int,
    *,
    task: str,
    counting: bool,
    timed: Timer,
    path: str = "",
    style: str = "fimi",
) -> Iterator[fimbench.Patterns | int]:
    """A peer: the FIMI-style program at path=, or a folder of fim_all, fim_closed and fim_maximal.

    style: "fimi", "lcm5" (which takes the task as its first argument) or "grahne-zhu".
    """
    if style not in STYLES:
        raise unknown("style", style, STYLES)
    leading, shortest = STYLES[style]
    command = [_executable(path, task), *([leading[task]] if leading else [])]
    with TemporaryDirectory(prefix="fimbench-") as folder:
        source, out = Path(folder, "data.dat"), Path(folder, "sets.txt")
        _write_rows(data, source)
        command += [str(source), str(min_count), *([] if counting else [str(out)])]
        with timed:
            run = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if data.item_counts().max(initial=0) < min_count:
            return  # programs fail in many ways when nothing is frequent
        if run.returncode or not (counting or out.exists()):
            raise _failure(run)
        yield from [_printed_count(run, shortest)] if counting else _read_sets(data, out)


def _executable(path: str, task: str) -> str:
    if not path:
        raise fimbench.Unavailable("algo=program needs algo.path=, the program's file or folder.")
    named = Path(path).expanduser()
    named = named / NAMES[task] if named.is_dir() else named
    if found := shutil.which(named.absolute()) or shutil.which(named):
        return str(found)
    raise fimbench.Unavailable(f"There is no program at {named}.")


def _write_rows(data: fimbench.Transactions, path: Path) -> None:
    """A row a line, with ids for labels."""
    import pyarrow as pa
    import pyarrow.compute as pc

    rows = pa.LargeListArray.from_arrays(data.offsets, data.ids)
    with path.open("w", newline="\n") as file:
        for first in range(0, len(rows), ROWS_A_STEP):
            part = pa.concat_arrays([rows.slice(first, ROWS_A_STEP)])
            lines = pc.binary_join(part.cast(pa.list_(pa.string())), " ")
            file.write("\n".join(lines.to_pylist()) + "\n")


def _printed_count(run: "subprocess.CompletedProcess[str]", shortest: int) -> int:
    words = run.stdout.split()
    if not words or not all(map(str.isdecimal, words)):
        raise _failure(run)
    total, *by_length = map(int, words)
    if sum(by_length) != total:
        raise _failure(run)
    return sum(by_length[1 - shortest :])  # without the empty set


def _read_sets(data: fimbench.Transactions, path: Path) -> Iterator[fimbench.Patterns]:
    with path.open("rb") as file:
        while text := file.read(BYTES_A_BATCH) + file.readline():
            try:
                numbers = np.fromstring(text.translate(COUNTS_NEGATIVE), np.int64, sep=" ")
            except ValueError:
                numbers = np.zeros(1, np.int64)
            ends, ids = np.flatnonzero(numbers < 0), numbers[numbers >= 0]
            if numbers[-1] >= 0 or ids.max(initial=0) >= len(data.items):
                raise fimbench.FimbenchError("The program's lines are not like `4 9 (17)`.")
            lengths = np.diff(ends, prepend=-1) - 1
            offsets, counts = offsets_of(lengths[lengths > 0]), -numbers[ends[lengths > 0]]
            yield fimbench.Patterns.from_arrays(data, offsets, ids, counts)


def _failure(run: "subprocess.CompletedProcess[str]") -> fimbench.FimbenchError:
    said = " ".join((run.stderr + run.stdout).split())[:200]
    name = Path(run.args[0]).name  # reports are made to be shared
    return fimbench.FimbenchError(
        f"{name} gave no answer in this style (exit status {run.returncode}): {said}"
    )
