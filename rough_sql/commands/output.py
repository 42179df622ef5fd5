"""What a command prints when it ends, and its exit status."""

import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn, TextIO

import typer

from rough_sql.errors import ResourceError, RoughSqlError
from rough_sql.wording import json_text

_BROKEN_PIPE = 141
"""128 plus SIGPIPE, as for any program whose reader has stopped reading."""


def prepare_streams() -> None:
    """Make any text printable. A pipe on Windows would take only its own code page."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name) or Path(os.devnull).open("w")  # noqa: SIM115
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        setattr(sys, name, stream)


def discard_unwritten() -> None:
    """At exit Python would try a failed write again, and replace our status by its own."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def finish(
    text: str | None, status: int = 0, problems: Sequence[str] = (), stream: TextIO | None = None
) -> NoReturn:
    """Print a command's result and its problems, and exit."""
    try:
        if text is not None:
            print(text, file=stream, flush=True)
    except BrokenPipeError:
        status = status or _BROKEN_PIPE
    except OSError as error:
        problems = [*problems, f"Cannot write to standard output: {error.strerror}."]
        status = status or ResourceError.exit_status
    with suppress(OSError):
        for problem in problems:
            print(f"rough-sql: {problem}", file=sys.stderr)
    raise typer.Exit(status) from None


def document(fields: Mapping[str, Any]) -> str:
    return json_text(fields, indent=2)


def failure_document(message: str, status: int) -> str:
    return document({"error": message, "exit_status": status})


def fail(message: str, status: int, as_json: bool, stream: TextIO) -> NoReturn:
    finish(failure_document(message, status) if as_json else None, status, [message], stream)


def fail_with(error: BaseException, as_json: bool, stream: TextIO) -> NoReturn:
    if isinstance(error, BrokenPipeError):
        finish(None, _BROKEN_PIPE)
    if isinstance(error, MemoryError):
        error = ResourceError("The machine is out of memory. Lower --memory-limit or --threads.")
    if isinstance(error, RoughSqlError):
        fail(str(error), error.exit_status, as_json, stream)
    # Anything else is a bug, so its traceback goes to stderr.
    if as_json:
        print(failure_document(f"Unexpected {type(error).__name__}: {error}", 1), file=stream)
    raise error
