"""The rules, their SQL export and the imputer all read a new batch in the same way."""

import json
from datetime import date, timedelta
from functools import cache

import duckdb
import polars as pl
import pyarrow as pa
import pytest

import rough_sql


@cache
def models(first, second):
    """Rules and an imputer, in which x is `first` where y is p, and `second` where y is q."""
    table = pl.DataFrame({"x": [first] * 20 + [second] * 30, "y": ["p"] * 20 + ["q"] * 30})
    return rough_sql.rules(table, decision="y", method="mlem2"), rough_sql.fit_imputer(table)


def classified(rules, batch, **options):
    """Each row's prediction and match. The SQL export must predict the same."""
    result = rough_sql.classify(rules, batch, **options)
    lines = result.predictions.collect()
    if not options:
        exported = duckdb.connect().execute(f"select {rules.sql()} from batch").fetchall()
        assert [prediction for (prediction,) in exported] == lines["prediction"].to_list()
    return lines["prediction", "match"].rows(), result.notices


def without_y(cells):
    return pl.DataFrame({"x": cells}).with_columns(y=pl.lit(None, pl.String))


@pytest.mark.parametrize(
    ("saved", "new"),
    [
        (("yes", "no"), (True, False)),
        (("True", "False"), (True, False)),
        ((1, 0), (True, False)),
        ((True, False), (1, 0)),
        ((True, False), (1.0, 0.0)),
        ((True, False), ("1", "0")),
        (("True", "False"), ("TRUE", "false")),
        (("1", "other"), (1.0, None)),
        (("1.0", "other"), (1.0, None)),
    ],
)
def test_a_value_matches_whatever_type_stores_it(saved, new):
    rules, imputer = models(*saved)
    batch = without_y(new)
    second = ("q", "none" if new[1] is None else "complete")
    assert classified(rules, batch) == ([("p", "complete"), second], [])
    result = rough_sql.impute(batch, model=imputer)
    assert (result.table.collect()["y"].to_list(), result.notices) == (["p", "q"], [])


@pytest.mark.parametrize(
    ("saved", "true"),
    [(("yes", "no"), True), ((1.0, 0.0), True), ((True, False), 1), ((True, False), 1.0)],
)
def test_truth_values_are_filled_in_the_batchs_type(saved, true):
    batch = pl.DataFrame({"x": [true, None, None], "y": ["p", "p", "q"]})
    filled = rough_sql.impute(batch, model=models(*saved)[1]).table.collect()
    assert (filled.schema, filled["x"].to_list()) == (batch.schema, [true, true, not true])


@pytest.mark.parametrize("values", [2, 25], ids=["uncut", "cut"])
def test_text_among_numbers_is_kept_and_predicts_nothing(values):
    x = [i * values // 50 for i in range(50)]
    table = {"x": x, "y": ["p" if 2 * number < values * 0.8 else "q" for number in x]}
    batch = without_y(["0", "tiny", "?", "NA"])
    lines, notices = classified(rough_sql.rules(table, decision="y", method="mlem2"), batch)
    assert lines[0] == ("p", "complete")
    assert lines[1] == lines[2] == lines[3] == (lines[2][0], "none")

    result = rough_sql.impute(batch, model=rough_sql.fit_imputer(table))
    filled = result.table.collect()
    assert filled["x"].to_list()[:2] == ["0", "tiny"]
    assert [column.filled for column in result.columns] == [2, 4]
    degrees = result.cells.filter(attribute="y", value="p").collect()["degree"]
    assert degrees[0] > degrees[1] == degrees[2]
    for (notice,) in (notices, result.notices):
        assert "1 cell, such as 'tiny'" in notice


def test_an_empty_batch_gives_an_empty_output(cli, tmp_path):
    rules, imputer = models(1, 2)
    rules.write("rules.json")
    imputer.write("imputer.zip")
    (tmp_path / "empty.csv").write_text("x,y\n")
    outputs = "--out", "filled.csv", "--cells", "cells.csv"
    assert cli("impute", "empty.csv", "--model", "imputer.zip", *outputs).status == 0
    assert cli("classify", "rules.json", "empty.csv", "--out", "predictions.csv").status == 0
    assert (tmp_path / "filled.csv").read_text() == "x,y\n"
    assert [len(pl.read_csv(name)) for name in ("cells.csv", "predictions.csv")] == [0, 0]


def test_missing_adds_to_the_models_tokens():
    rules, imputer = models("a", "b")
    batch = without_y(["?", "-"])
    assert classified(rules, batch, missing="-") == ([("q", "none")] * 2, [])
    assert rough_sql.impute(batch, model=imputer, missing="-").columns[0].filled == 2


def test_the_imputer_tells_long_integers_apart():
    long = [2**53, 2**53 + 1]
    imputer = rough_sql.fit_imputer({"x": long * 20, "y": ["p", "q"] * 20})
    filled = rough_sql.impute(without_y(long), model=imputer).table.collect()
    assert filled.rows() == [(long[0], "p"), (long[1], "q")]


def test_one_column_may_be_tested_for_values_and_for_intervals(tmp_path):
    path = tmp_path / "rules.json"
    models(1, 3)[0].write(path)
    model = json.loads(path.read_text())
    (low,) = (rule for rule in model["rules"] if rule["decision"] == "p")
    low["conditions"] = [{"attribute": "x", "operator": "=", "value": 1}]
    path.write_text(json.dumps(model))
    lines, _ = classified(rough_sql.Rules.read(path), without_y([0.999, 1.0, 1.001, 2.5]))
    assert lines == [("q", "none"), ("p", "complete"), ("q", "none"), ("q", "complete")]


def test_a_column_with_many_cuts():
    table = pl.DataFrame({"x": range(0, 200, 2), "y": ["p", "q"] * 50})
    lines, _ = classified(rough_sql.rules(table, decision="y", method="mlem2"), table)
    assert lines == [(y, "complete") for y in table["y"]]


def test_long_cells_match_only_their_equals():
    long = "a" * 1500
    rules, imputer = models(long, "b")
    cells = [long, f"{long}{' ' * 9}", f"{long} z", long * 2, f"b{' ' * 3000}"]
    lines, notices = classified(rules, pl.DataFrame({"x": cells}))
    assert [match == "complete" for _, match in lines] == [True, True, False, False, True]
    assert "2 cells" in notices[0]
    batch = pl.DataFrame({"x": cells, "y": [None] * 5}, {"x": str, "y": str})
    assert rough_sql.impute(batch, model=imputer).table.collect()["x"].to_list() == cells


def test_huge_cells_fit_in_little_memory(tmp_path):
    rules, _ = models("a", "b")
    with (tmp_path / "huge.csv").open("w") as file:
        file.writelines(["x,n\n", *(f"{n:02}{'x' * 1_500_000},{n}\n" for n in range(60))])
    result = rough_sql.classify(rules, tmp_path / "huge.csv", memory_limit="300MB")
    assert result.summary()["matches"]["complete"] == 0 < result.rows


def test_a_column_that_cannot_be_read_is_refused():
    rules, imputer = models(date(2024, 1, 1), date(2024, 6, 1))
    serials = without_y([45292, 45444, 45444, None])
    with pytest.raises(rough_sql.InputError, match="'x' has 3 cells, such as '45292'"):
        rough_sql.classify(rules, serials)
    with pytest.raises(rough_sql.InputError, match="cannot be read as a time"):
        rough_sql.impute(serials, model=imputer)
    assert "1 cell" in rough_sql.classify(rules, serials[:1]).notices[0]
    later = without_y([date(2025, 1, day) for day in (1, 2, 3)])
    assert "never saw" in rough_sql.impute(later, model=imputer).notices[0]


@pytest.mark.parametrize("unit", ["s", "ms", "ns"])
def test_saved_models_read_durations_in_any_unit(tmp_path, unit):
    short, long = timedelta(seconds=1), timedelta(seconds=9)
    rules, imputer = models(short, long)
    rules.write(tmp_path / "rules.json")
    batch = pa.table(
        {"x": pa.array([short, long, None], pa.duration(unit)), "y": [None, None, "p"]}
    )
    predicted = rough_sql.classify(tmp_path / "rules.json", batch[:2]).predictions.collect()
    assert predicted["prediction", "match"].rows() == [("p", "complete"), ("q", "complete")]
    result = rough_sql.impute(batch, model=imputer)
    result.write(tmp_path / "filled.parquet")
    for filled in (result.table.collect(), pl.read_parquet(tmp_path / "filled.parquet")):
        assert filled.rows() == [(short, "p"), (long, "q"), (short, "p")]


@pytest.mark.parametrize(("count", "unit"), [(1, "ns"), (2**62, "s")])
def test_a_duration_that_the_saved_unit_cannot_hold(count, unit):
    _, imputer = models(timedelta(seconds=1), timedelta(seconds=9))
    with pytest.raises(rough_sql.InputError, match="durations of 'x' in us"):
        rough_sql.impute({"x": pa.array([count], pa.duration(unit)), "y": ["p"]}, model=imputer)
