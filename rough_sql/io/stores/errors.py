"""Telling what kind of error a database's driver gave."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from pyarrow import ArrowException

from rough_sql.errors import InputError, ResourceError
from rough_sql.urls import redacted

# SQLSTATE classes: connection, deadlock, resources, locks, shutdown, system and internal errors.
_TRANSIENT_STATES = ("08", "40", "53", "55", "57", "58", "XX")
# A failure to connect, or one in the middle of a stream, has only its text.
_TRANSIENT = (
    r"(?i)connection refused|timed out|timeout expired|could not (translate|connect|receive|send)"
    r"|failed to resolve|no route|unreachable|is the server running|closed the connection"
    r"|no connection|SSL SYSCALL|terminating connection|canceling statement|the database system is"
    r"|too many|slots are|connection (not open|reset|is lost|to server was lost)|no space left"
    r"|out of memory"
)


@contextmanager
def database_errors(action: str, driver_error: type[Exception]) -> Iterator[None]:
    """What a retry may get past is a ResourceError, and the rest is an InputError."""
    try:
        yield
    except (driver_error, ArrowException, OSError, UnicodeError) as error:
        told, state = str(error).partition("Query was:")[0], getattr(error, "sqlstate", None)
        is_transient = state.startswith(_TRANSIENT_STATES) if state else re.search(_TRANSIENT, told)
        cause = re.sub(r"^.*(ERROR|FATAL):  |^[A-Z_]+: (\[libpq\] )?", "", told.partition("\n")[0])
        # The driver may quote the URL, so its own error is dropped.
        cause = re.sub(r"\S+://\S+", lambda url: redacted(url[0]), cause).rstrip(". ")
        if cell := re.search(r"COPY .*?, line \d+, column (.*?): ", told):
            cause += f", in the column {cell[1]!r}"
        if is_transient:
            raise ResourceError(f"Cannot {action}: {cause}. Check the server, and retry.") from None
        raise InputError(f"Cannot {action}: {cause}.") from None
