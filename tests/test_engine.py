"""The DuckDB engine's hints, users' SQL, and how long tables live."""

import gc

import duckdb
import pytest

import rough_sql
from rough_sql import InputError
from rough_sql.engine import hints

FLU = {
    "fever": ["high", "high", "low", None] * 3,
    "cough": ["yes", None, "no", "no"] * 3,
    "flu": ["yes", "no", "no", "no"] * 3,
}
TASKS = {
    "analyze": lambda table: rough_sql.analyze(table).regions,
    "pairs": lambda table: rough_sql.pairs(table).frame,
    "impute": lambda table: rough_sql.impute(table).table,
    "impute rough": lambda table: rough_sql.impute(table, method="rough").cells,
    "impute model": lambda t: rough_sql.impute(t, model=rough_sql.fit_imputer(t)).table,
    "classify": lambda table: rough_sql.classify(rough_sql.rules(table), table).predictions,
    "explain": lambda table: rough_sql.explain(table, row=1).members,
    "report": lambda table: rough_sql.report(table, reduct=False).analysis.regions,
    "reduct": lambda table: rough_sql.families(rough_sql.reduct(table, relation="limited").table),
}


@pytest.mark.parametrize("task", TASKS)
def test_a_results_tables_last_as_long_as_its_frames(task):
    def tables():
        rough_sql.load(table)  # Any task first drops what earlier results have left.
        return table.engine.execute("select table_name from duckdb_tables() order by all")

    with rough_sql.load(FLU, decision="flu") as table:
        loaded = tables()
        gc.disable()  # A reference cycle would hold the tables for an unknown time.
        try:
            frame = TASKS[task](table)
            rows = frame.collect()
            tables()
            assert rows.height and frame.collect().equals(rows)
            del frame
            assert tables() == loaded
        finally:
            gc.enable()


def test_every_hint_names_an_optimizer():
    known = {name for (name,) in duckdb.sql("from duckdb_optimizers()").fetchall()}
    assert {name for names in hints.OPTIMIZERS_OFF.values() for name in names} <= known


def test_a_renamed_optimizer_is_passed_over(monkeypatch):
    monkeypatch.setitem(hints.OPTIMIZERS_OFF, "-- joins as written", ("gone", "join_order"))
    with rough_sql.load(FLU) as table:
        setting = "-- joins as written\nselect current_setting('disabled_optimizers')"
        assert table.engine.execute(setting) == [("join_order",)]


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    path = tmp_path_factory.mktemp("query") / "s.duckdb"
    with duckdb.connect(path) as connection:
        connection.execute("create table t as from (values ('p', 'x'), ('p', 'é;')) t(a, d)")
    return path


@pytest.mark.parametrize(
    "sql",
    [
        "pivot t on d using count(*)",
        "/* é; */ with w as (pivot (from t where d <> 'éé;') on d) from w; -- done;",
        "pivot t on d in ('x', 'é;') using count(*) -- done",
    ],
)
def test_a_pivot_runs(db, sql):
    assert rough_sql.query(db, sql).summary()["rows"] == [{"a": "p", "x": 1, "é;": 1}]
    assert [c.name for c in rough_sql.load(db, select=sql).source.columns] == ["a", "x", "é;"]


@pytest.mark.parametrize(
    "sql",
    [
        "create table u as pivot t on d",
        "copy (pivot t on d) to 'u.csv'",
        "pivot t on d; select 1",
        "select 1); select (1",
        "from read_xlsx('a.xlsx')",
        "select '\udcff'",
        "",
    ],
)
def test_other_sql_is_an_input_error(db, sql, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError):
        rough_sql.query(db, sql)
    assert not list(tmp_path.iterdir())
