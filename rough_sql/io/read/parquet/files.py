"""A user's Parquet file or folder, checked and then staged where it lies."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from rough_sql.engine import Engine
from rough_sql.engine.files import stamps
from rough_sql.engine.scans import path_list
from rough_sql.errors import InputError
from rough_sql.io.read.file import File
from rough_sql.io.read.parquet.schemas import partition_values, read_schemas
from rough_sql.io.read.source import Declarations
from rough_sql.io.read.staging import Staged, check_names
from rough_sql.io.types.pandas_index import METADATA_KEY, index_columns
from rough_sql.wording import listed

if TYPE_CHECKING:
    from rough_sql.io.types.table import InputTypes


def stage_file(engine: Engine, file: File) -> Staged:
    [(has_int128, *others)] = engine.fetch("io/read/foreign_types", files=path_list([file.path]))
    if has_int128 or any(others):
        from rough_sql.io.read.frames import stage_parquet

        return stage_parquet(engine, file, by_polars=has_int128)
    return _stage_in_place(engine, file.name, [file.path], file.path.parent)


def stage_folder(engine: Engine, source: str, files: Sequence[Path], root: Path) -> Staged:
    before = stamps(files)
    [(has_int128, has_long_decimals, _)] = engine.fetch(
        "io/read/foreign_types", files=path_list(files)
    )
    if has_int128 or has_long_decimals:
        raise InputError(
            f"{source} has {'128-bit integers' if has_int128 else 'decimals of over 38 digits'}, "
            "which are read exactly only from a single file. Save the table as one."
        )
    staged = _stage_in_place(engine, source, files, root)
    return replace(staged, name=source, paths=files, stamps=before)


def _stage_in_place(engine: Engine, source: str, files: Sequence[Path], root: Path) -> Staged:
    schemas = read_schemas(engine, files)
    names, keys = schemas[files[0]].names, list(partition_values(files[0].relative_to(root)))
    for schema in set(schemas.values()):
        check_names(source, schema.names)
    expected = {*names, *keys}
    for file in files[1:]:
        found = {*schemas[file].names, *partition_values(file.relative_to(root))}
        if different := found ^ expected or set(schemas[file].names) ^ set(names):
            raise InputError(
                f"{file} and {files[0]} do not have the same columns: only one has "
                f"{listed(sorted(different))}. Name a glob of the files that match."
            )
    if any("BIGINT" in schema.types for schema in schemas.values()):
        _check_duration_units(engine, files)
    partitions = [key for key in keys if key not in names]
    metadata: dict[bytes, bytes] = dict(
        engine.execute(f"select key, value from parquet_kv_metadata({path_list(files[:1])})")
    )
    declared = Declarations(
        index=index_columns(metadata.get(METADATA_KEY)), types=cache(partial(_input_types, files))
    )
    return Staged(files, dict(enumerate(names)), declared, partitions=partitions)


def _input_types(files: Sequence[Path]) -> "InputTypes":
    from rough_sql.io.types.table import InputTypes

    return InputTypes.of_parquet(files)


def _check_duration_units(engine: Engine, files: Sequence[Path]) -> None:
    """Parquet stores a duration as a bare integer. Only a file's Arrow schema has its unit."""
    unlike = engine.fetch("io/read/arrow_schemas", files=path_list(files)) if files[1:] else []
    if len(unlike) < 2:
        return
    import pyarrow as pa
    import pyarrow.parquet as pq

    first_seen: dict[str, tuple[str, str]] = {}
    for (file,) in unlike:
        # Arrow does not know every type that Polars writes.
        with suppress(pa.ArrowException, OSError):
            for field in (f for f in pq.read_schema(file) if pa.types.is_duration(f.type)):
                unit, other = first_seen.setdefault(field.name, (field.type.unit, file))
                if unit != field.type.unit:
                    raise InputError(
                        f"Column {field.name!r} counts {unit} in {other}, but {field.type.unit} "
                        f"in {file}. Give it one unit in all the files."
                    )
