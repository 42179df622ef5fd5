"""Spark gives the oracle's answers, and DuckDB's. Run with `-m spark`.

With `chunk_size`, a table of more than four times as many rows goes to the workers.
"""

import gc
import os
import signal
import subprocess
import sys
import time
from datetime import date, datetime
from datetime import time as time_of_day
from decimal import Decimal
from fractions import Fraction

import polars as pl
import pytest
from conftest import ROOT
from oracle import RELATIONS, Oracle
from polars.testing import assert_frame_equal
from tables import as_columns, check_analysis, check_pairs, load, random_table

import rough_sql
from rough_sql import InputError

pytestmark = pytest.mark.spark


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    """A caller's session, tuned for tiny queries, with settings that must change no answer."""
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
        "spark.executorEnv.PYTHONPATH": str(ROOT),
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.codegen.wholeStage": "false",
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
    expected = on_duckdb.lazy().collect()
    assert on_spark.columns == expected.columns
    assert [tuple(row) for row in on_spark.collect()] == expected.rows()


def source_rows(source, spark, **options):
    with rough_sql.load(source, spark=spark, **options) as table:
        return sorted(table.engine.fetch("engine/copy", rowset=table.source.rowset))


@pytest.fixture(scope="module")
def small(spark):
    rows, decisions = random_table(8, rows=20, attributes=4, values=3, kinds="??*-")
    with load(rows, decisions, spark=spark, chunk_size=4) as table:
        assert table.shards.count == 2
        yield rows, decisions, table


@pytest.mark.parametrize("relation", RELATIONS)
def test_every_relation(small, tmp_path, relation):
    rows, decisions, table = small
    found, expected = (
        rough_sql.analyze(source, relation=relation) for source in (table, load(rows, decisions))
    )
    assert found.summary() == expected.summary()
    found.write(tmp_path / "regions.parquet")
    assert_frame_equal(pl.scan_parquet(tmp_path / "regions.parquet"), expected.regions)


@pytest.mark.parametrize("method", ["ensemble", "mdvt", "rough"])
def test_every_imputer(small, method):
    rows, decisions, table = small
    found, expected = (rough_sql.impute(t, method=method) for t in (table, load(rows, decisions)))
    assert found.filled == expected.filled > 0
    assert_same_rows(found.table, expected.table)


def test_saved_models_from_the_command_line(spark, cli, patients, tmp_path):
    fitting = patients, "--decision", "diagnosis", "--id", "patient"
    assert cli("impute", *fitting, "--save-model", "imputer", "--out", "fit.csv").status == 0
    assert cli("rules", *fitting, "--out", "rules.json").status == 0
    size = len(patients.read_text().splitlines()) // 8 + 1
    for job in ("impute", patients, "--model", "imputer"), ("classify", "rules.json", patients):
        expected = cli(*job, "--json", "--out", "duckdb.csv").json
        on_spark = "--engine", "spark", "--chunk-size", size
        found = cli(*job, "--json", "--out", "spark.csv", *on_spark).json
        assert found | {"run": None} == expected | {"run": None}
        assert (tmp_path / "spark.csv").read_text() == (tmp_path / "duckdb.csv").read_text()


def test_a_data_frame_through_a_shared_folder_at_a_url(spark, tmp_path, monkeypatch):
    monkeypatch.setattr("rough_sql.engine.spark_files._PIECE_BYTES", 500)
    rows, decisions = random_table(5, rows=30, attributes=4, values=3)
    cells = [(*row, decision) for row, decision in zip(rows, decisions, strict=True)]
    frame = spark.createDataFrame(cells, ["a0", "a1", "a2", "a3", "d"])
    oracle, shared = Oracle(rows, decisions, "tolerance"), tmp_path / "shared"
    shared.mkdir()
    options = {"decision": "d", "chunk_size": 6, "shared_dir": shared.as_uri()}
    with rough_sql.load(frame, **options) as table:
        analysis = rough_sql.analyze(table, relation="tolerance", alpha=2 / 3)
        check_analysis(analysis, oracle, alpha=Fraction(2, 3), collected=collected)
        check_pairs(analysis.pairs, oracle, collected)
    columns = as_columns(rows, decisions)
    assert source_rows(columns, spark, **options) == [(n, *c) for n, c in enumerate(cells, start=1)]
    assert not list(shared.iterdir())


def test_a_result_keeps_its_names_and_types(spark, tmp_path):
    frame = pl.DataFrame(
        {
            "Age": pl.Series([1, 1, None, 200], dtype=pl.UInt8),
            "age": pl.Series([0.5, None, 0.5, 2.5], dtype=pl.Float32),
            "a.b `c`": [date(1500, 1, 1), None, date(1500, 1, 1), date(2024, 2, 29)],
            "moment": [datetime(2024, 3, 31, 2, 30), None, None, datetime(2024, 3, 31, 2, 30)],
            "price": [Decimal("1.50"), Decimal("1.50"), None, Decimal("2.25")],
            "flag": [True, None, True, False],
            "list": pl.Series([[1], [], None, [2, 3]], dtype=pl.List(pl.UInt64)),
            "nanos": pl.Series([1, 1, None, 10**18 + 1]).cast(pl.Datetime("ns")),
            "clock": [time_of_day(9, 30), None, time_of_day(9, 30), time_of_day(1)],
        }
    )
    frame, folder = pl.concat([frame] * 3), tmp_path / "odd [1] 50%"
    folder.mkdir()
    expected = rough_sql.impute(frame, ignore="list", method="mdvt").table.collect()
    with rough_sql.load(frame, spark=spark, ignore="list", temp_dir=folder, chunk_size=2) as table:
        found = rough_sql.impute(table, method="mdvt")
        found.write(tmp_path / "spark.parquet")
        rows = [tuple(row) for row in found.table.collect()]
    assert_frame_equal(pl.read_parquet(tmp_path / "spark.parquet"), expected)
    assert [row[:-2] for row in rows] == expected.drop("nanos", "clock").rows()
    assert rows[0][-2:] == ("1970-01-01 00:00:00.000000001", "09:30:00")


def test_rows_are_numbered_in_order_across_files_and_partitions(spark, tmp_path):
    for number, values in (2, [3, 4, 5]), (10, [6]), (1, [1, 2]):
        pl.DataFrame({"a": values}).write_parquet(tmp_path / f"part-{number}.parquet")
    spark.range(1, 7, numPartitions=8).createOrReplaceTempView("counting")
    for source, chunk_size in (tmp_path.as_uri(), 1), ("counting", None):
        assert source_rows(source, spark, chunk_size=chunk_size) == [(n, n) for n in range(1, 7)]
    spark.catalog.dropTempView("counting")
    with pytest.raises(InputError, match="has no rows"):
        rough_sql.load(spark.range(0))


def test_parquet_at_a_url_is_exact_or_refused(spark, tmp_path):
    def read(name, *frames):
        for number, frame in enumerate(frames):
            (tmp_path / name / f"k=00{number}").mkdir(parents=True)
            pl.DataFrame(frame).write_parquet(tmp_path / name / f"k=00{number}" / "0.parquet")
        return source_rows((tmp_path / name).as_uri(), spark)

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


def test_an_output_at_a_url_is_written_by_the_workers(small, spark, cli, tmp_path):
    rows, decisions, table = small
    out = tmp_path / "regions.parquet"
    analysis = rough_sql.analyze(table, relation="equivalence")
    analysis.write(out.as_uri())
    expected = rough_sql.analyze(load(rows, decisions), relation="equivalence").regions.collect()
    parts = sorted(out.glob("part-*"))
    assert len(parts) == 2
    assert_frame_equal(pl.read_parquet(parts), expected)

    with pytest.raises(InputError, match="no threshold"):
        analysis.write(out.as_uri(), curve=(tmp_path / "curve.parquet").as_uri())
    assert [path.name for path in tmp_path.iterdir()] == [out.name]
    assert sorted(out.glob("part-*")) == parts

    def refusal(source, target):
        job = "pairs", source, "--attributes", "region", "--relation", "equivalence"
        return cli(*job, "--engine", "spark", "--out", target.as_uri()).err

    (tmp_path / "theirs.parquet").mkdir()
    assert "rough-sql did not write it" in refusal(out, tmp_path / "theirs.parquet")
    assert "also an input" in refusal(out, out)
    assert "write Parquet" in refusal(out, tmp_path / "pairs.csv")
    analysis.write(memberships=out.as_uri())
    assert "concept" in pl.read_parquet(sorted(out.glob("part-*"))).columns


def test_a_result_belongs_to_the_callers_session_which_stays_as_it_was(spark):
    before, frame = spark.conf.getAll, spark.sql("select id % 2 as a, id % 3 as d from range(5)")
    rows = rough_sql.analyze(frame, decision="d", relation="equivalence").regions.select("row")
    gc.collect()
    assert [row for (row,) in rows.collect()] == [1, 2, 3, 4, 5]
    assert spark.catalog.listTables() == []
    assert spark.conf.getAll == before
    assert rows.sparkSession is spark


def test_workers_with_other_versions_are_refused(spark, patients, monkeypatch):
    monkeypatch.setattr("duckdb.__version__", "0.1")
    with pytest.raises(InputError, match=r"lacks duckdb 0\.1 \(it has \d"):
        rough_sql.load(patients, spark=spark, chunk_size=5)


def test_nothing_is_left_after_sigterm(patients, tmp_path):
    job = "analyze", patients, "--decision", "diagnosis", "--chunk-size", "2", "--threads", "1"
    command = sys.executable, ROOT / "cli.py", *job, "--engine", "spark", "--temp-dir", tmp_path
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not list(tmp_path.glob("*/spark-tables-*/draft-*")):
            time.sleep(0.01)
        process.terminate()
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode in (-signal.SIGTERM, 128 + signal.SIGTERM)
    assert not list(tmp_path.rglob("*.parquet"))
    assert not list(tmp_path.glob("rough-sql-*"))


def test_nothing_is_left_after_a_failure(spark, cli, patients, tmp_path):
    (tmp_path / "temp").mkdir()
    (tmp_path / "shared").mkdir()
    folders = "--temp-dir", "temp", "--shared-dir", "shared"
    job = "analyze", patients, "--attributes", "cough", "--concept", "no_such_column > 1"
    run = cli(*job, "--engine", "spark", "--chunk-size", 50, *folders)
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
