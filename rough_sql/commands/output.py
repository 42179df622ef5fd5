"""What a command prints when it ends, and its exit status."""

import json
import sys
from collections.abc import Mapping
from typing import Any, NoReturn

import typer

from rough_sql.errors import ResourceError, RoughSqlError


def document(fields: Mapping[str, Any]) -> str:
    # JSON has no NaN or Infinity, so they become text.
    return json.dumps(json.loads(json.dumps(fields, default=str), parse_constant=str), indent=2)


def failure_document(message: str, status: int) -> str:
    return document({"error": message, "exit_status": status})


def fail(message: str, status: int, as_json: bool) -> NoReturn:
    print(f"rough-sql: {message}", file=sys.stderr)
    if as_json:
        print(failure_document(message, status))
    raise typer.Exit(status) from None


def fail_with(error: BaseException, as_json: bool) -> NoReturn:
    if isinstance(error, MemoryError):
        error = ResourceError("The machine is out of memory. Lower --memory-limit or --threads.")
    if isinstance(error, RoughSqlError):
        fail(str(error), error.exit_status, as_json)
    # Anything else is a bug, so its traceback goes to stderr.
    if as_json:
        print(failure_document(f"Unexpected {type(error).__name__}: {error}", 1))
    raise error
