"""With its decision shuffled, no public table earns a finding in any text or page."""

from pathlib import Path

import polars as pl
import pytest
from conftest import slow

import rough_sql

DATA = Path(__file__).parent.parent.parent / "shared" / "data"
TABLES = sorted([*DATA.glob("tables/*"), *DATA.glob("real/*")])
QUICK = {"diabetes-130.csv.gz", "fars.csv.gz", "horse-colic.csv", "mushroom.csv", "zoo.csv"}
MOST_ROWS = 2000
CLAIMS = [
    " predictable",
    "Top rules",
    "doubtful",
    "rules remove",
    "puts no further",
    "can be dropped",
]


def read(path):
    table = pl.read_csv(path, infer_schema=False, n_rows=10 * MOST_ROWS)
    table = table.sample(min(len(table), MOST_ROWS), seed=0)
    return table, "class" if "class" in table.columns else table.columns[-1]


@pytest.mark.parametrize(
    "path", [p if p.name in QUICK else slow(p) for p in TABLES], ids=lambda p: p.name
)
def test_a_shuffled_decision_earns_no_finding(shared, path):
    frame, decision = read(path)
    frame = frame.with_columns(pl.col(decision).shuffle(seed=0))
    with rough_sql.load(frame, decision=decision) as table:
        report, checked = rough_sql.report(table), rough_sql.check_labels(table)
        found, analysis = rough_sql.predictors(table), report.analysis
        assert (found.predictors, found.accuracy) == ([], found.majority_accuracy)
        # One shuffle in 200 earns a rule, and here census-income-kdd's does.
        rules = rough_sql.rules(table)
        assert len(rules) <= path.name.startswith("census")
        assert ("no more often than that guess" if len(rules) else "No rules") in str(rules)
        assert checked.doubtful == 0
        assert "No label can be judged" in str(checked)
        assert report.verdict.startswith("Nothing was found that predicts")
        for text in report.html, str(report), str(found), str(checked), str(analysis):
            assert [claim for claim in CLAIMS if claim in text] == []
        warnings = "whatever their decision", "not far above chance"
        assert any(warning in " ".join(str(analysis).split()) for warning in warnings)
        if reduct := report.reduct:
            assert f"by chance {reduct.evidence.chance_quality:.4f}" in str(reduct)
            assert reduct.only_tells_rows_apart or reduct.quality < 0.05


def test_mushroom_is_fully_predictable(shared):
    report = rough_sql.report(shared / "data/tables/mushroom.csv", decision="class")
    assert "“class” is fully predictable" in report.html


@pytest.mark.slow
def test_diabetes_is_weakly_predictable(shared):
    report = rough_sql.report(shared / "data/real/diabetes-130.csv.gz", decision="readmitted")
    assert "“readmitted” is only weakly predictable" in report.html
    summary = report.summary()
    strongest = summary["predictors"]["predictors"][:2]
    assert set(strongest) == {"number_inpatient", "discharge_disposition_id"}
    assert summary["labels"]["doubtful"] == 0
