"""Writing a result table in the format that its file's extension names."""

import csv
import io
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rough_sql.engine.duckdb import DuckDBEngine
from rough_sql.engine.templates import identifier, literal
from rough_sql.errors import InputError
from rough_sql.io.outputs import output_format
from rough_sql.wording import listed

_DELIMITERS = {".csv": ",", ".tsv": "\t"}


def write_file(engine: DuckDBEngine, rowset: str, path: Path, names: Sequence[str] | None) -> None:
    extension = output_format(path)
    format = extension.removesuffix(".gz")
    if names is None:
        names = engine.connection.sql(f"select * from {rowset}").columns
    repeated = [name for name, count in Counter(names).items() if count > 1]
    if repeated:
        raise InputError(
            f"{path.name} would have two columns named {listed(repeated)}. Rename the input's."
        )
    stored = [f"s{position}" for position in range(len(names))]
    rows = f"(select * from {rowset}) as result({', '.join(stored)})"

    def copy(cells: str, settings: str) -> None:
        if extension != format:
            settings += ", compression gzip"
        # The path may be a link to the real file, which a temporary one would only replace.
        settings += ", use_tmp_file false"
        engine.execute(f"copy (select {cells} from {rows}) to {literal(path)} ({settings})")

    fit_sql = all(names) and len({name.lower() for name in names}) == len(names)
    named = ", ".join(f"s{i} as {identifier(name)}" for i, name in enumerate(names))
    if format in _DELIMITERS:
        settings = f"format csv, delimiter {literal(_DELIMITERS[format])}"
        if fit_sql:
            copy(named, f"{settings}, header")
        else:
            header = literal(_header_line(names, _DELIMITERS[format]))
            copy("*", f"{settings}, header false, prefix {header}, suffix '\n'")
    elif format in (".jsonl", ".ndjson", ".json"):
        pairs = ", ".join(f"{literal(name)}, s{i}" for i, name in enumerate(names))
        lines = "format csv, header false, quote '', escape '', delimiter '\x01'"
        if format == ".json":
            comma = "case when row_number() over () > 1 then ',' else '' end"
            copy(f"{comma} || json_object({pairs})", f"{lines}, prefix '[', suffix ']\n'")
        else:
            copy(f"json_object({pairs})", lines)
    elif format == ".parquet" and fit_sql:
        copy(named, "format parquet")
    elif format == ".xlsx":
        from rough_sql.io.write.xlsx import write_xlsx

        write_xlsx(engine, rows, path, names)
    else:
        _write_batches(engine, rows, path, names, as_parquet=format == ".parquet")


def _header_line(names: Sequence[str], delimiter: str) -> str:
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter).writerow(names)
    return line.getvalue().removesuffix("\r\n") + "\n"


def _write_batches(
    engine: DuckDBEngine, rows: str, path: Path, names: Sequence[str], as_parquet: bool
) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    empty = engine.connection.sql(f"from {rows} limit 0").to_arrow_table()
    schema = empty.rename_columns(list(names)).schema
    with (pq.ParquetWriter if as_parquet else pa.ipc.new_file)(path, schema) as writer:
        for batch in engine.batches(rows):
            writer.write_batch(batch.rename_columns(list(names)))
