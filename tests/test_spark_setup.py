"""What --engine spark says before it starts. None of this needs Java."""

import sys

import pytest

import rough_sql


@pytest.fixture
def analyze(cli, patients):
    return lambda *options: cli("analyze", patients, "--decision", "diagnosis", *options)


def test_without_pyspark(analyze, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspark", None)
    run = analyze("--engine", "spark")
    assert run.status == 2
    assert "pip install pyspark" in run.err


def test_without_java(analyze, monkeypatch, tmp_path):
    pytest.importorskip("pyspark")
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    run = analyze("--engine", "spark")
    assert run.status == 2
    assert "needs Java 17" in run.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--master", "localhost"), "--master cannot be 'localhost'"),
        (("--master", "yarn"), "--shared-dir"),
        (("--max-spill", "1GB"), "duckdb engine only"),
        (("--memory-limit", "1MB"), "--memory-limit"),
    ],
)
def test_bad_spark_options(analyze, monkeypatch, tmp_path, options, message):
    pytest.importorskip("pyspark")
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))  # So that nothing can start.
    run = analyze("--engine", "spark", *options)
    assert run.status == 2
    assert message in run.err


def test_a_master_needs_the_spark_engine(analyze):
    run = analyze("--master", "local[1]")
    assert run.status == 2
    assert "--master needs --engine spark" in run.err


@pytest.mark.parametrize(
    "command",
    [
        ["reduct"],
        ["rules", "--out", "rules.json"],
        ["explain", "--row", "1"],
        ["report", "--out", "report.html"],
        ["evaluate", "imputers"],
    ],
)
def test_commands_that_spark_does_not_serve(cli, patients, command):
    run = cli(*command, patients, "--decision", "diagnosis", "--engine", "spark")
    assert run.status == 2
    assert f"and not {command[0]}" in run.err


def test_functions_that_spark_does_not_serve(patients):
    with pytest.raises(rough_sql.InputError, match="and not rules"):
        rough_sql.rules(patients, decision="diagnosis", engine="spark")


def test_an_output_in_a_cluster_needs_the_spark_engine(analyze, patients, tmp_path):
    url = (tmp_path / "regions.parquet").as_uri()
    assert "write Parquet with --engine spark" in analyze("--out", url).err
    with pytest.raises(rough_sql.InputError, match="--engine spark"):
        rough_sql.analyze(patients, decision="diagnosis").write(url)
