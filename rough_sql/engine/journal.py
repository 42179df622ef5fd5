"""Resuming a killed job. The stages need no code for it.

A stage only sends statements to the engine and reads their answers. The journal keeps a note of
each statement: its hash and its answer. Between chunks, it saves the notes and the live tables in
one transaction.

The next run goes through the same code. While its statements match the notes, they are replayed:
they get the noted answer, and are not run. At the first that does not match, the saved tables are
restored and real work goes on. So work is reused only if the very same SQL made it.

Work on shards is not noted. Its results are files, in a folder that is named after all the
statements before it, and a shard whose files are there is done.
"""

import hashlib
import io
import pickle
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from rough_sql.engine.shards import Row
from rough_sql.engine.templates import literal
from rough_sql.errors import ResourceError

LEAST_SECONDS_APART = 1.0
WORK_PER_SAVE = 5
"""The next save waits until the job has worked this many times as long as the last one took."""

_PLAIN_VALUES = {
    "datetime": ("date", "datetime", "time", "timedelta", "timezone"),
    "decimal": ("Decimal",),
}


class Journal:
    """A table's version is the number of the last statement that changed it."""

    def __init__(self, execute: Callable[[str], list[Row]], file: Path) -> None:
        self._execute, self._file = execute, file
        self._is_catching_up = False
        self._position = 0
        """The number of the next statement."""
        self._history = hashlib.sha256()
        """Of all the statements so far."""
        self._versions: dict[str, int] = {}
        """The tables that the job has at this point, whether it ran or replayed its statements."""
        self._in_engine: dict[str, int] = {}
        """During a replay, the tables that the engine really has."""
        self._skipped: list[str] = []
        """The replayed statements that change a table, to be run if its version was not saved."""
        self._unsaved: list[tuple[int, str, str]] = []
        """The notes since the last save."""
        self._next_save = time.monotonic() + LEAST_SECONDS_APART
        self.reused = 0
        """The number of statements and shards that did not have to run again."""
        try:
            self._notes, self._saved = self._open()
        except (duckdb.Error, pickle.UnpicklingError):
            execute("detach database if exists saved")
            for damaged in file.parent.glob(f"{file.name}*"):
                damaged.unlink()
            self._notes, self._saved = self._open()

    @property
    def is_replaying(self) -> bool:
        return self._position < len(self._notes)

    def run(self, statement: str, table: str | None) -> list[Row]:
        """Run or replay a statement that changes `table`, or only reads."""
        digest = hashlib.sha256(statement.encode(errors="replace")).hexdigest()
        self._history.update(digest.encode())
        if self.is_replaying and self._notes[self._position][0] == digest:
            answer = self._notes[self._position][1]
            self._skipped += [statement] if table else []
            self.reused += 1
        else:
            self.catch_up()
            self._end_replay()
            answer = self._execute(statement)
            self._unsaved.append((self._position, digest, pickle.dumps(answer).hex()))
        if table and statement.startswith("drop"):
            self._versions.pop(table, None)
        elif table:
            self._versions[table] = self._position
        self._position += 1
        return answer

    def folder_for(self, work: str) -> Path:
        """Where the shards of this work go, in this run and in any that came the same way."""
        self._history.update(work.encode())
        return self._file.with_suffix(".shards") / self._history.hexdigest()[:32]

    def catch_up(self) -> None:
        """Give the engine the tables that the replayed statements would have left in it."""
        if self._is_catching_up or not self._skipped or self._in_engine == self._versions:
            return
        with self._catching_up():
            wanted = self._versions.items() - self._in_engine.items()
            is_saved = wanted <= self._saved.items()
            for table, _ in self._in_engine.items() - (self._versions.items() if is_saved else ()):
                self._execute(f"drop table {table}")
            if is_saved:
                for table, _ in wanted:
                    self._execute(f"create table {table} as from saved.{table}")
            else:
                self.reused = 0
                for statement in self._skipped:
                    self._execute(statement)
        self._in_engine = dict(self._versions)

    def save_if_due(self) -> None:
        start = time.monotonic()
        if start < self._next_save or not self._unsaved:
            return
        try:
            self._save()
        except ResourceError as error:
            raise ResourceError(
                f"Cannot save the work in {self._file.parent.parent}: {error.__cause__}. "
                "Free some space, or name a larger disk with --work-dir."
            ) from error
        end = time.monotonic()
        self._next_save = end + max(LEAST_SECONDS_APART, WORK_PER_SAVE * (end - start))

    def _open(self) -> tuple[list[tuple[str, list[Row]]], dict[str, int]]:
        """The saved notes, and the version of each saved table."""
        execute = self._execute
        execute(
            f"attach {literal(self._file)} as saved (type duckdb);"
            "create table if not exists saved.notes (number bigint, digest text, answer text);"
            "create table if not exists saved.versions (name text, version bigint)"
        )
        notes = execute("select digest, answer from saved.notes order by number")
        return (
            [
                (digest, _SafeUnpickler(io.BytesIO(bytes.fromhex(text))).load())
                for digest, text in notes
            ],
            dict(execute("from saved.versions")),
        )

    def _end_replay(self) -> None:
        if self._notes:
            # Later versions came from other statements than this run's. -1 matches no version.
            self._saved = {t: v if v < self._position else -1 for t, v in self._saved.items()}
            self._notes, self._skipped = [], []

    def _save(self) -> None:
        def insert(table: str, rows: Any) -> list[str]:
            values = ", ".join(f"({', '.join(map(literal, row))})" for row in rows)
            return [f"insert into saved.{table} values {values}"] if values else []

        versions, saved = self._versions.items(), self._saved.items()
        statements = [
            "begin",
            *(f"drop table saved.{table}" for table, _ in saved - versions),
            *(f"create table saved.{table} as from work.{table}" for table, _ in versions - saved),
            f"delete from saved.notes where number >= {self._unsaved[0][0]}",
            "delete from saved.versions",
            *insert("notes", self._unsaved),
            *insert("versions", versions),
            "commit",
            "checkpoint saved",
        ]
        self._execute(";\n".join(statements))
        self._saved, self._unsaved = dict(self._versions), []

    @contextmanager
    def _catching_up(self) -> Iterator[None]:
        self._is_catching_up = True
        try:
            yield
        finally:
            self._is_catching_up = False


class _SafeUnpickler(pickle.Unpickler):
    """Reads only plain values back, so that a changed file cannot run code."""

    def find_class(self, module: str, name: str) -> Any:
        if name not in _PLAIN_VALUES.get(module, ()):
            raise pickle.UnpicklingError(f"{module}.{name} is not a plain value")
        return super().find_class(module, name)
