"""Folders that belong to one running job, and are cleared later if that job is killed.

A job holds a lock on a file inside its folder. The system frees the lock however the job ends.
"""

import platform
import shutil
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import lock_descriptor

_LOCK = "lock"
_REMOVERS = 16
# Locks on a network disk may not reach other machines, so each clears only its own folders.
_MARK = f"locked@{platform.node()}"


@contextmanager
def own_folder(parent: str | Path | None = None, prefix: str = "rough-sql-") -> Iterator[Path]:
    """A new private folder, by default in the system's temporary one."""
    folder = Path(tempfile.mkdtemp(prefix=prefix, dir=parent)).absolute()
    try:
        with (folder / _LOCK).open("wb") as lock:
            # Marked only once locked, or another job would think it abandoned. On a disk
            # without locks it is never marked.
            with suppress(OSError):
                if lock_descriptor(lock.fileno(), blocking=False):
                    (folder / _MARK).touch()
            for other in folder.parent.glob(f"{prefix}*"):
                if other != folder and _is_abandoned(other, folder.stat().st_uid):
                    _remove(other)
            yield folder
    finally:
        _remove(folder)


def remove_folders(folders: Sequence[Path]) -> None:
    """Many at a time, since a disk may take milliseconds to free each file."""

    def remove(some: Sequence[Path]) -> None:
        for folder in some:
            shutil.rmtree(folder, ignore_errors=True)

    # Python may refuse new threads as it exits, so this one goes over all the folders too.
    shares = (folders[start::_REMOVERS] for start in range(1, min(len(folders), _REMOVERS)))
    threads = [threading.Thread(target=remove, args=[share]) for share in shares]
    with suppress(RuntimeError):
        for thread in threads:
            thread.start()
    remove(folders)
    for thread in filter(threading.Thread.is_alive, threads):
        thread.join()


def _is_abandoned(folder: Path, owner: int) -> bool:
    with suppress(OSError):
        if (folder / _MARK).exists() and not folder.is_symlink() and folder.stat().st_uid == owner:
            # Without its lock file, it was already being removed.
            if not (folder / _LOCK).exists():
                return True
            with (folder / _LOCK).open("r+b") as lock:
                return lock_descriptor(lock.fileno(), blocking=False)
    return False


def _remove(folder: Path) -> None:
    """The mark goes last, so that a later job finds what a kill here would leave."""
    with suppress(OSError):
        for path in folder.iterdir():
            if path.is_dir() and not path.is_symlink():
                remove_folders([inner for inner in path.iterdir() if inner.is_dir()])
                shutil.rmtree(path, ignore_errors=True)
            elif path.name != _MARK:
                path.unlink(missing_ok=True)
        (folder / _MARK).unlink(missing_ok=True)
        folder.rmdir()
