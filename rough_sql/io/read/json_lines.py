"""JSON Lines, or one JSON array of objects."""

import re

import duckdb

from rough_sql.engine import Engine
from rough_sql.engine.scans import path_literal
from rough_sql.engine.templates import literal
from rough_sql.errors import InputError
from rough_sql.io.read.file import File
from rough_sql.io.read.staging import (
    MAX_COLUMNS,
    Staged,
    check_names,
    new_file,
    save_query,
    writing_to_work_folder,
)

_INTEGERS = {"BIGINT", "UBIGINT"}
# A double holds every integer of up to this many digits.
_EXACT_DIGITS = 15


def stage_file(engine: Engine, file: File) -> Staged:
    path = file.path
    with path.open("rb") as content:
        has_byte_order_mark = content.read(1) == b"\xef"
    if has_byte_order_mark or not file.is_utf8:
        path = new_file(engine, ".json")
        with writing_to_work_folder(engine), path.open("w", encoding="utf-8", newline="") as copy:
            copy.writelines(file.lines())
    # DuckDB's own typing looks at a sample, finds dates in strings and merges Age with age.
    objects = (
        f"(select * from read_json_objects({path_literal(path)}, format = 'auto', "
        "compression = 'uncompressed', hive_partitioning = false)) as objects(object)"
    )
    for number, problem in _faults(engine, objects):
        raise InputError(f"{file.name}, record {number:,}: {problem}.")
    keys = engine.fetch("io/read/json_keys", objects=objects, most=MAX_COLUMNS + 1)
    names = [name for name, *_ in keys]
    check_names(file.name, names)

    pointers = [literal("/" + name.replace("~", "~0").replace("/", "~1")) for name in names]
    cells = ", ".join(
        f"{_typed(f'cells[{position + 1}]', set(types), length)} as s{position}"
        for position, (_, types, length) in enumerate(keys)
    )
    rows = f"(select json_extract_string(object, [{', '.join(pointers)}]) as cells from {objects})"
    parquet = save_query(engine, f"select {cells} from {rows}", len(names))
    return Staged([parquet], dict(enumerate(names)))


def _faults(engine: Engine, objects: str) -> list[tuple[int, str]]:
    try:
        return engine.fetch("io/read/json_faults", objects=objects)
    except duckdb.InvalidInputException as error:
        found = re.search(r"in (?:line|record/value) (\d+): ([^.\n]+)", str(error))
        if not found:
            raise
        # DuckDB counts records, even where it says lines, and starts from 2.
        return [(int(found[1]) - 1, f"it is not valid JSON ({found[2]})")]


def _typed(cell: str, types: set[str], longest_integer: int | None) -> str:
    types -= {"NULL"}
    length = longest_integer or 0
    if types & {"OBJECT", "ARRAY"}:
        return f"{{'json': {cell}}}"
    if types == {"BOOLEAN"}:
        return f"cast({cell} as boolean)"
    if types and types <= _INTEGERS and length <= 18:
        return f"cast({cell} as bigint)"
    if types and types <= {*_INTEGERS, "DOUBLE"} and length <= _EXACT_DIGITS:
        return f"cast({cell} as double)"
    return cell
