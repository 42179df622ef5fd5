"""What a run records about itself: its input, options, versions and times."""

import hashlib
import platform
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import duckdb

from rough_sql import __version__
from rough_sql.engine import Engine
from rough_sql.engine.files import changed, open_input
from rough_sql.errors import InputError
from rough_sql.options import LoadOptions
from rough_sql.secrets import hidden
from rough_sql.table import Table

_BLOCK_BYTES = 1 << 20
_fingerprints: WeakKeyDictionary[Engine, str] = WeakKeyDictionary()


def run_record(table: Table) -> dict[str, Any]:
    seconds = table.engine.progress.seconds
    return _record(table.source.name, fingerprint(table), table.options, seconds)


def unloaded_record(source: object, options: LoadOptions) -> dict[str, Any]:
    """The record of a command that read its source in its own way."""
    path = Path(source) if isinstance(source, str | Path) else None
    digest = _file_hash([path]) if path and path.is_file() else None
    return _record(path.name if path else "the table", digest, options, {})


def _record(
    source: str, digest: str | None, options: LoadOptions, seconds: Mapping[str, float]
) -> dict[str, Any]:
    return {
        "source": hidden(source),
        "fingerprint": digest,
        "options": hidden(options.given()),
        "versions": versions(),
        "stage_seconds": {stage: round(spent, 3) for stage, spent in seconds.items()},
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
    }


def versions() -> dict[str, str]:
    return {
        "rough-sql": __version__,
        "duckdb": duckdb.__version__,
        "python": platform.python_version(),
    }


def fingerprint(table: Table) -> str:
    """The SHA-256 of the input's files, one after another; for a frame or a pipe, of its rows."""
    engine, stamps = table.engine.root, table.source.stamps
    if engine not in _fingerprints:
        digest = _file_hash(list(stamps)) if stamps and not changed(stamps) else None
        # A file that has changed since it was read no longer says what the results came from.
        _fingerprints[engine] = digest if digest and not changed(stamps) else rows_hash(table)
    return _fingerprints[engine]


def rows_hash(table: Table) -> str:
    source = table.source
    [total] = table.engine.fetch_sums(
        source.shards, "table/rows_hash", source=source.rowset, columns=source.columns
    )
    names = [column.name for column in source.columns]
    return f"rows:{hashlib.sha256(ascii((names, total)).encode()).hexdigest()}"


def _file_hash(paths: Sequence[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        try:
            with open_input(path) as file:
                while block := file.read(_BLOCK_BYTES):
                    digest.update(block)
        except OSError as error:
            raise InputError(f"Cannot read {path} any more: {error.strerror}.") from error
    return f"sha256:{digest.hexdigest()}"
