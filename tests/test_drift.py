"""Drift: its counts against a count by hand, its alarms, and what users are told."""

import json
from collections import Counter
from datetime import date, time, timedelta
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import rough_sql
from rough_sql import InputError
from rough_sql.table import LoadSettings
from rough_sql.table.drift.comparison import compare
from rough_sql.table.drift.counting import count_bins

VERSION_1 = Path(__file__).parent / "fixtures" / "version-1"


def drawn(rows, seed, first_day=date(2024, 1, 1)):
    random = np.random.default_rng(seed)
    weight = random.normal(70, 12, rows)
    ward = random.choice(list("abcd"), rows, p=[0.5, 0.3, 0.15, 0.05])
    table = pl.DataFrame(
        {
            "weight": weight,
            "pay": random.lognormal(10, 1, rows),
            "score": random.integers(1, 6, rows),
            "ward": ward,
            "town": [f"town {n}" for n in random.zipf(1.2, rows)],
            "seen": [first_day + timedelta(int(n)) for n in random.integers(0, 90, rows)],
            "d": np.where((weight > 70) ^ (ward == "b"), "yes", "no"),
        }
    )
    holes = {name: pl.Series(random.random(rows) < 0.1) for name in ("weight", "ward")}
    return table.with_columns(pl.when(~holes[name]).then(name).alias(name) for name in holes)


FITTED = drawn(400, 0)


@pytest.fixture(scope="module")
def imputer():
    return rough_sql.fit_imputer(FITTED, decision="d")


@pytest.fixture(scope="module")
def rules():
    return rough_sql.rules(FITTED, decision="d")


@pytest.fixture(params=["impute", "classify"])
def drift(request, imputer, rules):
    def drift(batch, **options):
        if request.param == "classify":
            return rough_sql.classify(rules, batch, **options).drift
        return rough_sql.impute(batch, model=imputer, fill="score", **options).drift

    return drift


def by_name(drift):
    return {column.name: column for column in drift.columns}


def half_blank(name):
    return pl.when(pl.int_range(pl.len()) % 2 == 0).then(name)


def test_shares_equal_a_count_by_hand(drift, imputer, tmp_path):
    batch = drawn(200, 1).with_columns(pl.col("weight") * 1.4, pl.col("ward").replace("c", "new"))
    batch.reverse().write_csv(tmp_path / "batch.csv", null_value="?")
    found = by_name(drift(tmp_path / "batch.csv"))
    [bounds] = [column.bounds for column in imputer.baseline.columns if column.name == "weight"]

    def interval(number):
        return number and (number >= bounds[0]) + sum(number > bound for bound in bounds[1:])

    for name, bin in ("weight", interval), ("ward", lambda label: label):
        fitted, new = (Counter(map(bin, table[name])) for table in (FITTED, batch))
        pairs = [(fitted[key] / 400, new[key] / 200) for key in fitted | new]
        assert Counter((s.fitted, s.batch) for s in found[name].shares.values()) == Counter(pairs)
        assert found[name].distance == pytest.approx(sum(abs(a - b) for a, b in pairs) / 2)
        assert 0.05 < found[name].drift < found[name].distance
        assert found[name].missing.batch == batch[name].null_count() / 200
    outside = (~batch["weight"].is_between(bounds[0], bounds[-1])).sum()
    assert found["weight"].out_of_range.batch == outside / 200 > 0
    assert found["ward"].unseen.batch == (batch["ward"] == "new").sum() / 200
    assert found["ward"].shares["'a'"].batch == (batch["ward"] == "a").sum() / 200


def test_the_counts_of_parts_add_up(drift):
    def cells(part):
        found = drift(part).columns
        shares = {(c.name, bin): s.batch for c in found for bin, s in c.shares.items()}
        return +Counter({key: round(share * len(part)) for key, share in shares.items()})

    batch = drawn(90, 2)
    assert cells(batch[:17]) + cells(batch[17:]) == cells(batch)


@pytest.mark.parametrize("rows", [40, 10_000])
def test_both_changes_trip_the_gate_and_nothing_else_does(drift, rows):
    batch = drawn(rows, rows, first_day=date(2026, 1, 1))
    found = drift(batch.with_columns(pl.col("pay", "score") * 60, half_blank("ward")))
    assert {c.name for c in found.columns if c.drift > 0.2} == {"pay", "score", "ward"}
    assert {column.name for column in found.moved} == {"pay", "score", "ward"}
    assert by_name(found)["seen"].out_of_range.batch == 1


@pytest.mark.parametrize("fitted_rows", [60, 2000])
def test_ordinary_batches_seldom_trip_the_gate(fitted_rows):
    """The batches' counts are drawn from those of a large one, so that there can be many."""
    model = rough_sql.fit_imputer(drawn(fitted_rows, 3), decision="d")
    with model.coded(LoadSettings(drawn(20_000, 4))) as large:
        counts = count_bins(large, dict(zip(large.attributes, model.baseline.columns, strict=True)))
    random, trips = np.random.default_rng(0), 0
    for rows in np.geomspace(40, 10_000, 300).astype(int):
        batch = {name: random.multinomial(rows, np.divide(c, 20_000)) for name, c in counts.items()}
        trips += compare(model.baseline, rows, batch, {}).largest > 0.2
    assert trips <= 3


def test_a_change_in_a_column_of_mostly_zeros_is_reported():
    def with_refunds(table, factor=1):
        return table.with_columns(
            refund=(pl.int_range(pl.len()) % 25 == 0) * pl.col("pay") * factor
        )

    model = rough_sql.rules(with_refunds(FITTED), decision="d")
    for factor, moved in (1, []), (60, ["refund"]):
        drift = rough_sql.classify(model, with_refunds(drawn(1000, 1), factor)).drift
        assert [column.name for column in drift.moved] == moved


def test_the_fitted_table_has_no_drift(drift):
    assert {column.distance for column in drift(FITTED).columns} == {0}


def test_new_labels_are_expected_as_often_as_single_ones_were(imputer):
    def town(batch):
        return by_name(rough_sql.impute(batch, model=imputer, fill="score").drift)["town"]

    batch = drawn(3000, 5)
    usual = town(batch)
    assert (usual.unseen.batch > 0.3, usual.drift < 0.05) == (True, True)
    assert town(batch.with_columns(pl.col("town").str.to_uppercase())).drift > 0.4
    rare = FITTED.filter(pl.col("town").is_unique())["town"][0]
    assert town(batch.with_columns(town=pl.lit(rare))).drift > 0.4


def test_dates_may_move_on_but_not_back(drift):
    batch = drawn(100, 6, first_day=date(1970, 1, 1))
    assert "are before the fitted range of 2023-" in str(*drift(batch).moved)
    assert not drift(batch, drift_ignore="seen").moved
    with pytest.raises(InputError, match="--drift-ignore: the table has no column 'sen'"):
        drift(batch, drift_ignore="sen")


def test_a_column_that_no_rule_uses_may_be_absent_or_unreadable(rules):
    assert not {"town", "score"} & {attribute.name for attribute in rules.model.attributes}
    found = rough_sql.classify(rules, drawn(50, 7).drop("town").with_columns(score=pl.lit("x")))
    assert found.summary()["drift"]["absent"] == ["town"]
    assert "not compared: 'town'" in str(found)
    assert "100% of its cells are not readable as a number" in str(found)


def test_a_rule_model_gains_no_value_of_the_table(rules, tmp_path):
    rules.write(tmp_path / "rules.json")
    baseline = json.loads((tmp_path / "rules.json").read_text())["baseline"]
    bounds = {bound for column in baseline["columns"] for bound in column.get("bounds", ())}
    assert len(bounds) > 20
    assert not bounds & {*FITTED["weight"], *FITTED["pay"]}
    assert "town 1" not in json.dumps(baseline)


@pytest.mark.parametrize(
    "numbers",
    [[1.7e308, -1.7e308, 0.0], [5e-324, 1e-323, 0.0], [np.inf, -np.inf, 3.0], [np.inf] * 3],
)
def test_extreme_numbers_have_bins(numbers):
    table = {"x": numbers * 10, "d": ["a", "b", "c"] * 10}
    assert rough_sql.classify(rough_sql.rules(table, decision="d"), table).drift.largest == 0


@pytest.mark.parametrize("command", [["impute", "--model", "m.zip"], ["classify", "r.json"]])
def test_the_gate_exits_with_3_after_writing(cli, imputer, rules, command):
    imputer.write("m.zip")
    rules.write("r.json")
    batch = drawn(60, 8).with_columns(pl.col("weight") * 60)
    batch.write_csv("batch.csv")
    run = [*command, "batch.csv", "--out", "out.csv"]
    done = cli(*run, "--max-drift", 0.2, "--json")
    assert (done.status, done.json["drift"]["moved"]) == (3, ["weight"])
    assert "are above the fitted range" in done.json["failed_gates"][0]
    assert pl.read_csv("out.csv").height == 60
    unasked = cli(*run)
    assert (unasked.status, "Column 'weight' has drifted" in unasked.out) == (0, True)
    step = {"command": command[0], "model": command[-1], "out": "out.csv", "max-drift": 0.2}
    assert rough_sql.run({"source": "batch.csv", "steps": [step]}).exit_status == 3
    for rows, told in (0, "has no rows"), (2, "chance explains any"), (10, "cannot show"):
        drawn(60, 9).head(rows).write_csv("batch.csv")
        done = cli(*run, "--max-drift", 0.2)
        assert (done.status, told in done.out) == (0, True)


@pytest.mark.parametrize(
    "command",
    [["impute", "--model", VERSION_1 / "imputer.zip"], ["classify", VERSION_1 / "rules.json"]],
)
def test_a_version_1_model_cannot_pass_the_gate(cli, command):
    run = [*command, VERSION_1 / "patients.csv", "--out", "out.csv"]
    done = cli(*run, "--max-drift", 0.2)
    assert (done.status, "Fit it again" in done.err, Path("out.csv").exists()) == (2, True, False)
    assert "Drift is not judged" in cli(*run).out


def test_the_gate_needs_a_model(cli, patients):
    done = cli("impute", patients, "--out", "out.csv", "--max-drift", 0.2)
    assert (done.status, "Name one with --model" in done.err) == (2, True)


def test_a_damaged_baseline_is_refused(rules, tmp_path):
    rules.write(file := tmp_path / "rules.json")
    model = json.loads(file.read_text())
    model["baseline"]["columns"][0]["counts"].pop()
    file.write_text(json.dumps(model))
    with pytest.raises(InputError, match="damaged: the counts of 'weight'"):
        rough_sql.classify(file, FITTED)


def test_drift_does_not_depend_on_how_a_batch_is_stored(tmp_path):
    rows = range(60)
    typed = pl.DataFrame(
        {
            "flag": [None if n % 7 == 0 else n % 3 == 0 for n in rows],
            "dose": [None if n % 5 == 0 else n / 8 for n in rows],
            "at": [time(n % 24, n) for n in rows],
            "ward_id": [n % 4 * 100 for n in rows],
            "note": [None if n % 2 else "xy"[n % 4 // 2] for n in rows],
            "d": [n < 30 for n in rows],
        }
    )
    spelt = tmp_path / "spelt.csv"
    typed.write_csv(spelt, separator=";", null_value="NA", decimal_comma=True, time_format="%H:%M")
    for fitted, batch in (typed, spelt), (spelt, typed):
        imputer, rules = (
            fit(fitted, decision="d") for fit in (rough_sql.fit_imputer, rough_sql.rules)
        )
        for result in rough_sql.impute(batch, model=imputer), rough_sql.classify(rules, batch):
            distances = {column.name: column.distance for column in result.drift.columns}
            assert distances == dict.fromkeys(typed.columns[:-1], 0)
