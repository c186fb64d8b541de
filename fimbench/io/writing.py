"""Writes results to a file, which appears only once it is whole."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from tempfile import TemporaryFile
from uuid import uuid4

from fimbench.errors import FimbenchError
from fimbench.result import Result

FIMI_ENDINGS = (".txt", ".dat", ".fimi", ".out")
ENDINGS = (".csv", ".tsv", ".parquet", ".xlsx", ".html", *FIMI_ENDINGS)


@dataclass(frozen=True)
class Writer:
    add: Callable[[Result], None]  # takes a batch
    draft: Path

    @property
    def nbytes(self) -> int:
        """The size of the file so far."""
        return self.draft.stat().st_size


def check_target(path: str | PathLike[str], inputs: Iterable[str | PathLike[str]] = ()) -> None:
    """Refuses a path that has no known format, cannot be written, or is one of the inputs."""
    target = Path(path).expanduser()
    with _explained(path):
        if target.exists() and any(Path(x).exists() and target.samefile(x) for x in inputs):
            raise FimbenchError(f"{path} is an input of this run. Write to another file.")
        if target.exists() and not target.is_file():
            raise FimbenchError(f"Cannot write {path}: it is not a file. Name one, as sets.csv.")
        if target.suffix.lower() not in ENDINGS:
            raise FimbenchError(f"Cannot write {path}: end its name in {', '.join(ENDINGS)}.")
        if target.exists() and not os.access(target, os.W_OK):
            raise FimbenchError(f"Cannot write {path}: it is read-only.")
        if not (folder := Path(os.path.realpath(target)).parent).is_dir():
            raise FimbenchError(f"Cannot write {path}: there is no folder {folder}.")
        TemporaryFile(dir=folder).close()


@contextmanager
def writer(path: str | PathLike[str], like: Result) -> Iterator[Writer]:
    """Takes batches with the columns and items of `like`. On failure an older file stays whole."""
    check_target(path, like.inputs)
    target, ending = Path(path).expanduser().resolve(), Path(path).suffix.lower()
    draft = target.with_name(f".fimbench-{uuid4().hex}{ending}")
    with _explained(path):
        try:
            draft.touch(exist_ok=False)
            if target.exists():
                shutil.copymode(target, draft)
            with _open(draft, like) as add:
                yield Writer(add, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _open(path: Path, like: Result) -> AbstractContextManager[Callable[[Result], None]]:
    """Each format loads its libraries only when it is asked for."""
    if path.suffix == ".parquet":
        from fimbench.io.writers.parquet import open_parquet

        return open_parquet(path, like)
    if path.suffix == ".xlsx":
        from fimbench.io.writers.excel import open_excel

        return open_excel(path, like)
    if path.suffix == ".html":
        from fimbench.io.writers.page import open_page

        return open_page(path, like)
    from fimbench.io.writers.text import delimited, fimi, open_text

    if path.suffix in FIMI_ENDINGS:
        return open_text(fimi, path, like)
    separator = "\t" if path.suffix == ".tsv" else ","
    return open_text(lambda columns: delimited(separator, columns), path, like)


@contextmanager
def _explained(path: str | PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FimbenchError(f"Cannot write {path}: {error.strerror or error}.") from None
