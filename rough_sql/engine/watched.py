"""A view over files that stay where the user has them, and are read anew by each query."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import duckdb

from rough_sql.engine import templates
from rough_sql.engine.files import Stamps, check_unchanged
from rough_sql.errors import InputError, cause

_NOT_DAMAGE = (duckdb.InterruptException, duckdb.OutOfMemoryException, duckdb.ConnectionException)


@dataclass(frozen=True)
class WatchedView:
    rowset: str
    name: str
    """What messages call the files."""
    stamps: Stamps

    @contextmanager
    def reading(self, connection: duckdb.DuckDBPyConnection) -> Iterator[None]:
        """Fail if the files change before the block ends, or if their damage makes it fail."""
        check_unchanged(self.stamps)
        try:
            yield
        except (duckdb.Error, UnicodeDecodeError, OSError) as error:
            check_unchanged(self.stamps)
            if not isinstance(error, _NOT_DAMAGE):
                self._check_whole(connection)
            raise
        check_unchanged(self.stamps)

    def _check_whole(self, connection: duckdb.DuckDBPyConnection) -> None:
        # Damage in Parquet shows only when its column is read, which may be as late as the output.
        scan = templates.render("engine/every_cell", {"rowset": self.rowset})
        try:
            connection.execute(scan).fetchall()
        except _NOT_DAMAGE:
            raise
        except (duckdb.Error, UnicodeDecodeError) as error:
            raise InputError(
                f"Cannot read {self.name}: {cause(error)} It may be damaged."
            ) from error
