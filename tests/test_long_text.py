"""Long notes, and decisions with thousands of values, in little memory."""

import duckdb
import polars as pl
import pytest
from reading import codes, noticed

import rough_sql
from rough_sql import load
from rough_sql.errors import ResourceError

NOTES = [f"{'note ' * 30}{n}" for n in range(60)]


@pytest.mark.parametrize(
    ("cells", "is_identifier"),
    [
        (NOTES, True),
        ([*NOTES[2:], "?", None], True),
        ([*NOTES[1:], "NA"], True),
        ([*NOTES[1:], NOTES[1].upper() + " "], False),
        ([*NOTES[30:], *[None] * 30], False),
        ([f"{n}.{'5' * 120}" for n in range(60)], False),
    ],
)
def test_hashes_find_the_identifiers_that_the_survey_does(monkeypatch, cells, is_identifier):
    columns = {"note": cells, "x": [1, 2] * 30}
    surveyed = load(columns, ignore_case=True)
    monkeypatch.setattr("rough_sql.table.long_text._PROBED_ROWS", 10)
    hashed = load(columns, ignore_case=True)
    assert (codes(hashed), hashed.notices) == (codes(surveyed), surveyed.notices)
    assert noticed(hashed, "'note'", "identifier") == is_identifier


@pytest.mark.slow
def test_notes_that_outweigh_the_memory(tmp_path):
    path, out = tmp_path / "notes.csv", tmp_path / "filled.csv"
    note = "repeat(md5(cast(n as string)) || ' ', 30)"
    duckdb.sql(f"select nullif(n % 9, 0) as x, {note} as note from range(60000) as t(n)").write_csv(
        str(path)
    )
    rough_sql.impute(path, method="mdvt", memory_limit="120MB").write(out)
    assert pl.read_csv(out)["note"].equals(pl.read_csv(path)["note"])
    with pytest.raises(ResourceError, match="--ignore note"):
        load(path, attributes="note", memory_limit="120MB")


def test_notes_are_saved_to_parquet_and_beside_a_databases_own_table(tmp_path):
    path, db = tmp_path / "notes.csv", tmp_path / "own.duckdb"
    with duckdb.connect(db) as own:
        own.execute("create table own as from range(200000)")
        rows = "select n % 9 as x, n % 2 as y, repeat(md5(n::text), 150) as note from range(30000)"
        own.sql(f"{rows} as t(n)").write_csv(str(path))
    rough_sql.analyze(path, decision="y", memory_limit="300MB").write(db=db)
    with duckdb.connect(db) as own:
        saved = "select count(*) from rough_sql.rows where note = repeat(md5((row - 1)::text), 150)"
        assert own.sql(f"select ({saved}), count(*) from own").fetchall() == [(30000, 200000)]


def test_possible_decisions_may_be_listed_in_parts(monkeypatch):
    columns = {"x": [n % 5 for n in range(40)], "y": [n / 8 for n in range(40)]}
    whole = rough_sql.analyze(columns, decision="y", memory_limit="100MB").regions.collect()
    monkeypatch.setattr("rough_sql.core.regions._BYTES_PER_LISTED_LABEL", 1_000_000)
    parts = rough_sql.analyze(columns, decision="y", memory_limit="100MB").regions.collect()
    assert parts.equals(whole)
