"""Loading the Jinja templates in sql/, with one engine's macros in scope."""

import math
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket

_PACKAGE = Path(__file__).parent.parent
# A wheel holds sql/ inside the package; a checkout has it alongside.
SQL_FOLDER = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"


def render(dialect: str, template: str, parameters: dict[str, Any]) -> str:
    return _environment(dialect).get_template(f"{template}.sql").render(parameters).strip()


def identifier(name: str, dialect: str = "duckdb") -> str:
    """Quote any text as a column or table name."""
    quote = "`" if dialect == "spark" else '"'
    return quote + name.replace(quote, quote * 2) + quote


def literal(value: object, dialect: str = "duckdb") -> str:
    """Spell a Python scalar as a SQL constant."""
    if value is None:
        return "null"
    if isinstance(value, bool | int):
        return str(value).lower()
    if isinstance(value, float):
        # With an exponent, both engines read a double, and not a decimal.
        return f"{value:.17e}" if math.isfinite(value) else f"cast('{value}' as double)"
    text = str(value)
    if dialect == "spark":
        return "'" + re.sub(r"['\\]", r"\\\g<0>", text) + "'"
    return "'" + text.replace("'", "''").replace("\0", "' || chr(0) || '") + "'"


class _CompiledTemplates(FileSystemBytecodeCache):
    """Kept beside Python's own bytecode, since compiling takes longer than a small job's SQL."""

    def __init__(self, dialect: str) -> None:
        # Compiling applies the filters to constants, so it depends on this file and the dialect.
        here = Path(__file__)
        super().__init__(str(here.parent / "__pycache__"), f"{dialect}-{here.stat().st_size}-%s")

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


@cache
def _environment(dialect: str) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(SQL_FOLDER),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_CompiledTemplates(dialect),
    )
    environment.filters["literal"] = lambda value: literal(value, dialect)
    environment.filters["identifier"] = lambda name: identifier(name, dialect)
    macros = vars(environment.get_template(f"macros/{dialect}.sql").module)
    environment.globals.update({k: v for k, v in macros.items() if not k.startswith("_")})
    return environment
