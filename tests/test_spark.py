"""Spark gives the oracle's answers, and DuckDB's. Run with `-m spark`."""

import gc
import os
import sys
from contextlib import closing
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction

import imputation_oracle
import polars as pl
import pytest
import test_typed_text as typed_text
from oracle import RELATIONS, Oracle
from polars.testing import assert_frame_equal
from tables import check_analysis, check_pairs, load, random_table
from test_imputation_papers import check, table_for

import rough_sql
from rough_sql import InputError
from rough_sql.core import related_pairs
from rough_sql.core.relations import mdvt
from rough_sql.engine import start_engine
from rough_sql.io.read import open_source
from rough_sql.options import LoadOptions

pytestmark = pytest.mark.spark
slow = pytest.mark.slow_spark


def quick_only(values, *quick):
    return [value if value in quick else pytest.param(value, marks=slow) for value in values]


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    """A caller's session, tuned for tiny queries, with settings that the templates must not see."""
    from pyspark.sql import SparkSession

    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    settings = {
        "spark.master": "local[1]",
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.memory": "2g",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC "
        "-XX:ReservedCodeCacheSize=256m",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.codegen.wholeStage": "false",
        "spark.sql.codegen.factoryMode": "NO_CODEGEN",
        "spark.sql.ansi.enabled": "false",
        "spark.sql.caseSensitive": "true",
        "spark.sql.session.timeZone": "Asia/Tokyo",
    }
    if earlier := SparkSession.getActiveSession():
        earlier.stop()
    session = SparkSession.builder.config(map=settings).getOrCreate()
    yield session
    session.stop()


def collected(frame):
    return [row.asDict() for row in frame.collect()]


def assert_same_rows(on_spark, on_duckdb):
    expected = on_duckdb.collect()
    assert on_spark.columns == expected.columns
    rows = [tuple(row) for row in on_spark.collect()]
    assert_frame_equal(pl.DataFrame(rows, expected.schema, orient="row"), expected, rel_tol=1e-9)


@pytest.fixture(scope="module")
def small(spark):
    rows, decisions = random_table(8, rows=20, attributes=4, values=3, kinds="??*-")
    with load(rows, decisions, spark=spark) as table:
        yield rows, decisions, table


@pytest.mark.parametrize("relation", quick_only(RELATIONS, "equivalence"))
def test_every_relation(small, relation):
    rows, decisions, table = small
    place = RELATIONS.index(relation)
    kind, alpha = ("singleton", "subset", "concept")[place % 3], (1, Fraction(2, 3))[place % 2]
    oracle = Oracle(rows, decisions, relation)
    analysis = rough_sql.analyze(table, relation=relation, approximation=kind, alpha=alpha)
    check_analysis(analysis, oracle, kind, alpha, collected)
    check_pairs(analysis.pairs, oracle, collected)


def test_bitmap_join_of_a_data_frame(spark):
    rows, decisions = random_table(5, rows=80, attributes=5, values=3)
    cells = [(*row, decision) for row, decision in zip(rows, decisions, strict=True)]
    frame = spark.createDataFrame(cells, ["a0", "a1", "a2", "a3", "a4", "d"])
    oracle = Oracle(rows, decisions)
    with rough_sql.load(frame, decision="d", join="bitmap") as table:
        analysis = rough_sql.analyze(table)
        check_analysis(analysis, oracle, collected=collected)
        check_pairs(analysis.pairs, oracle, collected)


@slow
def test_chunks_of_pairs_too_many_to_store_and_attributes_with_many_values(spark, monkeypatch):
    monkeypatch.setattr(related_pairs, "_MOST_STORED_PAIRS", -1000)
    monkeypatch.setattr(mdvt, "NARROW_UP_TO", 1)
    rows, decisions = random_table(401, rows=12, attributes=2, values=3)
    with load(rows, decisions, spark=spark, chunk_size=6) as table:
        check_analysis(rough_sql.analyze(table), Oracle(rows, decisions), collected=collected)


@slow
def test_the_other_results_of_an_analysis(spark, patients, tmp_path):
    options = {"decision": "diagnosis", "id": "patient", "discretize": "mdl"}
    job = {"concept": "\"age\" > 50 and cough = 'yes'", "relation": "dvt"}
    expected = rough_sql.analyze(patients, **options, **job)
    with rough_sql.load(patients, spark=spark, **options) as table:
        found = rough_sql.analyze(table, **job)
        for name in "regions", "quality_curve", "cell_probabilities", "value_frequencies":
            assert_same_rows(getattr(found, name), getattr(expected, name))
        assert_same_rows(found.concepts, expected.concepts.lazy())
        assert_same_rows(found.boundary(True), expected.boundary(True))
        found.write(db=tmp_path / "results.duckdb")
    positive = "select count(*) from regions where region = 'positive'"
    saved = rough_sql.query(tmp_path / "results.duckdb", positive).frame.collect().item()
    assert saved == expected.summary()["positive"]


@slow
@pytest.mark.parametrize("method", ["rough", "mdvt"])
def test_the_papers_imputers(spark, method):
    rows, decisions = table_for(1, numbers=1, rows=12, attributes=3)
    expected = getattr(imputation_oracle, method)(rows, decisions)
    assert expected
    check(expected, rows, decisions, lambda frame: frame.collect(), method=method, spark=spark)


@slow
def test_a_wide_table_is_filled(spark):
    rows, decisions = table_for(3, numbers=2, rows=4, attributes=5, values=3)
    expected = imputation_oracle.mdvt(rows, decisions)
    assert expected
    check(expected, rows, decisions, lambda frame: frame.collect(), method="mdvt", spark=spark)


def test_the_ensemble_fills_as_on_duckdb(small):
    rows, decisions, table = small
    found = rough_sql.impute(table)
    expected = rough_sql.impute(load(rows, decisions))
    assert found.filled == expected.filled > 0
    assert_same_rows(found.table, expected.table)
    assert_same_rows(found.cells, expected.cells)


@slow
def test_imputing_cut_columns_from_the_command_line(spark, cli, patients, tmp_path):
    job = "impute", patients, "--decision", "diagnosis", "--attributes", "age,cough,nausea"
    for engine in "duckdb", "spark":
        saving = "--save-model", f"{engine}.model"
        assert cli(*job, *saving, "--engine", engine, "--out", f"{engine}.csv").status == 0
    applying = "--model", "spark.model", "--engine", "spark", "--out", "applied.csv"
    assert cli("impute", patients, *applying).status == 0
    for name in "spark.csv", "applied.csv":
        assert (tmp_path / name).read_text() == (tmp_path / "duckdb.csv").read_text()

    odd = {"age": ["old", "30", None], "cough": [True, None, False], "nausea": [float("nan")] * 3}
    pl.DataFrame(odd).write_parquet("odd.parquet")
    drift = {}
    for engine in "duckdb", "spark":
        applying = "--model", f"{engine}.model", "--engine", engine, "--out", f"odd-{engine}.csv"
        drift[engine] = cli("impute", "odd.parquet", *applying, "--json").json["drift"]
    assert drift["spark"] == drift["duckdb"]
    assert len(drift["spark"]["columns"]) == 3
    assert (tmp_path / "odd-spark.csv").read_text() == (tmp_path / "odd-duckdb.csv").read_text()


@slow
def test_draws_of_a_formula_in_some_rows(spark, cli, tmp_path):
    lines = (
        f"{i * 7 % 61 / 4},{i % 23},{i * 7 % 61 / 4 + i % 23 if i % 9 else ''}" for i in range(90)
    )
    (tmp_path / "sums.csv").write_text("\n".join(["a,b,total", *lines]))
    job = "impute", "sums.csv", "--draws", 2, "--where", "b > 2", "--indicators"
    for engine in "duckdb", "spark":
        assert "formula" in cli(*job, "--engine", engine, "--out", f"{engine}.csv").out
    assert (tmp_path / "spark.csv").read_text() == (tmp_path / "duckdb.csv").read_text()


def coding(table):
    codes = table.engine.fetch("engine/copy", rowset=table.coded)
    return sorted(codes), [(c.name, c.kind, c.size, c.missing, c.cuts) for c in table.attributes]


@slow
def test_cells_are_read_as_on_duckdb(spark):
    columns = {
        "text": ["e\u0301", "\u00e9", " x\u00a0", "x", "it's \\ ${env:HOME}", "1\n2", "?", "NA"],
        "Text": ["1", "1.0", "-0", "0", "1e3", "inf", "NA", ""],
        "comma": ["1,5", "1.234,5", "2", "(3,5)", "1,50", "7", "?", "8"],
        "day": ["31/01/2024", "2024-01-31", "1 Feb 2024", "01/02/2024 1:30 PM", *["?"] * 4],
        "zoned": ["2024-01-01T09:00:00+09:00", "2024-01-01T00:00Z", "2024-01-01", *[None] * 5],
        "number": [1e10, 1e-7, float("nan"), None, -0.0, 0.0, 1.5, 1.5],
        "digits": [
            "0.1",
            "0.10000000000000000001",
            "1e-400",
            "0",
            "1e16",
            "10" + "0" * 15,
            "1",
            "2",
        ],
        "instant": ["2024-01-01 00:00:00.000000001", "2024-01-01 00:00:00.000000002"] * 4,
        "children": [0, 1, 2, 99, -9, 1, 2, 0],
    }
    missing = {"children": [-9, 5]}
    with rough_sql.load(columns, spark=spark, missing=missing) as table:
        expected = rough_sql.load(columns, missing=missing)
        assert coding(table) == coding(expected)
        assert table.notices == expected.notices


@slow
def test_row_names_notes_and_holes_from_r_are_read_as_on_duckdb(spark, tmp_path, monkeypatch):
    monkeypatch.setattr("rough_sql.table.long_text._PROBED_ROWS", 10)
    rows = (f"{3 * n},{'note ' * 30}{n},{'NA' if n % 3 else 'x'},{n % 2}\n" for n in range(50))
    (tmp_path / "t.csv").write_text(",note,text,n\n" + "".join(rows))
    with rough_sql.load(tmp_path / "t.csv", spark=spark, ignore="n") as table:
        assert [(c.name, c.missing) for c in table.attributes] == [("text", 33)]


@slow
def test_a_written_table_keeps_its_names_and_types(spark, tmp_path):
    frame = pl.DataFrame(
        {
            "Age": pl.Series([1, 1, None, 200], dtype=pl.UInt8),
            "age": pl.Series([0.1, None, 0.1, 2.5], dtype=pl.Float32),
            "a.b `c`": [date(1500, 1, 1), None, date(1500, 1, 1), date(2024, 2, 29)],
            "nanos": pl.Series([1, 1, None, 10**18 + 1]).cast(pl.Datetime("ns")),
            "moment": [datetime(2024, 3, 31, 2, 30), None, None, datetime(2024, 3, 31, 2, 30)],
            "price": [Decimal("1.50"), Decimal("1.50"), None, Decimal("2.25")],
            "flag": [True, None, True, False],
            "list": [[1], [], None, [2, 3]],
        }
    )
    folder = tmp_path / "odd [1] 50%"
    folder.mkdir()
    for engine in "duckdb", "spark":
        with rough_sql.load(frame, engine=engine, ignore="list", temp_dir=folder) as table:
            rough_sql.impute(table, method="mdvt").write(tmp_path / f"{engine}.parquet")
    found, expected = (pl.read_parquet(tmp_path / f"{e}.parquet") for e in ("spark", "duckdb"))
    assert_frame_equal(found, expected)
    assert found.schema == frame.schema


@slow
def test_text_is_typed_as_on_duckdb(spark, tmp_path):
    columns = dict(zip(typed_text.COLUMNS, typed_text.SPELT, strict=True))
    path = typed_text.write(tmp_path / "t.csv", columns | {f"{n}2": c for n, c in columns.items()})
    result = rough_sql.impute(path, method="mdvt", attributes=list(columns), spark=spark)
    result.write(tmp_path / "out.parquet")
    frame = pl.read_parquet(tmp_path / "out.parquet")
    typed_text.assert_typed(frame, holes=())
    typed_text.assert_typed(frame.select(pl.col(f"{name}2").alias(name) for name in columns))


def test_rows_are_numbered_in_order_across_files_and_partitions(spark, tmp_path):
    for number, values in (2, [3, 4, 5]), (10, [6]), (1, [1, 2]):
        pl.DataFrame({"a": values}).write_parquet(tmp_path / f"part-{number}.parquet")
    spark.range(1, 7, numPartitions=11).createOrReplaceTempView("counting")
    for source in tmp_path.as_uri(), "counting":
        engine = start_engine(LoadOptions(spark=spark))
        relation = open_source(engine, source, LoadOptions()).rowset
        assert sorted(engine.fetch("engine/copy", rowset=relation)) == [(n, n) for n in range(1, 7)]
        engine.close()
    spark.catalog.dropTempView("counting")


def test_parquet_at_a_url_is_exact_or_refused(spark, tmp_path):
    def read(name, *frames):
        for number, frame in enumerate(frames):
            (tmp_path / name / f"k=00{number}").mkdir(parents=True)
            pl.DataFrame(frame).write_parquet(tmp_path / name / f"k=00{number}" / "0.parquet")
        with closing(start_engine(LoadOptions(spark=spark))) as engine:
            rowset = open_source(engine, (tmp_path / name).as_uri(), LoadOptions()).rowset
            return sorted(engine.fetch("engine/copy", rowset=rowset))

    assert read("t", {"a": [1]}, {"a": [2]}) == [(1, 1, "000"), (2, 2, "001")]
    (tmp_path / "t" / "k=002").symlink_to((tmp_path / "t" / "k=001").rename(tmp_path / "moved"))
    assert read("t") == [(1, 1, "000"), (2, 2, "002")]
    with pytest.raises(InputError, match="already exists"):
        read("cased", {"Age": [1], "age": [2]}, {"age": [2], "Age": [1]})
    with pytest.raises(InputError, match="Give it one type"):
        read("wide", {"a": pl.Series([2**64 - 1], dtype=pl.UInt64)}, {"a": [-1]})
    (tmp_path / "t" / "_delta_log").mkdir()
    with pytest.raises(InputError, match="a Delta table"):
        read("t")
    (tmp_path / "ice" / "metadata").mkdir(parents=True)
    (tmp_path / "ice" / "metadata" / "v1.metadata.json").touch()
    with pytest.raises(InputError, match="an Iceberg table"):
        read("ice/data", {"a": [1]})


def test_a_result_belongs_to_the_callers_session_which_stays_as_it_was(small, spark):
    *_, table = small
    before = spark.conf.getAll
    regions = rough_sql.analyze(table, relation="equivalence").regions
    assert spark.catalog.listTables() == []
    assert spark.conf.getAll == before
    assert regions.sparkSession is spark


@slow
def test_a_frame_made_from_a_result_outlives_the_result(spark):
    frame = spark.sql("select id % 2 as a, id % 3 as d from range(5)")
    rows = rough_sql.analyze(frame, decision="d", relation="equivalence").regions.select("row")
    gc.collect()
    assert [row for (row,) in rows.collect()] == [1, 2, 3, 4, 5]


def test_nothing_is_left_after_a_failure(spark, cli, patients, tmp_path):
    (tmp_path / "temp").mkdir()
    (tmp_path / "shared").mkdir()
    folders = "--temp-dir", "temp", "--shared-dir", "shared"
    job = "analyze", patients, "--attributes", "cough", "--concept", "no_such_column > 1"
    run = cli(*job, "--engine", "spark", *folders)
    assert run.status == 2
    assert "no_such_column" in run.err.splitlines()[-1]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["shared", "temp"]


def test_bad_input(spark, tmp_path):
    def refusal(source, **options):
        with pytest.raises(InputError) as caught:
            rough_sql.load(source, **options)
        return str(caught.value)

    assert "needs --engine spark" in refusal(spark.range(3), engine="duckdb")
    assert "already running on local[1]" in refusal(spark.range(3), master="local[2]")
    assert "more than one column" in refusal(spark.sql("select 1 as a, 2 as a"))
    assert "does not exist" in refusal((tmp_path / "absent").as_uri(), spark=spark)
    assert "no such folder" in refusal(spark.range(3), shared_dir=str(tmp_path / "absent"))
    assert "no file 'absent'" in refusal("absent", spark=spark)
    with pytest.raises(InputError, match="not reduct"):
        rough_sql.reduct(spark.range(3), decision="id")


@slow
@pytest.mark.parametrize("method", ["mdvt", "rough"])
def test_the_donors_medians_are_as_on_duckdb(spark, method):
    columns = {"n": [1, 12, 13, None, 14, 2, None], "a": list("uvvvwww"), "d": list("ppppppp")}
    options = {"decision": "d", "cuts": {"n": [9.5]}}
    expected = rough_sql.impute(columns, method=method, **options)
    with rough_sql.load(columns, spark=spark, **options) as table:
        assert_same_rows(rough_sql.impute(table, method=method).cells, expected.cells)


@slow
def test_a_batchs_durations_are_converted_to_the_models_unit(spark):
    table = pl.DataFrame({"x": [1000, 9000] * 20, "y": ["p", "q"] * 20})
    table = table.cast({"x": pl.Duration("ms")})
    batch = table[:2].cast({"x": pl.Duration("ns")}).with_columns(y=pl.lit(None, pl.String))
    filled = rough_sql.impute(batch, model=rough_sql.fit_imputer(table), spark=spark)
    assert sorted((row["x"], row["y"]) for row in collected(filled.table)) == [
        (1000, "p"),
        (9000, "q"),
    ]
