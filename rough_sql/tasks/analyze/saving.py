"""Saving an analysis as tables and views that any DuckDB client can query."""

import shutil
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from rough_sql.core.counts import COOCCURRENCES, saved_agreements
from rough_sql.engine import Engine
from rough_sql.engine.chunks import chunk_of
from rough_sql.io.database import (
    FORMAT_VERSION,
    SCHEMA,
    attach_for_writing,
    damage_errors,
    is_in_place,
)
from rough_sql.io.names import unique_names
from rough_sql.io.outputs import drafted_file
from rough_sql.io.results import ResultTable
from rough_sql.io.types.substitutes import for_duckdb_1_0, substituted
from rough_sql.options import PathLike, RunOptions
from rough_sql.secrets import hidden
from rough_sql.table.long_text import long_text_bytes
from rough_sql.table.provenance import run_record
from rough_sql.table.typed import typed_columns, typed_rows
from rough_sql.tasks.analyze.tables import AnalysisTables
from rough_sql.wording import json_text

_OPTIONAL_TABLES = ("pairs", "quality_curve")
_LEAST_MEMORY = 200_000_000
"""Bytes for the engine that writes. It otherwise gets a third of the job's limit."""


def save_analysis(
    db: PathLike, analysis: AnalysisTables, summary: Mapping[str, Any], *, with_pairs: bool
) -> None:
    """Replace the results in a database, in one transaction. Its other tables are left alone.

    The tables go through Parquet files first, so that the database is locked only briefly.
    """
    engine, table = analysis.table.engine, analysis.table
    memory = f"{max(engine.memory // 3, _LEAST_MEMORY) // 1000}KB"
    options = RunOptions(
        memory_limit=memory,
        temp_dir=engine.folder,
        progress=engine.progress.visible,
        wait=engine.options.wait,
    )
    text_bytes = long_text_bytes(engine, table.source)
    with engine.progress.stage("writing"), closing(Engine(options)) as writer:
        writer.progress, files = engine.progress, {}
        for name, result in _tables(analysis, summary, with_pairs, text_bytes).items():
            files[name] = writer.folder / f"{name}.parquet"
            result.write(files[name])
        views = {"cell_probabilities": _cell_probabilities(writer, analysis)}
        if is_in_place(Path(db)):
            with damage_errors(db):
                _fill(writer, Path(db), files, views, text_bytes)
            return
        # Built elsewhere, so that a kill leaves no partial database or log beside the target.
        built = writer.folder / "results.duckdb"
        _fill(writer, built, files, views, text_bytes)
        with drafted_file(db, table.source.paths, streamed=True) as draft:
            shutil.copyfile(built, draft)
            # DuckDB would replay a deleted database's write-ahead log into the new one.
            Path(f"{Path(db).resolve()}.wal").unlink(missing_ok=True)


def _tables(
    analysis: AnalysisTables, summary: Mapping[str, Any], with_pairs: bool, text_bytes: float
) -> dict[str, ResultTable]:
    table, counts = analysis.table, analysis.classes.counts
    engine = table.engine

    def by_row(rowset: str, names: list[str] | None = None, text_bytes: float = 0) -> ResultTable:
        return ResultTable.in_row_order(
            engine,
            table.rows,
            lambda rows: chunk_of(engine, rowset, rows, in_order=True),
            names,
            text_bytes,
            table.shards,
        )

    fields = {**run_record(table), "summary": hidden(summary)}
    texts = [
        value if isinstance(value, str) else json_text(value, ensure_ascii=False)
        for value in fields.values()
    ]
    decision = table.decision.name if table.decision and not analysis.is_by_condition else None
    run = engine.constants(
        {
            "format_version": "int",
            "id_index": "int",
            **dict.fromkeys(["decision", *fields], "string"),
        },
        [(FORMAT_VERSION, table.id.index if table.id else None, decision, *texts)],
    )
    attributes = engine.constants(
        {
            "attribute": "int",
            "name": "string",
            "kind": "string",
            "size": "int",
            "domain_size": "int",
            "missing": "bigint",
        },
        [(c.index, c.name, c.kind, c.size, c.domain_size, c.missing) for c in table.attributes],
    )
    user_names = unique_names((column.name for column in table.source.columns), ["row"])
    typed = typed_columns(table, table.source.columns)
    typed_id = (
        {table.id.index: typed[table.id.index]} if table.id and table.id.index in typed else {}
    )
    parsed_from_text = [
        column.read
        for column in ({c.index: typed[c.index] for c in table.attributes} | typed_id).values()
        if column.read.type == "string" and column.read.kind != "text"
    ]
    # `explain` quotes these as they were spelt.
    spelt = ["row_id", *(f"s{column.index}" for column in parsed_from_text)]
    spellings = engine.view("engine/columns", rowset=table.source.rowset, columns=spelt)
    tables = {
        "run": ResultTable(engine, run),
        "rows": by_row(typed_rows(table, typed, trim=True), ["row", *user_names], text_bytes),
        "regions": analysis.regions_with(typed_id),
        "concepts": analysis.concepts,
        "memberships": analysis.memberships,
        "value_frequencies": analysis.value_frequencies,
        "attributes": ResultTable(engine, attributes),
        "coded_rows": by_row(table.coded_with_kinds),
        "coded_spellings": by_row(spellings),
        "coded_values": ResultTable(engine, table.values),
        "coded_frequencies": ResultTable(engine, counts.frequencies),
        "coded_cooccurrences": ResultTable(
            engine, engine.constants(COOCCURRENCES, []) if counts.is_wide else counts.cooccurrences
        ),
    }
    if analysis.classes.relation.graded:
        tables["quality_curve"] = analysis.quality_curve
    if with_pairs:
        tables["pairs"] = analysis.pairs
    return tables


def _cell_probabilities(writer: Engine, analysis: AnalysisTables) -> str:
    """A view, because there is a line for every value of every missing cell."""
    table = analysis.table
    cells = writer.view("core/cells", coded=f"{SCHEMA}.coded_rows", attributes=table.attributes)
    agreements = saved_agreements(writer, SCHEMA, table.rows, table.attributes)
    probabilities = agreements.probabilities(cells, f"{SCHEMA}.coded_frequencies")
    return writer.render(
        "tasks/analyze/cell_probabilities",
        probabilities=probabilities,
        values=f"{SCHEMA}.coded_values",
        names=f"{SCHEMA}.attributes",
    )


def _fill(
    writer: Engine,
    path: Path,
    files: Mapping[str, Path],
    views: Mapping[str, str],
    text_bytes: float,
) -> None:
    attach_for_writing(writer, path, text_bytes)
    writer.execute(f"use results; begin; create schema if not exists {SCHEMA}")
    for name in _OPTIONAL_TABLES:
        writer.execute(f"drop table if exists {SCHEMA}.{name}")
    for name, file in files.items():
        rows = substituted(writer, writer.read(file), for_duckdb_1_0)
        writer.execute(f"create or replace table {SCHEMA}.{name} as from {rows}")
    for name, query in views.items():
        writer.execute(f"create or replace view {SCHEMA}.{name} as {query}")
    writer.execute("commit; use work; detach results")
