"""One output while it is being written."""

import os
import shutil
import stat
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Protocol

from rough_sql.engine.folders import own_folder
from rough_sql.io.places import Input, TableId

_HIDDEN = ".rough-sql-"


class Store(Protocol):
    """A place other than a local file, to which a finished draft is sent."""

    def check(self, target: Any, inputs: Sequence[Input]) -> TableId | None:
        """Refuse a target that may not be written. In a database, return which table it is."""

    def write(self, target: Any, draft: Path) -> None:
        """Do as much as can be done with nothing yet to be seen."""

    def commit(self) -> None: ...


class Draft:
    """Write to `path`, then `seal`, then `publish`.

    A rename is atomic only within one file system, so the bytes must end up on the target's. On
    Linux they go to a nameless file (O_TMPFILE), which vanishes even if the process is killed.
    Elsewhere they go to a hidden folder beside the target, which the next run clears.
    """

    def __init__(self, target: Path, name: str, cleanup: ExitStack, *, is_streamed: bool) -> None:
        """`name` is the last part of `path`.

        `is_streamed` says that the writer only opens `path` and writes, and never replaces it.
        `path` can then be a link to the nameless file. Otherwise `seal` has to copy it there.
        """
        self._target = target.resolve()
        self._nameless: Path | None = None
        with suppress(OSError, AttributeError):
            descriptor = os.open(self._target.parent, os.O_TMPFILE | os.O_RDWR, 0o666)
            cleanup.callback(os.close, descriptor)
            link = Path(f"/proc/{os.getpid()}/fd/{descriptor}")
            if os.path.samestat(link.stat(), os.fstat(descriptor)):
                self.path = cleanup.enter_context(own_folder()) / name
                if is_streamed:
                    self.path.symlink_to(link)
                self._nameless = link
        if not self._nameless:
            folder = cleanup.enter_context(own_folder(self._target.parent, _HIDDEN))
            self.path = folder / name

    def seal(self) -> None:
        """Get the bytes onto the target's disk, so that `publish` cannot run out of space."""
        if self._nameless and not self.path.samefile(self._nameless):
            shutil.copyfile(self.path, self._nameless)
        with (self._nameless or self.path).open("r+b") as written:
            os.fsync(written.fileno())
        if self._target.exists():
            _copy_access(self._target, self._nameless or self.path)

    def publish(self) -> None:
        if not self._nameless:
            self.path.replace(self._target)
            return
        # A hard link cannot replace a file, so link under a temporary name and then rename.
        with own_folder(self._target.parent, _HIDDEN) as folder:
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.link(self._nameless, "draft", dst_dir_fd=descriptor, follow_symlinks=True)
            finally:
                os.close(descriptor)
            (folder / "draft").replace(self._target)


def _copy_access(old: Path, new: Path) -> None:
    """Give a file the group, the owner and the mode of the one that it replaces, where allowed."""
    found = old.stat()
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(new, -1, found.st_gid)
    mode = stat.S_IMODE(found.st_mode)
    if new.stat().st_gid != found.st_gid:
        # The old group's rights must not pass to another group, which gets those of everyone else.
        mode = mode & ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3
    new.chmod(mode)
    if sys.platform != "win32" and os.geteuid() == 0:
        with suppress(OSError):
            os.chown(new, found.st_uid, -1)
