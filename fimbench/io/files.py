"""From a path, a folder, a glob or standard input to open, unpacked files and their text."""

import bz2
import codecs
import glob
import gzip
import io
import lzma
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import numpy as np

from fimbench.errors import FimbenchError, unknown
from fimbench.io import limits

STANDARD_INPUT = "-"
BLOCK = 1 << 18  # bytes; with its codes, it fits the processor's cache
NEWLINE = ord("\n")
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "gb18030", "cp932", "cp949"]
_UNPACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open, b"BZh9": bz2.open}
_WORKBOOK_MEMBERS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_DAMAGE = (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile, UnicodeError)


class Part(NamedTuple):
    name: str  # for messages
    ending: str  # in lower case, without that of the packing
    file: Any  # binary, with `peek`


def find(source: str | Path) -> list[Path]:
    """The files that a path, a folder or a glob stands for."""
    path = Path(source).expanduser()
    with explained(source):
        if path.is_dir():
            found = [x for x in path.rglob("*") if _is_data(x.relative_to(path))]
        elif path.exists():
            return [path]
        else:
            found = list(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
        if found := sorted(filter(Path.is_file, found)):
            return found
        if path.is_dir() or "*" in str(path):
            raise FimbenchError(f"There are no files in {source}.")
        beside = path.parent.iterdir() if path.parent.is_dir() else ()
        nearest = str(unknown("file", path.name, (x.name for x in beside))).partition(" Did")[2]
    raise FimbenchError(f"There is no file {source}.{nearest and ' Did' + nearest}")


def _is_data(path: PurePath) -> bool:
    """Systems and tools leave such files as .DS_Store, _SUCCESS and ~$book.xlsx among the parts."""
    return not any(name.lower().startswith((".", "_", "~$", "readme")) for name in path.parts)


def open_parts(paths: list[Path]) -> Iterator[Part]:
    for path in paths:
        with explained(path), path.open("rb") as file:
            limits.check(path, path.stat().st_size, limits.LARGEST_FILE, "bytes")
            yield from _unpacked(str(path), PurePath(path), file)


def open_stream(source: Any) -> Iterator[Part]:
    """The parts of an open file, or of standard input."""
    name = "standard input" if source == STANDARD_INPUT else str(getattr(source, "name", "input"))
    file = sys.stdin.buffer if source == STANDARD_INPUT else source
    with explained(name):
        if not hasattr(file, "peek"):
            content = file.read()
            file = io.BufferedReader(
                io.BytesIO(content.encode() if isinstance(content, str) else content)
            )
        yield from _unpacked(name, PurePath(name), file)


def _unpacked(name: str, path: PurePath, file: Any) -> Iterator[Part]:
    start = file.peek(8)
    if unpack := next((u for magic, u in _UNPACKERS.items() if start.startswith(magic)), None):
        with unpack(file) as inner:
            yield Part(name, PurePath(path.stem).suffix.lower(), inner)
    elif start.startswith(b"PK\x03\x04"):
        yield from _members(name, seekable(file))
    else:
        yield Part(name, path.suffix.lower(), file)


def _members(name: str, file: Any) -> Iterator[Part]:
    with zipfile.ZipFile(file) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if _WORKBOOK_MEMBERS.intersection(archive.namelist()):
            limits.check(name, size, limits.LARGEST_WORKBOOK, "unpacked bytes")
            file.seek(0)
            yield Part(name, ".xlsx", file)
            return
        limits.check(name, size, limits.LARGEST_FILE, "unpacked bytes")
        for member in sorted(archive.namelist()):
            if not member.endswith("/") and _is_data(path := PurePath(member)):
                try:
                    inner = archive.open(member)
                except RuntimeError as error:  # a password, or a rare kind of packing
                    raise FimbenchError(f"Cannot unpack {name}: {error}.") from None
                with inner:
                    yield Part(f"{name}/{member}", path.suffix.lower(), inner)


def seekable(file: Any) -> Any:
    on_disk = isinstance(file, io.BufferedReader) and file.seekable()
    return file if on_disk else io.BufferedReader(io.BytesIO(file.read()))


@contextmanager
def explained(place: object) -> Iterator[None]:
    """Words the failures of the system and of unpacking."""
    try:
        yield
    except _DAMAGE as error:
        reason = getattr(error, "strerror", None) or f"it is cut off or damaged ({error})"
        raise FimbenchError(f"Cannot read {place}: {reason}.") from None


def text_blocks(part: Part) -> Iterator[tuple[int, bytes]]:
    """Runs of whole lines as UTF-8, each with its first line's number. Lines end in a newline."""
    decoder, pending, line, size = None, b"", 1, 0
    while True:
        with explained(f"{part.name} from line {line:,} on"):
            # To a line's end, so that no letter is cut; and in growing steps along a long line.
            raw = part.file.read(max(BLOCK, len(pending))) + part.file.readline(BLOCK)
            decoder = decoder or (None if raw.isascii() else _decoder(raw))
            pending += decoder.decode(raw, not raw).encode() if decoder else raw
        size += len(raw)
        limits.check(part.name, size, limits.LARGEST_FILE, "unpacked bytes")
        if (at := pending.find(0)) >= 0:
            line += pending.count(b"\n", 0, at)
            raise FimbenchError(f"{part.name} is not text: line {line:,} has a NUL byte.")
        if not raw and pending and not pending.endswith(b"\n"):
            pending += b"\n"
        cut = pending.rfind(b"\n") + 1 or pending.rfind(b"\r", 0, -1) + 1
        block, pending = pending[:cut], pending[cut:]
        limits.check(f"Line {line:,} of {part.name}", len(pending), limits.LONGEST_LINE, "bytes")
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if block:
            yield line, block
            line += int(np.count_nonzero(np.frombuffer(block, np.uint8) == NEWLINE))
        if not raw:
            return


def _decoder(raw: bytes) -> codecs.IncrementalDecoder:
    import chardet

    found = chardet.detect(raw, max_bytes=len(raw), include_encodings=ENCODINGS)["encoding"]
    return codecs.getincrementaldecoder(found or "latin-1")()


def text_lines(part: Part) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, stripped and numbered."""
    for first, block in text_blocks(part):
        lines = enumerate(map(str.strip, block.decode().split("\n")), first)
        yield from ((number, line) for number, line in lines if line)
