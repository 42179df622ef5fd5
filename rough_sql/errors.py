"""The errors that rough-sql raises on purpose."""

from collections.abc import Collection
from importlib.util import find_spec


class RoughSqlError(Exception):
    """A failure whose message names the cause and the fix."""

    exit_status = 1


class InputError(RoughSqlError, ValueError):
    """The table, a file or an option cannot be used as given."""

    exit_status = 2


class ResourceError(RoughSqlError):
    """The job needs more memory or disk than it may use."""


def cause(error: Exception) -> str:
    """The part of a library's message that says what is wrong."""
    first_line = str(error).strip().partition("\n")[0] or type(error).__name__
    return first_line[:300].split(" Error: ", 1)[-1].rstrip(".") + "."


def check_choice(option: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"{option} cannot be {value!r}. Choose from: {', '.join(choices)}.")


def check_installed(purpose: str, package: str, extra: str) -> None:
    """rough-sql is not on PyPI, so the command names the package, not rough-sql[extra]."""
    if find_spec(package) is None:
        raise InputError(
            f"{purpose} needs the {extra} extra. Install it: pip install {package} "
            f'(or, in a clone of rough-sql, pip install ".[{extra}]").'
        )


def check_version(file: object, version: int, known: int) -> None:
    """Refuse a result database or a model that a newer release wrote."""
    if version > known:
        raise InputError(
            f"{file} has format version {version}, and this rough-sql knows up to {known}. "
            "Upgrade rough-sql."
        )
