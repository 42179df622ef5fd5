"""Which holes `impute` fills, and what it adds to its output."""

import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import rough_sql
from rough_sql.sklearn import RoughImputer
from rough_sql.tasks.impute.together import missing_together

ROWS = 120
METHODS = ["ensemble", "rough", "mdvt"]


def flights():
    """A cancelled flight has no times. Few have a speed, and some have a note."""
    rows = range(ROWS)
    flown = [row % 10 > 0 for row in rows]
    return pl.DataFrame(
        {
            "status": ["flown" if is_flown else "cancelled" for is_flown in flown],
            "left": [row % 7 if flown[row] and row != 1 else None for row in rows],
            "landed": [row % 7 + 2 if flown[row] else None for row in rows],
            "gate": [None if row % 9 == 2 else "ab"[row % 2] for row in rows],
            "speed": [90 + row if row < 4 else None for row in rows],
            "note": [
                f"Crew reported fault {row} on board" if row % 8 == 0 else None for row in rows
            ],
        }
    )


def holes(frame):
    return {name: count for name, count in frame.null_count().row(0, named=True).items() if count}


@pytest.mark.parametrize("method", METHODS)
def test_free_text_and_nearly_empty_columns_are_filled_only_if_named(method):
    result = rough_sql.impute(flights(), method=method)
    assert holes(result.table.collect()) == {"speed": 116, "note": 105}
    skipped = {column.name: column.skipped for column in result.columns if column.skipped}
    assert skipped == {"speed": "mostly missing", "note": "free text"}
    assert sum("--fill" in notice for notice in result.notices) == 2
    assert set(result.cells.collect()["attribute"]) == {"left", "landed", "gate"}

    named = rough_sql.impute(flights(), method=method, fill="speed,note")
    assert holes(named.table.collect()) == holes(flights().drop("speed", "note"))
    assert named.excluded == named.unfilled > 0


def test_a_saved_model_remembers_which_columns_it_leaves():
    model = rough_sql.fit_imputer(flights())
    filled = rough_sql.impute(flights()[10:11], model=model, indicators=True).table.collect()
    assert holes(filled) == {"speed": 1, "note": 1}
    assert filled.row(0)[6:] == (False, True, True, False, True, True)
    assert not holes(RoughImputer().fit_transform(flights()))


@pytest.mark.parametrize("method", [*METHODS, "model"])
def test_where_picks_the_rows_and_changes_no_fill(method):
    how = {"method": method}
    if method == "model":
        how = {"model": rough_sql.fit_imputer(flights(), ignore="status")}
    everywhere = rough_sql.impute(flights(), ignore="status", **how).table.collect()
    result = rough_sql.impute(flights(), ignore="status", where="status = 'flown'", **how)
    filled, flown = result.table.collect(), flights()["status"] == "flown"
    assert filled.filter(flown).equals(everywhere.filter(flown))
    assert filled.filter(~flown).equals(flights().filter(~flown))
    assert result.excluded == sum(holes(flights().filter(~flown)).values())


def test_where_also_picks_a_row_that_lacks_its_decision():
    table = {"a": ["x", None, None], "n": [1, 1, 2], "d": ["p", None, "p"]}
    result = rough_sql.impute(table, decision="d", where="n = 1")
    assert result.table.collect()["a"].to_list() == ["x", "x", None]


@pytest.mark.parametrize(
    ("options", "status"),
    [((), 3), (("--fill", "left,gate"), 0), (("--fill", "left", "--where", "gate = 'a'"), 0)],
)
def test_the_gate_counts_the_holes_that_were_asked_for(cli, options, status):
    flights().write_csv("in.csv")
    run = cli("impute", "in.csv", "--out", "out.csv", "--max-unfilled", 0, *options)
    assert run.status == status


def test_random_holes_in_many_columns_are_not_missing_together():
    cells = np.random.default_rng(0).choice(["a", "b", None], (14, 200), p=[0.3, 0.3, 0.4])
    table = rough_sql.load({f"c{place}": list(column) for place, column in enumerate(cells.T)})
    correlations = np.corrcoef(np.equal(cells, None).T)
    assert (np.triu(correlations, 1) > 0.99).any()
    assert missing_together(table) == []


def test_the_summary_says_how_to_leave_the_rows_whose_cells_go_missing_together(cli):
    table = flights().rename({"landed": 'it\'s "down"'})
    table.write_csv("in.csv", null_value="NA")
    job = "impute", "in.csv", "--method", "mdvt", "--out", "out.csv"
    first = cli(*job).out
    assert "Missing together in 12 rows: 'left', " in first
    [advice] = (line for line in first.splitlines() if line.startswith("  --where"))
    second = cli(*job, *shlex.split(advice)).out
    assert "Missing together in 12 rows" in second and "  --where" not in second
    unfilled = pl.read_csv("out.csv", null_values="NA")["left"].is_null()
    assert unfilled.equals(table["status"] == "cancelled")


def test_a_column_with_no_known_cell_gets_an_indicator():
    table = flights().select("status", empty=pl.lit(None, pl.String), gate="gate")
    out = rough_sql.impute(table, method="mdvt", indicators=True).table.collect()
    assert out.columns[3:] == ["empty_missing", "gate_missing"]
    assert out["empty_missing"].to_list() == [True] * ROWS


@pytest.mark.parametrize("method", METHODS)
def test_indicators_mark_the_inputs_holes(cli, method):
    table = flights().rename({"status": "gate_missing"})
    table.write_parquet("in.parquet")
    options = "--method", method, "--fill", "gate,left", "--indicators"
    assert cli("impute", "in.parquet", "--out", "out.parquet", *options).status == 0
    out = pl.read_parquet("out.parquet")
    assert out.columns == [*table.columns, "left_missing", "gate_missing_"]
    assert out[:, -2:].rows() == table.select(pl.col("left", "gate").is_null()).rows()


def test_draws_and_indicators_of_a_pandas_frame():
    frame = flights().to_pandas().set_axis(range(ROWS, 0, -1)).astype({"gate": "category"})
    result = rough_sql.impute(frame, draws=2, indicators=True, fill="gate")
    drawn = result.to_pandas()
    assert list(drawn) == [*frame, "gate_missing", "draw"]
    assert list(drawn.index) == [*frame.index] * 2
    assert drawn["gate"].dtype == frame["gate"].dtype
    expected = result.table.collect().to_pandas().astype(drawn.dtypes)
    pd.testing.assert_frame_equal(drawn.reset_index(drop=True), expected)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--fill", "gat"), "Did you mean 'gate'"),
        (("--fill", "status", "--decision", "status"), "not an attribute"),
        (("--where", "gate ="), "--where must be a SQL condition"),
        (("--draws", 0), "1 or more"),
        (("--draws", 2, "--method", "rough"), "for the ensemble"),
        (("--draws", 2, "--cells", "cells.csv"), "--cells"),
        (("--draws", 2, "--model", "m.zip"), "--model"),
        (("--draws", 2, "--min-confidence", 0.5), "--min-confidence"),
        (("--draws", 2), "adds a column 'draw'"),
        (("--use-decision",), "--decision"),
        (("--use-decision", "--method", "mdvt"), "--decision"),
        (("--use-decision", "--method", "rough"), "always uses the decision"),
    ],
)
def test_options_that_cannot_be_followed(cli, arguments, message):
    flights().rename({"speed": "draw"}).write_csv("in.csv")
    run = cli("impute", "in.csv", "--out", "out.csv", *arguments)
    assert (run.status, message in run.err) == (2, True), run.err
    assert not Path("out.csv").exists()


@pytest.mark.parametrize("role", ["decision", "id"])
def test_a_saved_model_never_takes_the_decision_or_id_for_an_attribute(role):
    model = rough_sql.fit_imputer(flights(), attributes="status,gate")
    with pytest.raises(rough_sql.InputError, match=f"--{role} names 'status'"):
        rough_sql.impute(flights(), model=model, **{role: "status"})


def test_fills_that_use_the_decision_unasked_say_so():
    weights = [None, *(row % 40 + 0.5 for row in range(1, ROWS))]
    table = flights().select("status", "gate", weight=pl.Series(weights))

    def warns(**options):
        notices = rough_sql.impute(table, decision="status", **options).notices
        return any("give it away" in notice for notice in notices)

    assert warns(method="rough")
    assert not warns(method="mdvt")
    assert warns(model=rough_sql.fit_imputer(table, decision="status", use_decision=True))
    assert not warns(model=rough_sql.fit_imputer(table, decision="status"))


def test_saving_the_model_still_reports_an_empty_column():
    table = rough_sql.load(flights().select("status", "gate", empty=pl.lit(None, pl.String)))
    direct = rough_sql.impute(table)
    saved = rough_sql.impute(table, model=rough_sql.fit_imputer(table))
    assert saved.unfilled == direct.unfilled == ROWS
    assert saved.notices == direct.notices != []
    assert saved.table.collect().equals(direct.table.collect())
