"""Folders that belong to one running job, and are cleared later if that job is killed.

A job holds a lock on a file inside its folder. The system frees the lock however the job ends.
"""

import os
import platform
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

# Locks on a network disk may not reach other machines, so each clears only its own folders.
_LOCK_FILE = f"rough-sql@{platform.node()}.lock"


def try_lock(file: IO[bytes]) -> bool | None:
    """Lock a file until it is closed. False if another has the lock, None if there are no locks."""
    if sys.platform == "win32":
        return None
    import fcntl

    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError:
        return None
    return True


@contextmanager
def own_folder(parent: str | Path | None = None, prefix: str = "rough-sql-") -> Iterator[Path]:
    """A new private folder, by default in the system's temporary one."""
    folder = Path(tempfile.mkdtemp(prefix=prefix, dir=parent)).absolute()
    try:
        with (folder / "new.lock").open("wb") as lock:
            # The file gets its real name only once locked, or another job would think it abandoned.
            if try_lock(lock):
                Path(lock.name).rename(folder / _LOCK_FILE)
            for other in folder.parent.glob(f"{prefix}*"):
                if other != folder:
                    _clear_if_abandoned(other)
            try:
                yield folder
            finally:
                _empty(folder)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _clear_if_abandoned(folder: Path) -> None:
    with suppress(OSError), (folder / _LOCK_FILE).open("r+b") as lock:
        if try_lock(lock) and not folder.is_symlink() and folder.stat().st_uid == os.getuid():
            _empty(folder)
            shutil.rmtree(folder)


def _empty(folder: Path) -> None:
    """Remove all but the lock file, by which a later job finds what a kill here would leave."""
    with suppress(OSError):
        for path in folder.iterdir():
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            elif path.name != _LOCK_FILE:
                path.unlink()
