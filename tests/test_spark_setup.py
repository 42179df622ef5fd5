"""What --engine spark says before it starts. None of this needs Java."""

import sys

import pytest

import rough_sql
from rough_sql.engine import templates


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
        (("--memory-limit", "100MB"), "--memory-limit"),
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


def test_both_engines_have_the_same_macros():
    duckdb, spark = (templates._environment(name).globals.keys() for name in ("duckdb", "spark"))
    assert duckdb == spark
