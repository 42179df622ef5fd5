"""Copying a piped, compressed or zipped input to a plain file, which can be read twice."""

import bz2
import gzip
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from rough_sql.engine import Engine
from rough_sql.engine.files import open_input
from rough_sql.errors import InputError, cause
from rough_sql.io.read.foreign import refuse_foreign
from rough_sql.io.read.staging import new_file, writing_to_work_folder
from rough_sql.wording import listed

DECOMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_BLOCK = 1 << 20
_DAMAGE = (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


def unpacked(engine: Engine, path: Path | None) -> tuple[Path, str]:
    """The file itself or its copy, and what messages call it. No path means standard input."""
    name = path.name if path else "standard input"
    plain = _plain_file(engine, path, name)
    member = _zipped_file(plain, name)
    if member is None:
        return plain, name
    with _unpacking(name), zipfile.ZipFile(plain) as archive:
        stream = archive.open(member)
    with stream:
        return _copied(engine, stream, name), f"{name}/{member}"


def _plain_file(engine: Engine, path: Path | None, name: str) -> Path:
    suffix = path.suffix.lower() if path else ""
    if path and path.is_file() and suffix not in DECOMPRESSORS:
        return path
    if path is None and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("Nothing is piped to standard input. Pipe a table in, or name a file.")
    if path is None:
        return _copied(engine, sys.stdin.buffer, name)
    with DECOMPRESSORS.get(suffix, open)(path, "rb") as stream:
        return _copied(engine, stream, name)


def _zipped_file(path: Path, name: str) -> str | None:
    """The one file in a zip archive. None for any other file, and for a workbook, which is one."""
    with open_input(path) as file:
        opening = file.read(4)
    if opening not in (b"PK\x03\x04", b"PK\x05\x06"):
        return None
    # Several other formats are zip archives too, such as .numbers and .npz.
    refuse_foreign(name, opening)
    with _unpacking(name), zipfile.ZipFile(path) as archive:
        members = archive.namelist()
    if {"[Content_Types].xml", "mimetype"} & {*members}:
        return None
    # An archive also lists its folders, and macOS adds hidden files.
    files = [member for member in members if not re.search(r"/$|(^|/)\.[^/]*$", member)]
    if len(files) != 1:
        found = listed(files) if files else "no file"
        raise InputError(f"{name} holds {found}. Unzip it, and name the file with the table.")
    return files[0]


def _copied(engine: Engine, stream: IO[bytes], name: str) -> Path:
    copy = new_file(engine, "")
    with writing_to_work_folder(engine), copy.open("wb") as target:
        while True:
            with _unpacking(name):
                block = stream.read(_BLOCK)
            if not target.write(block):
                return copy


@contextmanager
def _unpacking(name: str) -> Iterator[None]:
    try:
        yield
    # A zip archive with a password or an unknown method raises RuntimeError.
    except (*_DAMAGE, RuntimeError) as error:
        raise InputError(f"Cannot read {name}: {cause(error)} It may be damaged.") from error
