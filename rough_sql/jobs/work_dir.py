"""A job's own place in --work-dir."""

import hashlib
import json
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import lock_descriptor

from rough_sql.engine import wants_spark
from rough_sql.engine.journal import Journal
from rough_sql.engine.progress import log
from rough_sql.errors import InputError
from rough_sql.table import Table
from rough_sql.table.provenance import fingerprint, rows_hash, versions


def make_work_dir(work_dir: Path) -> None:
    try:
        work_dir.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot use {work_dir} as --work-dir: {error.strerror}.") from error
    if not os.access(work_dir, os.W_OK):
        raise InputError(f"Cannot use {work_dir} as --work-dir: it is read-only.")


@contextmanager
def resuming(table: Table, work_dir: Path, job: object) -> Iterator[Journal | None]:
    """Save the block's work on a table as it goes, and delete it if the block succeeds.

    `job` is the source's name, the options and the steps. It picks the folder, so a job whose
    input has changed replaces its own old work, and no other job's.
    """
    engine = table.engine
    if wants_spark(engine.options, None):
        raise InputError("--work-dir works with the duckdb engine only. Leave it out.")
    folder = work_dir.absolute() / f"job-{_digest(job)}"
    # A query on a database can read more than its file, so the rows are hashed too.
    content = _digest([fingerprint(table), rows_hash(table), table.source.columns, versions()])
    with ExitStack() as held:
        if _claim(folder, held):
            for file in folder.glob("*.duckdb*"):
                if not file.name.startswith(content):
                    file.unlink()
            for shards in folder.glob("*.shards"):
                if shards.stem != content:
                    shutil.rmtree(shards)
            journal = engine.journal = Journal(engine.execute, folder / f"{content}.duckdb")
            if journal.is_replaying:
                log(f"Resuming from the work saved in {work_dir}.")
            engine.progress.on_piece_done = journal.save_if_due
            # The file must be closed before the lock is let go.
            with table:
                yield journal
                # Closing the engine might leave that to a thread, which would still write here.
                engine.connection.execute("detach saved")
        else:
            log(f"The same job is already running in {work_dir}, so this one saves no work.")
            yield None
            # The other may have been killed since, or may only have been dying at the start.
            if not _claim(folder, held):
                return
        shutil.rmtree(folder, ignore_errors=True)
    if sys.platform == "win32":  # There the lock file cannot be deleted while it is open.
        with suppress(OSError):
            (folder / "lock").unlink()
            folder.rmdir()


def _claim(folder: Path, held: ExitStack) -> bool:
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        lock = held.enter_context((folder / "lock").open("ab")).fileno()
    except FileNotFoundError:
        return False
    except OSError as error:
        raise InputError(f"Cannot use {folder}: {error.strerror}. Check --work-dir.") from error
    with suppress(OSError):  # Some network disks have no locks.
        # A job that has just finished deletes the folder, with the file that we opened.
        return lock_descriptor(lock, blocking=False) and os.fstat(lock).st_nlink > 0
    return True


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=str, sort_keys=True).encode()).hexdigest()[:24]
