"""Loading the Jinja templates in sql/."""

import math
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket

_PACKAGE = Path(__file__).parent.parent
# A wheel holds sql/ inside the package; a checkout has it alongside.
SQL_FOLDER = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"


def render(template: str, parameters: dict[str, Any]) -> str:
    return _environment().get_template(f"{template}.sql").render(parameters).strip()


def identifier(name: str) -> str:
    """Quote any text as a column or table name."""
    return '"' + name.replace('"', '""') + '"'


def literal(value: object) -> str:
    """Spell a Python scalar as a SQL constant."""
    if value is None:
        return "null"
    if isinstance(value, bool | int):
        return str(value).lower()
    if isinstance(value, float):
        # With an exponent, it is read as a double, and not a decimal.
        return f"{value:.17e}" if math.isfinite(value) else f"cast('{value}' as double)"
    return "'" + str(value).replace("'", "''").replace("\0", "' || chr(0) || '") + "'"


class _CompiledTemplates(FileSystemBytecodeCache):
    """Kept beside Python's own bytecode, since compiling takes longer than a small job's SQL."""

    def __init__(self) -> None:
        # Compiling applies the filters to constants, so it depends on this file.
        here = Path(__file__)
        super().__init__(str(here.parent / "__pycache__"), f"{here.stat().st_size}-%s")

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(SQL_FOLDER),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_CompiledTemplates(),
    )
    environment.filters["literal"] = literal
    environment.filters["identifier"] = identifier
    macros = vars(environment.get_template("macros/everywhere.sql").module)
    environment.globals.update({k: v for k, v in macros.items() if not k.startswith("_")})
    return environment
