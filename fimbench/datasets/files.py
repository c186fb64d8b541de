"""Finds a data set's file on this machine, or downloads it."""

import os
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import platformdirs

from fimbench.errors import FimbenchError, Unavailable

T = TypeVar("T")

COMPRESSIONS = ("", ".xz", ".gz", ".bz2")
PATIENCE = 15  # seconds of silence from a server


def cache_folder() -> Path:
    return platformdirs.user_cache_path("fimbench") / "datasets"


def find(file: str) -> Path | None:
    """The file, compressed or not, anywhere under FIMBENCH_DATA or else in the cache."""
    wanted = {(file + ending).casefold() for ending in COMPRESSIONS}
    own = os.environ.get("FIMBENCH_DATA")
    for top in [Path(own).expanduser(), cache_folder()] if own else [cache_folder()]:
        for folder, subfolders, names in os.walk(top):
            subfolders.sort()
            if found := [name for name in names if name.casefold() in wanted]:
                return Path(folder, min(found))
    return None


def may_download() -> bool:
    return os.environ.get("FIMBENCH_OFFLINE", "").casefold() in ("", "0", "false", "no")


def obtain(address: str, load: Callable[[Path], T]) -> T:
    """What `load` makes of the file at this address. It is cached only if `load` accepts it."""
    file = address.rpartition("/")[2]
    if path := find(file):
        return load(path)
    advice = (
        f"Put {file}, from {address}, in {cache_folder()} or in a folder named by FIMBENCH_DATA."
    )
    if not may_download():
        raise Unavailable(f"{file} is not on this machine, and FIMBENCH_OFFLINE is set. {advice}")
    mirror = os.environ.get("FIMBENCH_MIRROR")
    source = f"{mirror.rstrip('/')}/{file}" if mirror else address
    try:
        return load(_download(source, cache_folder() / file, load))
    except (OSError, ValueError) as error:
        raise Unavailable(f"Could not download {source} ({error}). {advice}") from None


def _download(address: str, target: Path, check: Callable[[Path], object]) -> Path:
    from http.client import HTTPException
    from urllib.request import urlopen

    target.parent.mkdir(parents=True, exist_ok=True)
    # Beside the cache and not in it, where another process would find half a file.
    with TemporaryDirectory(dir=target.parent.parent) as folder:
        arrived = Path(folder, target.name)
        try:
            with urlopen(address, timeout=PATIENCE) as response:
                arrived.write_bytes(response.read())
        except HTTPException:
            raise OSError("the transfer was cut off") from None
        try:
            check(arrived)
        except FimbenchError:
            raise OSError("what arrived is not this data set") from None
        return arrived.replace(target)
