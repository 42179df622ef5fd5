"""What `impute` and `evaluate imputers` promise, whatever the method."""

import csv
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import polars as pl
import pytest

import rough_sql

SPELT = """id,code,price,Size,size,empty,note,class
a,007,1.50,S, big,?,?,x
b,007,1.5,S,big,?,keep,x
c,?,1.50,,big,?,,x
d,010,2.00,L,?,?,"a,b",y
e,010,NA,L,small,?,,?
f,007,1.50,S,big,?,,x
"""
OPTIONS = ("--id", "id", "--ignore", "note", "--decision", "class", "--out", "out.csv")


def rows(path):
    with Path(path).open(newline="") as file:
        return list(csv.reader(file))


@pytest.fixture
def spelt(cli):
    Path("in.csv").write_text(SPELT)
    return lambda *arguments: cli("impute", "in.csv", *OPTIONS, *arguments)


def test_only_the_attributes_holes_change(spelt):
    summary = spelt("--json", "--cells", "cells.csv").json
    before, after, cells = rows("in.csv"), rows("out.csv"), rows("cells.csv")
    assert cells[0] == ["row", "attribute", "value", "degree", "chosen", "basis"]
    chosen = {
        (int(row), name): value for row, name, value, _, flag, _ in cells[1:] if flag == "true"
    }
    assert chosen.keys() == {(3, "code"), (3, "Size"), (4, "size"), (5, "price")}
    assert chosen[3, "code"] == "007"
    assert chosen[5, "price"] in ("1.50", "2.00")
    for (row, name), value in chosen.items():
        before[row][before[0].index(name)] = value
    assert after == before
    assert (summary["missing_cells"], summary["filled"], summary["unfilled"]) == (10, 4, 6)
    assert {c["name"]: c["unfilled"] for c in summary["columns"] if c["unfilled"]} == {"empty": 6}
    assert any("never filled" in notice for notice in summary["notices"])


def test_doubtful_cells_stay_missing(patients):
    result = rough_sql.impute(patients, id="patient", decision="diagnosis", min_confidence=0.8)
    cells = result.cells.collect()
    assert 0 < result.filled == cells["chosen"].sum() < result.missing
    assert cells.filter("chosen")["degree"].min() >= 0.8
    best = cells.filter(attribute="cough").group_by("row").agg(pl.max("degree"))
    holes = result.table.collect()["cough"].fill_null("?").eq("?").arg_true() + 1
    assert set(holes) == set(best.filter(pl.col("degree") < 0.8)["row"])


@pytest.mark.parametrize(("limit", "status"), [(0, 3), (5, 3), (6, 0), (0.5, 3), (0.6, 0)])
def test_the_gate_fails_after_writing(spelt, limit, status):
    assert spelt("--max-unfilled", limit).status == status
    assert len(rows("out.csv")) == 7


@pytest.mark.smoke
def test_types_survive(tmp_path):
    count = 30
    whole = pl.DataFrame(
        {
            "small": pl.Series([i % 3 for i in range(count)], dtype=pl.Int8),
            "long": [2**60 + i % 2 for i in range(count)],
            "single": pl.Series([i / 10 for i in range(count)], dtype=pl.Float32),
            "money": pl.Series([Decimal(i) / 4 for i in range(count)], dtype=pl.Decimal(6, 2)),
            "flag": [i % 2 == 0 for i in range(count)],
            "day": [date(2024, 1, 1 + i) for i in range(count)],
            "moment": [datetime(2024, 1, 1, 0, 0, i, 7) for i in range(count)],
            "label": pl.Series(["lo", "hi", "hi"] * 10, dtype=pl.Enum(["lo", "hi"])),
        }
    )
    holes = whole.with_columns(
        pl.when(pl.int_range(count) != row).then(pl.col(name))
        for row, name in enumerate(whole.columns)
    ).with_columns(pl.col("single").fill_null(float("nan")), tags=pl.Series([[1, 2]] * count))
    result = rough_sql.impute(holes, ignore="tags")
    filled = result.table.collect()
    assert filled.schema == holes.schema
    assert filled.tail(20).equals(holes.tail(20))
    for row, name in enumerate(whole.columns):
        observed = [v for i, v in enumerate(whole[name]) if i != row]
        # These two follow a formula, which gives back the very number that was hidden.
        assert filled[row, name] in (
            [whole[row, name]] if name in ("single", "money") else observed
        )
    result.write(tmp_path / "out.parquet")
    assert pl.read_parquet(tmp_path / "out.parquet").drop("label").equals(filled.drop("label"))


@pytest.mark.parametrize(
    ("columns", "expected"),
    [({"a": ["x", "y"]}, ["x", "y"]), ({"a": ["x", None]}, ["x", "x"])],
)
def test_the_smallest_tables(columns, expected):
    assert rough_sql.impute(columns).table.collect()["a"].to_list() == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--out", "in.csv"), "also an input"),
        (("--cells", "out.csv"), "two outputs"),
        (("--method", "forest"), "ensemble"),
        (("--min-confidence", "80"), "from 0 to 1"),
        (("--max-unfilled", "-1"), "0 or more"),
        (("--model", "absent.zip"), "Cannot read the model"),
    ],
)
def test_bad_options_write_nothing(spelt, arguments, message):
    run = spelt(*arguments)
    assert run.status == 2
    assert message in run.err
    assert [path.name for path in Path().iterdir()] == ["in.csv"]
    assert Path("in.csv").read_text() == SPELT


def test_evaluation_scores_what_was_hidden():
    kinds = [f"k{i % 4 % 3}" for i in range(200)]
    table = rough_sql.load({"a": kinds, "x": [float(i % 50) for i in range(200)]}, decision=None)
    codes = table.engine.frame(table.hide(0.2, 5).coded).collect().sort("row_id")
    lost = [kind for kind, code in zip(kinds, codes["c0"], strict=True) if not code]
    distances = [abs(i % 50 - 24) for i, code in enumerate(codes["c1"]) if not code]
    baseline, ensemble = rough_sql.evaluate_imputers(
        table, methods="ensemble", rates=[0.2], repeats=1, seed=5
    ).scores
    a, x = baseline.columns
    assert (a.hidden, a.accuracy, a.mean_error) == (len(lost), lost.count("k0") / len(lost), None)
    assert x.mean_error == pytest.approx(sum(distances) / len(distances), rel=1e-5)
    assert baseline.hidden == ensemble.hidden == len(lost) + len(distances)


def test_the_ensemble_beats_the_baseline(cli, patients):
    command = ("evaluate", "imputers", patients, "--decision", "diagnosis", "--id", "patient")
    run = cli(*command, "--methods", "ensemble", "--rates", "0.2", "--repeats", 1, "--json")
    baseline, ensemble = run.json["scores"]
    assert ensemble["accuracy"] > baseline["accuracy"] + 0.05
    assert ensemble["calibration_error"] < 0.1
    assert cli(*command, "--rates", "ten").status == cli(*command, "--rates", "1").status == 2
