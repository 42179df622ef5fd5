"""`predictors` and `check-labels`, on tables whose truth is planted."""

import numpy as np
import polars as pl
import pytest

import rough_sql
from rough_sql.tasks.predictors import committee
from rough_sql.tasks.rules.additive import sample


def planted(rows, seed=0, flipped=0.0):
    """The decision is a xor b. Gives the table, and which rows had it flipped."""
    random = np.random.default_rng(seed)
    a, b, other = random.random((3, rows)) < 0.5
    is_flipped = random.random(rows) < flipped
    columns = {
        "a": a,
        "b": b,
        "copy": a,
        "near_copy": b ^ (random.random(rows) < 0.05),
        "other": other,
        "many": [f"z{label}" for label in random.integers(0, rows // 10, rows)],
        "number": random.normal(size=rows).round(2),
        "d": np.where(a ^ b ^ is_flipped, "yes", "no"),
    }
    return pl.DataFrame(columns), is_flipped


@pytest.fixture
def small_samples(monkeypatch):
    monkeypatch.setattr(sample, "_MOST_ROWS", 600)
    monkeypatch.setattr(committee, "_MOST_REPEATS", 1)


@pytest.mark.parametrize("flipped", [0, 0.1])
def test_an_interaction_is_found_and_copies_and_noise_are_not(flipped):
    table, is_flipped = planted(600, flipped=flipped)
    found = rough_sql.predictors(table, decision="d")
    assert sorted(found.predictors) == ["a", "b"]
    assert found.accuracy == pytest.approx(1 - is_flipped.mean(), abs=0.01)
    assert found.majority_accuracy == pytest.approx(table["d"].value_counts()["count"].max() / 600)
    # Neither column is of any use without the other.
    assert list(found.contributions.values()) == pytest.approx([found.explained] * 2, abs=0.05)
    assert found.strength == ("partial" if flipped else "full")


def test_the_order_of_rows_and_columns_and_the_threads_change_nothing():
    table, _ = planted(200, flipped=0.1)
    found = rough_sql.predictors(table, decision="d", threads=1)
    again = rough_sql.predictors(table.reverse().select(table.columns[::-1]), decision="d")
    assert (again.contributions, again.accuracy) == (found.contributions, found.accuracy)


@pytest.mark.parametrize(
    "table",
    [
        planted(300, flipped=0.5)[0],
        {"a": [1, 2], "d": ["x", "x"]},
        {"a": [1], "d": ["x"]},
        {"a": [1, 1, 2], "d": ["x", "y", None]},
    ],
)
def test_with_nothing_to_learn_nothing_is_claimed(table):
    found = rough_sql.predictors(table, decision="d")
    assert (found.predictors, found.explained, found.strength) == ([], 0, "none")
    assert found.accuracy == found.majority_accuracy
    checked = rough_sql.check_labels(table, decision="d")
    assert "No label can be judged" in str(checked)
    labels = checked.labels.collect()
    assert labels["suggested"].equals(labels["decision"])
    shares = labels.drop_nulls().select(pl.len().over("decision") / pl.len()).to_series()
    assert labels["probability"].drop_nulls().to_list() == pytest.approx(shares.to_list())


@pytest.mark.parametrize("rows", [400, 3000])
def test_flipped_labels_are_doubted_inside_the_sample_and_outside(small_samples, rows):
    table, is_flipped = planted(rows, flipped=0.04)
    checked = rough_sql.check_labels(table, decision="d", limit=3)
    labels = checked.labels.collect()
    assert labels["row"].to_list() == list(range(1, rows + 1))
    assert labels["doubtful"].to_list() == is_flipped.tolist()
    assert (labels["suggested"] != labels["decision"]).to_list() == is_flipped.tolist()
    assert checked.doubtful == is_flipped.sum()
    worst = labels.sort("probability", "row")["row"][:3].to_list()
    assert [doubt.row for doubt in checked.doubts] == worst
    for doubt in checked.doubts:
        assert doubt.evidence
        for reason in doubt.evidence:
            alike = table.with_row_index("row", 1).sql(
                f"select * from self where {reason.conditions}"
            )
            assert doubt.row in alike["row"]
            counts = [(alike["d"] == label).sum() for label in (doubt.decision, doubt.suggested)]
            assert counts == [reason.rows_with_decision, reason.rows_with_suggested]


def test_no_row_vouches_for_itself():
    """Rules that saw the first row would give its decision at least its share, 0.005."""
    table = {"x": [0] * 100 + [1] * 100, "d": ["only"] + ["low"] * 99 + ["high"] * 100}
    labels = rough_sql.check_labels(table, decision="d").labels.collect()
    assert labels["probability"][0] < 0.001
    assert labels["probability"][50] > 0.9


def test_a_weak_signal_for_a_rare_decision_is_shown_and_accuses_no_row(small_samples):
    random = np.random.default_rng(0)
    risk, noise = random.random((2, 8000)) < 0.3
    is_ill = random.random(8000) < np.where(risk, 0.12, 0.01)
    table = rough_sql.load({"risk": risk, "noise": noise, "ill": is_ill}, decision="ill")
    found, checked = rough_sql.predictors(table), rough_sql.check_labels(table)
    assert (found.predictors, found.strength) == (["risk"], "weak")
    assert found.accuracy == pytest.approx(1 - is_ill.mean())
    assert 0.05 < found.explained < 0.2
    assert (checked.doubtful, checked.doubts) == (0, [])
    assert "too weakly predictable" in checked.verdict
    # The sample holds far more than its share of the ill, which the probabilities must undo.
    own = checked.labels.collect()["probability"].to_numpy()
    assert own[risk & is_ill].mean() == pytest.approx(0.12, abs=0.04)


def test_the_commands_and_job_steps(cli, tmp_path):
    lines = [f"{n},{n % 2},{'?' if n == 2 else int(n % 2 != (n == 1))}" for n in range(1, 61)]
    (tmp_path / "t.csv").write_text("\n".join(["probability,a,d", *lines]))
    options = ["t.csv", "--decision", "d", "--id", "probability"]
    assert cli("predictors", *options, "--json").json["predictors"] == ["a"]
    (doubt,) = cli("check-labels", *options, "--out", "l.parquet", "--json").json["doubts"]
    assert (doubt["row"], doubt["id"], doubt["decision"], doubt["suggested"]) == (1, "1", "0", "1")
    written = pl.read_parquet("l.parquet")
    assert written.columns[:5] == ["row", "probability_", "decision", "suggested", "probability"]
    assert written.drop("probability").rows()[:2] == [(1, 1, 0, 1, True), (2, 2, None, None, False)]
    steps = [{"command": "predictors"}, {"command": "check-labels", "out": "j.parquet"}]
    rough_sql.run({"source": "t.csv", "decision": "d", "id": "probability", "steps": steps})
    assert pl.read_parquet("j.parquet").equals(written)
    assert cli("check-labels", *options, "--out", "t.csv").status == 2
    assert cli("predictors", "t.csv").status == 2
