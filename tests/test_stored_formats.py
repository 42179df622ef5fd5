"""Files that an earlier release wrote still open, and give the answers that they gave then."""

import gzip
import json
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

VERSION_1 = Path(__file__).parent / "fixtures" / "version-1"
PATIENTS = VERSION_1 / "patients.csv", "--id", "patient"


@pytest.fixture
def database(tmp_path):
    path = tmp_path / "results.duckdb"
    path.write_bytes(gzip.decompress((VERSION_1 / "results.duckdb.gz").read_bytes()))
    return path


def assert_as_then(name):
    """A later release may add columns."""
    then = pl.read_csv(VERSION_1 / "answers" / f"{name}.gz")
    assert_frame_equal(pl.read_csv(name).select(then.columns), then, rel_tol=1e-12)


def assert_includes(now, then):
    if isinstance(then, dict):
        for key in then:
            assert_includes(now[key], then[key])
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_includes(*pair)
    else:
        assert now == (pytest.approx(then, rel=1e-12) if isinstance(then, float) else then)


def test_a_result_database_can_be_queried(cli, database):
    assert cli("query", database, "from regions", "--out", "regions.csv").status == 0
    assert_as_then("regions.csv")
    total = cli("query", database, "select sum(probability) p from cell_probabilities", "--json")
    assert total.json["rows"] == [{"p": pytest.approx(248)}]


def test_a_result_database_can_be_explained(cli, database):
    then = json.loads((VERSION_1 / "answers" / "explain.json").read_text())
    assert_includes(cli("explain", database, "--row", 3, "--json").json, then)


def test_a_result_database_takes_new_results(cli, database):
    assert cli("analyze", *PATIENTS, "--decision", "diagnosis", "--db", database).status == 0
    assert cli("query", database, "from regions", "--out", "regions.csv").status == 0
    assert_as_then("regions.csv")


@pytest.mark.smoke
def test_an_imputer_model_fills_as_it_did(cli):
    outputs = "--out", "filled.csv", "--cells", "cells.csv"
    assert cli("impute", *PATIENTS, "--model", VERSION_1 / "imputer.zip", *outputs).status == 0
    assert_as_then("filled.csv")
    assert_as_then("cells.csv")


@pytest.mark.smoke
def test_a_rule_model_predicts_as_it_did(cli):
    run = cli("classify", VERSION_1 / "rules.json", *PATIENTS, "--out", "predictions.csv")
    assert run.status == 0
    assert_as_then("predictions.csv")
