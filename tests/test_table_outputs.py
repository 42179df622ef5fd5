"""The rules that hold for a table in any store, SQLite as a source, and standard output."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest
from stores import FLAGS, PATIENTS, QUICK, ROLES, answer, parquet_answer, rows_of

import rough_sql
from rough_sql import InputError, Output


def sqlite(path, script=""):
    with closing(sqlite3.connect(path)) as connection:
        *others, last = script.split(";")
        connection.executescript(";".join(others))
        with connection:
            return connection.execute(last).fetchall()


def duck(path, script):
    with duckdb.connect(path) as connection:
        return connection.execute(script).fetchall()


@pytest.fixture(params=["postgresql", "sqlite", "duckdb", "delta"])
def store(request, tmp_path):
    """A place, and the name of a table there."""
    if request.param == "postgresql":
        return request.getfixturevalue("postgres").url, "t"
    return tmp_path / f"store.{request.param}", None if request.param == "delta" else "t"


@pytest.mark.smoke
def test_a_table_is_made_replaced_and_appended_to(store):
    place, table = store

    def write(columns, if_exists=None):
        output = Output(place, table=table, if_exists=if_exists)
        rough_sql.impute(columns, method="mdvt").write(output)
        return rows_of(place, table=table)

    assert write({"n": [2, 1], "the name": ["b", None]}) == [(2, "b"), (1, "b")]
    assert write({"n": [0.5], "it's": ["a"]}) == [(0.5, "a")]
    assert write({"it's": ["c"], "n": [3]}, "append") == [(0.5, "a"), (3, "c")]
    with pytest.raises(InputError):
        write({"other": [1]}, "append")
    assert write(pa.table({"n": [4], "it's": ["d"]}).slice(0, 0)) == []
    assert write({"n": [4], "it's": ["d"]}) == [(4, "d")]
    if "sqlite" not in str(place):  # Its columns hold any type.
        with pytest.raises(InputError):
            write({"n": [2.5], "it's": ["e"]}, "append")
    assert rows_of(place, table=table) == [(4, "d")]


def test_a_table_that_is_not_ours_is_replaced_only_when_asked(cli, patients, store):
    place, table = store
    out = ("--out", place, *(("--out-table", table) if table else ()))
    assert cli("impute", patients, *QUICK, *out, "--if-exists", "append").status == 0
    before = rows_of(place, table=table)
    refused = cli("analyze", patients, *FLAGS, *out)
    assert refused.status == 2 and "--if-exists replace" in refused.err
    source = (place, *(("--table", table) if table else ()))
    assert cli("analyze", *source, *FLAGS, *out, "--if-exists", "replace").status == 2
    assert rows_of(place, table=table) == before
    assert cli("analyze", patients, *FLAGS, *out, "--if-exists", "replace").status == 0
    assert "positive" in rows_of(place, table=table)[1]


@pytest.mark.parametrize(("name", "run"), [("t.sqlite", sqlite), ("t.duckdb", duck)])
def test_results_go_back_into_the_sources_file(cli, name, run):
    run(name, "create table T (a int, b text); insert into T values (1, 'x'), (1, null)")
    run(name, "create view v as select * from t")

    def fill(table, *more):
        out = ("--out", name, "--out-table", table)
        return cli("impute", name, "--table", "v", "--method", "mdvt", *out, *more)

    assert fill("filled", "--cells", name).status == 0
    run(name, "create view above as select b from filled")
    assert fill("filled", "--indicators").status == 0
    assert run(name, "select * from above") == [("x",), ("x",)]
    assert run(name, "select value from filled_cells") == [("x",)]
    assert "The source reads" in fill("main.t", "--if-exists", "replace").err
    assert "is a view" in fill("above", "--if-exists", "replace").err
    assert (
        "also an input"
        in cli("pairs", name, "--table", "t", "--out", name, "--out-format", "csv").err
    )


def test_a_later_step_cannot_replace_what_a_saved_model_was_applied_to(patients, tmp_path):
    path = str(tmp_path / "t.sqlite")
    sqlite(path, "create table t as select 1 as a union all select null")
    steps = [
        {"command": "impute", "model": rough_sql.fit_imputer({"a": [1, 1]}), "out": path},
        {"command": "analyze", "source": str(patients), **ROLES, "out": path},
    ]
    steps[0] |= {"out-table": "filled"}
    steps[1] |= {"out-table": "t", "if-exists": "replace"}
    with pytest.raises(InputError, match="The source reads"):
        rough_sql.run({"source": path, "table": "t", "steps": steps})


def test_a_query_cannot_replace_the_table_that_it_reads(cli):
    duck("t.duckdb", "create table t as from range(3)")
    query = ("query", "t.duckdb", "select count(*) as n from t", "--out", "t.duckdb", "--out-table")
    assert cli(*query, "t", "--if-exists", "replace").status == 2
    assert cli(*query, "counts").out == "Wrote 1 row to the table 'counts' in t.duckdb.\n"


def test_duckdb_keeps_its_types(cli):
    cells = "'a'::enum('a', 'b') e, interval 1 month i, 2::hugeint h, uuid() u, [1] l, 1.5 d"
    duck("in.duckdb", f"create table t as select {cells}")
    out = ("--out", "out.duckdb", "--out-table", "new.t")
    assert cli("impute", "in.duckdb", "--attributes", "e", "--method", "mdvt", *out).status == 0
    for query in "describe {}t", "from {}t":
        assert duck("out.duckdb", query.format("new.")) == duck("in.duckdb", query.format(""))


@pytest.mark.smoke
def test_sqlite_gives_its_parquet_copys_answer(tmp_path):
    path = tmp_path / "patients?.db"
    with closing(sqlite3.connect(path)) as connection:
        PATIENTS.to_pandas().to_sql("patients", connection, index=False)
    expected = parquet_answer(PATIENTS.from_pandas(PATIENTS.to_pandas()), tmp_path)
    assert answer(path) == answer(path, select="select * from patients;") == expected


def test_every_cell_of_sqlite_decides_a_columns_type(cli):
    sqlite(
        "in.sqlite",
        """create table t (k integer primary key, late varchar(9), n numeric, mixed int, long);
        with recursive r(k) as (select 1 union all select k + 1 from r where k < 30000)
        insert into t select k, null, 1, 2, 9007199254740993 from r;
        insert into t values (30001, 'x', 0.1 + 0.2, 'two', 0.5)""",
    )
    rows = rows_of("in.sqlite")
    assert rows[0] == (1, None, 1.0, "2", "9007199254740993")
    assert rows[-1] == (30001, "x", 0.1 + 0.2, "two", "0.5")
    out = ("--out", "in.sqlite", "--out-table", "copy")
    assert cli("impute", "in.sqlite", "--attributes", "n", "--method", "mdvt", *out).status == 0
    for query in "k, late, n, mixed from {}", "name, type from pragma_table_info('{}')":
        given, copied = (sqlite("in.sqlite", f"select {query}".format(t)) for t in ("t", "copy"))
        assert copied == given


def test_sqlite_that_is_cut_short_is_refused(tmp_path):
    path = tmp_path / "t.sqlite"
    sqlite(path, "create table t as select 1 as a")
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match="cut short"):
        rows_of(path)


def test_a_delta_table_can_be_written_after_a_first_write_that_failed(tmp_path):
    path = tmp_path / "t.delta"
    with pytest.raises(InputError, match="Duplicate"):
        rough_sql.impute({"a": [1], "A": [2]}, method="mdvt").write(path)
    rough_sql.impute({"a": [1]}, method="mdvt").write(path)
    assert rows_of(path) == [(1,)]


def test_sqlite_is_read_beside_a_writer_and_written_after_it(cli, patients, monkeypatch):
    monkeypatch.setattr("rough_sql.io.stores.sqlite._LEAST_WAIT", 0)
    with closing(sqlite3.connect("t.db", isolation_level=None)) as other:
        other.executescript(
            "pragma journal_mode = wal; create table t as select 'in the log' as a; "
            "begin; insert into t values ('not committed')"
        )
        assert rows_of("t.db") == [("in the log",)]
        locked = cli("analyze", patients, *FLAGS, "--out", "t.db", "--out-table", "regions")
        assert locked.status == 1 and "--wait" in locked.err


@pytest.mark.parametrize("kind", ["sqlite", "duckdb", "delta"])
def test_a_kill_in_mid_write_leaves_the_old_table(tmp_path, kind):
    place, table = str(tmp_path / f"t.{kind}"), None if kind == "delta" else "t"
    rough_sql.impute({"a": [1, 2]}, method="mdvt").write(Output(place, table=table))
    script = f"""
import os, rough_sql
from rough_sql.engine import Engine
from rough_sql.io.write.stores.database import Database

def some_batches(engine, rowset, batches=Engine.batches):
    yield from batches(engine, rowset)
    os.kill(os.getpid(), 9)

filled = rough_sql.impute({{"a": [3, 4] * 100_000}}, method="mdvt")
Database.commit = lambda self: os.kill(os.getpid(), 9)
Engine.batches = some_batches
filled.write(rough_sql.Output({place!r}, table={table!r}))
"""
    assert subprocess.call([sys.executable, "-c", script], cwd=Path(__file__).parent.parent) == -9
    assert rows_of(place, table=table) == [(1,), (2,)]


def test_another_adbc_driver_is_read_through_its_connection(tmp_path):
    dbapi = pytest.importorskip("adbc_driver_duckdb.dbapi")
    with dbapi.connect() as connection, connection.cursor() as cursor:
        cursor.adbc_ingest("patients", PATIENTS)
        assert answer(connection, table="patients") == parquet_answer(PATIENTS, tmp_path)
        with pytest.raises(InputError, match="nope"):
            rough_sql.load(connection, select="from nope")


def test_standard_output_has_only_the_table(cli, patients):
    to_file = cli("impute", patients, *QUICK, "--out", "filled.csv")
    piped = cli("impute", patients, *QUICK, "--out", "-")
    assert (piped.out, piped.err) == (Path("filled.csv").read_text(), to_file.out)
    lines = cli("analyze", patients, *FLAGS, "--out", "-", "--out-format", "jsonl", "--json")
    assert [json.loads(line)["row"] for line in lines.out.splitlines()] == [*range(1, 301)]
    assert json.loads(lines.err)["rows"] == 300
    assert cli("analyze", "nope.csv", "--out", "-", "--json").out == ""
    with pytest.raises(InputError, match="standard output"):
        rough_sql.run({"source": patients, **ROLES, "steps": [{"command": "pairs", "out": "-"}]})


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ("--out a.csv --out-table t", "--out-table applies"),
        ("--out a.csv --if-exists append", "--if-exists applies"),
        ("--out a.sqlite", "--out-table"),
        ("--out a.sqlite --out-table a.b", "no schema 'a'"),
        ("--out - --out-format delta", "cannot go to standard output"),
        ("--out - --curve -", "two outputs"),
        ("--out a.duckdb --out-table t --db a.duckdb", "two outputs"),
        ("--out junk.sqlite --out-table t", "not a database"),
        ("--out junk.duckdb --out-table t", "DuckDB database"),
        ("--out . --out-format delta", "not a Delta table"),
        ("--out ftp://127.0.0.1/a.csv", "Name a local file"),
    ],
)
def test_mistakes_exit_with_2_and_write_nothing(cli, patients, arguments, problem):
    junk = {Path("junk.sqlite"), Path("junk.duckdb")}
    for file in junk:
        file.write_text("Not a database. " * 99)
    failed = cli("analyze", patients, *FLAGS, *arguments.split())
    assert failed.status == 2 and problem in failed.err
    assert set(Path().iterdir()) == junk


def test_a_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.setattr("rough_sql.errors.find_spec", lambda package: None)
    Path("t/_delta_log").mkdir(parents=True)
    for source, extra in [
        ("postgresql:///db?host=/nowhere", "postgresql"),
        ("t", "delta"),
        ("v1.metadata.json", "iceberg"),
    ]:
        failed = cli("analyze", source)
        assert failed.status == 2 and f'pip install ".[{extra}]"' in failed.err


def test_json_has_text_for_a_maps_keys_and_for_infinity(cli):
    duckdb.connect("empty.duckdb").close()
    done = cli("query", "empty.duckdb", "select map([date '2024-01-31'], [1 / 0]) m", "--json")
    assert done.json["rows"] == [{"m": {"2024-01-31": "Infinity"}}]
