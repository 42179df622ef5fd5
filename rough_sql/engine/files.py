"""Looking at users' files without harm, and noticing when they change."""

import os
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from rough_sql.errors import InputError

Stamps = Mapping[Path, tuple[int, ...] | None]
"""For each file, what the system says of it. That changes when it is written or replaced."""

SQLITE_OPENING = b"SQLite format 3\0"

_kept_open: list[BinaryIO] = []
_kept_open_lock = threading.Lock()


def stamps(paths: Iterable[Path]) -> Stamps:
    return {path.absolute(): _stamp(path) for path in paths}


def changed(before: Stamps) -> Path | None:
    return next((path for path, stamp in before.items() if _stamp(path) != stamp), None)


def check_unchanged(before: Stamps) -> None:
    if path := changed(before):
        raise InputError(
            f"{path} was changed, replaced or removed while it was in use. "
            "Run again, and leave it in place until the results are written or collected."
        )


def is_database(path: Path) -> bool:
    with open_input(path) as file:
        return _is_database(file)


@contextmanager
def open_input(path: Path) -> Iterator[BinaryIO]:
    """Open a file that might be a DuckDB or SQLite database which the calling program has open too.

    Under POSIX, closing any descriptor of a file drops all of the process's locks on it, and
    another process could then write to the database. So ours stays open as long as any other is.
    """
    with _kept_open_lock:
        file = _reuse(path) or path.open("rb")
    try:
        yield file
    finally:
        with _kept_open_lock:
            if os.name == "posix" and file.seekable() and _has_locks(file):
                _kept_open.append(file)
            else:
                file.close()
            for kept in list(_kept_open):
                if not _other_descriptors(os.fstat(kept.fileno())):
                    _kept_open.remove(kept)
                    kept.close()


def restore_locks(database: Path) -> None:
    """Give the calling program's connections back the lock that DuckDB drops on closing ours."""
    if sys.platform == "win32":
        return
    import fcntl

    with suppress(OSError):
        for descriptor in _other_descriptors(database.stat()):
            is_reader = fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY
            fcntl.lockf(descriptor, (fcntl.LOCK_SH if is_reader else fcntl.LOCK_EX) | fcntl.LOCK_NB)


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        found = path.stat()
    except (OSError, ValueError):
        return None
    # A copy may restore the time of modification, but not the time of the last change of status.
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


def _is_database(file: BinaryIO) -> bool:
    file.seek(0)
    return file.read(12)[8:] == b"DUCK"


def _has_locks(file: BinaryIO) -> bool:
    file.seek(0)
    return file.read(len(SQLITE_OPENING)) == SQLITE_OPENING or _is_database(file)


def _reuse(path: Path) -> BinaryIO | None:
    for file in _kept_open:
        if os.path.samestat(os.fstat(file.fileno()), path.stat()):
            _kept_open.remove(file)
            file.seek(0, os.SEEK_END)  # This empties the buffer, which may be out of date.
            file.seek(0)
            return file
    return None


def _other_descriptors(file: os.stat_result) -> list[int]:
    """Those that this process has for a file, besides the ones that we keep open."""
    found = []
    with suppress(OSError):
        listed = {int(entry.name) for entry in Path("/dev/fd").iterdir()}
        for descriptor in listed - {kept.fileno() for kept in _kept_open}:
            with suppress(OSError):
                if os.path.samestat(os.fstat(descriptor), file):
                    found.append(descriptor)
    return found
