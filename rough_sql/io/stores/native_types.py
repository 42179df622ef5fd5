"""The types that a database gave its columns, on their way to a table of the same kind.

They travel as a note in the Arrow schema, and so through a draft or any other Parquet output.
"""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from rough_sql.engine import Engine

if TYPE_CHECKING:
    from rough_sql.io.types.table import InputTypes


def noted(
    engine: Engine, staged: Path, database: str, types: Mapping[str, str]
) -> Callable[[], "InputTypes"]:
    """For `Declarations.types`. `types` has each column of the staged file, in order."""
    stored = engine.connection.sql(f"from {engine.read(staged)}").types
    note = {name: (str(own), types[name]) for name, own in zip(types, stored, strict=True)}

    def input_types() -> "InputTypes":
        from rough_sql.io.types.table import InputTypes

        return InputTypes([], {_key(database): json.dumps(note).encode()})

    return input_types


def recalled(
    metadata: Mapping[bytes, bytes], database: str, stored: Mapping[str, str]
) -> dict[str, str]:
    """The noted types of those columns that the engine still holds as it read them."""
    with suppress(KeyError, msgspec.DecodeError):
        note = msgspec.json.decode(metadata[_key(database)], type=dict[str, tuple[str, str]])
        return {name: native for name, (own, native) in note.items() if stored.get(name) == own}
    return {}


def _key(database: str) -> bytes:
    return f"rough_sql.{database}".encode()
