import json
import math
import random
from datetime import date, timedelta
from itertools import product

import polars as pl
import pytest
from rule_checks import by_sql, meets, predict_by_weights

import rough_sql
from rough_sql.tasks.rules import additive
from rough_sql.tasks.rules.additive import sample
from rough_sql.tasks.rules.folds import Folds


def planted(seed, rows=400):
    """A noisy decision that rests on a number, an integer, a label, a code and a missing cell."""
    rng = random.Random(seed)

    def row():
        cells = {
            "size": round(rng.gauss(0, 1), 2),
            "visits": rng.randrange(6),
            "colour": rng.choice(["red", "green", "blue", "grey", "pink"]),
            "ward_id": rng.choice([3, 11, 25, 40]),
            "test": rng.choice([None, 1.5, 2.5, 7.0]),
        }
        scores = [
            3 * (cells["size"] > 0.3 and cells["colour"] != "red") + 2 * (cells["ward_id"] != 11),
            4 * (cells["test"] is None) + 4 * (cells["visits"] == 3),
            2.5,
        ]
        decision = rng.choices("pqr", [math.exp(score) for score in scores])[0]
        cells["d"] = decision
        return {name: None if rng.random() < 0.04 else cell for name, cell in cells.items()}

    return pl.DataFrame([row() for _ in range(rows)])


def texts(table, **options):
    return rough_sql.rules(table, decision="d", **options).frame["text"].to_list()


@pytest.fixture(params=["small", "large"])
def size(request, monkeypatch):
    """A large table holds rows out, and is searched and weighed on samples."""
    if request.param == "large":
        monkeypatch.setattr(sample, "_MOST_ROWS", 250)
        monkeypatch.setattr(additive, "_MOST_WEIGHED_ROWS", 280)
    return request.param


@pytest.mark.parametrize("seed", range(3))
def test_every_figure_and_prediction_follows_from_the_model_file(seed, size, tmp_path):
    table = planted(seed)
    found = rough_sql.rules(table, decision="d", min_support=5)
    found.write(tmp_path / "model.json")
    model = json.loads((tmp_path / "model.json").read_text())
    rows = table.drop_nulls("d").to_dicts()

    def rate(conditions, decision):
        hits = [row["d"] == decision for row in rows if meets(row, conditions)]
        return sum(hits), len(hits), sum(hits) / len(hits)

    assert len(model["rules"]) >= 3
    for rule in model["rules"]:
        conditions, decision = rule["conditions"], rule["decision"]
        assert (rule["support"], rule["matched"], rule["confidence"]) == rate(conditions, decision)
        assert rule["base_rate"] == rate([], decision)[2] < rule["confidence"]
        assert (rule["support"] >= 5, rule["weight"] > 0) == (True, True)
        for idle in conditions:
            assert rate([c for c in conditions if c is not idle], decision)[2] < rule["confidence"]
        assert (rule["held_out_rows"] is None) == (size == "small")

    new = planted(seed + 100, 150).with_columns(pl.col("colour").replace("pink", "unseen"))
    lines = rough_sql.classify(tmp_path / "model.json", new).predictions.collect()
    for (_, *got, reason), row in zip(lines.rows(), new.to_dicts(), strict=True):
        *expected, reasons = predict_by_weights(model, row)
        assert got == pytest.approx(expected)
        assert reason == reasons if reasons else reason.startswith("no rule")
    assert by_sql(found, new) == by_sql(found, new, "standard") == list(lines["prediction"])


def fold_rows(table, count):
    """The places of each fold's rows."""
    loaded = rough_sql.load(table, decision="d")
    folds = Folds(loaded, count)
    views = (folds.held_out(loaded, fold).coded_with_kinds for fold in range(count))
    return [sorted(loaded.engine.frame(view).collect()["row_id"] - 1) for view in views]


@pytest.mark.parametrize("size", ["large"], indirect=True)
@pytest.mark.smoke
def test_held_out_figures_are_counted_on_rows_that_played_no_part(size, tmp_path):
    table = planted(0)
    places = fold_rows(table, 5)[0]
    rough_sql.rules(table, decision="d").write(tmp_path / "model.json")
    model, held = json.loads((tmp_path / "model.json").read_text()), table[places].to_dicts()
    right = [predict_by_weights(model, row)[0] == row["d"] for row in held]
    assert model["held_out"]["accuracy"] == sum(right) / model["held_out"]["rows"]
    assert model["held_out"]["rows"] == len(held)
    for rule in model["rules"]:
        hits = [row["d"] == rule["decision"] for row in held if meets(row, rule["conditions"])]
        assert rule["held_out_rows"] == len(hits)
        assert rule["held_out_precision"] == (sum(hits) / len(hits) if hits else None)

    # A pattern that only the held-out rows have cannot be found.
    leak = pl.when(pl.int_range(pl.len()).is_in(places)).then("d").otherwise(pl.lit("none"))
    assert not any("leak" in text for text in texts(table.with_columns(leak=leak)))


def test_evaluate_scores_the_model_that_rules_gives():
    table, accuracies = planted(1).drop_nulls("d"), []
    for places in fold_rows(table, 2):
        found = rough_sql.rules(table.filter(~pl.int_range(pl.len()).is_in(places)), decision="d")
        lines = rough_sql.classify(found, table[places]).predictions.collect()
        accuracies.append((lines["prediction"] == table[places]["d"]).mean())
    scores = rough_sql.evaluate_rules(table, decision="d", folds=2)
    assert scores.summary()["fold_accuracies"] == pytest.approx(accuracies)


def test_confidences_are_calibrated_on_new_rows(size):
    found, new = rough_sql.rules(planted(5, 1500), decision="d"), planted(6, 3000).drop_nulls("d")
    lines = rough_sql.classify(found, new).predictions.collect()
    gaps = lines.select(
        gap=pl.col("confidence") - (pl.col("prediction") == new["d"]),
        tenth=(pl.col("confidence") * 10).floor(),
    )
    assert gaps.group_by("tenth").sum()["gap"].abs().sum() / len(new) < 0.06


def test_shuffled_decisions_give_no_rule(size):
    table = planted(2, 300)
    for seed in range(5):
        found = rough_sql.rules(table.with_columns(table["d"].shuffle(seed)), decision="d")
        assert len(found) == 0
    assert "nothing predicts d better than chance" in str(found)


def test_threads_memory_and_the_order_of_columns_change_nothing(size):
    table = planted(3).with_columns(copy="size")
    usual = rough_sql.rules(table, decision="d").summary()
    other = rough_sql.rules(table[:, ::-1], decision="d", threads=1, memory_limit="64MB")
    assert other.summary() == usual


def test_missing_cells_integers_and_days_read_plainly():
    visits = [n % 20 for n in range(200)]
    assert texts({"x": visits, "d": [x == 11 for x in visits]}) == ["if x = 11 then d = true"]
    assert texts({"x": visits, "d": [x > 15 for x in visits]}) == ["if x > 15 then d = true"]
    holes = {"x": ["?", "a", "*", "b", "c", "a"] * 10, "d": list("pqpqqq") * 10}
    assert texts(holes) == ["if x is missing then d = p"]
    days = [date(2024, 1, 1) + timedelta(days) for days in visits]
    assert texts({"x": days, "d": [x > 15 for x in visits]}) == ["if x > 2024-01-16 then d = true"]


@pytest.mark.parametrize(
    ("options", "cuts"),
    [({}, {61.75}), ({"cuts": {"x": [50, 100]}}, {50, 100}), ({"discretize": "mdl"}, {61.75})],
)
def test_a_threshold_is_found_exactly_and_given_cuts_are_kept(options, cuts):
    doses = [n / 2 for n in range(300)]
    found = rough_sql.rules({"x": doses, "d": [x > 61.5 for x in doses]}, decision="d", **options)
    assert {c["value"] for rule in found.summary()["rules"] for c in rule["conditions"]} == cuts


def test_a_pure_interaction_is_found_and_no_rule_only_narrows_another():
    rows = list(product("xy", "xy", "uvw", "uvw")) * 6
    table = pl.DataFrame(rows, list("abce"), orient="row")
    found = rough_sql.rules(table.with_columns(d=pl.col("a") == pl.col("b")), decision="d")
    assert (found.summary()["attributes"], found.summary()["accuracy"]) == (["a", "b"], 1)


def test_a_rare_decision_keeps_its_rows_in_the_sample(monkeypatch):
    monkeypatch.setattr(sample, "_MOST_ROWS", 100)
    table = pl.DataFrame({"x": ["a", "b"] * 2000 + ["rare"] * 20})
    assert texts(table.with_columns(d=pl.col("x") == "rare")) == ["if x = rare then d = true"]


def test_limits():
    assert len(texts(planted(0), max_rules=2)) == 2
    found = rough_sql.rules(planted(0), decision="d", min_support=400)
    assert (len(found), "with the support of 400 rows" in str(found)) == (0, True)


def test_a_decisive_rule_survives_revision():
    numbers = random.Random(0).choices(range(10), k=5_001)
    table = {"x": numbers, "d": ["high" if x >= 5 else "low" for x in numbers]}
    found = rough_sql.rules(table, decision="d")
    assert [rule.confidence for rule in found.model.rules] == [1]
    assert found.model.held_out.accuracy == 1


def test_a_decision_of_many_values_is_learnt():
    ranks = list(range(32)) * 6
    table = {f"bit{place}": [f"b{rank >> place & 1}" for rank in ranks] for place in range(5)}
    table["d"] = [f"d{rank}" for rank in ranks]
    predicted = rough_sql.classify(rough_sql.rules(table, decision="d"), table)
    assert predicted.predictions.collect()["prediction"].to_list() == table["d"]
