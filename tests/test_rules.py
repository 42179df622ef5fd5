"""What both methods promise."""

import json
import random
from decimal import Decimal

import polars as pl
import pytest
from rule_checks import by_sql, predictions

import rough_sql

both_methods = pytest.mark.parametrize("method", ["additive", "mlem2"])


@both_methods
def test_threads_chunks_and_memory_do_not_change_the_rules(patients, method):
    usual = rough_sql.rules(patients, decision="diagnosis", method=method)
    tight = rough_sql.rules(
        patients,
        decision="diagnosis",
        method=method,
        threads=1,
        chunk_size=200,
        memory_limit="64MB",
    )
    assert usual.summary() == tight.summary()


@both_methods
@pytest.mark.smoke
def test_the_command_writes_the_model_the_text_and_the_sql(cli, patients, tmp_path, method):
    files = ("--out", "m.json", "--text", "m.txt", "--sql", "m.sql")
    run = cli("rules", patients, "--decision", "diagnosis", "--method", method, *files, "--json")
    assert run.status == 0
    assert json.loads((tmp_path / "m.json").read_text())["rules"] == run.json["rules"]
    text = (tmp_path / "m.txt").read_text()
    assert all(rule["text"] in text for rule in run.json["rules"])
    assert (tmp_path / "m.sql").read_text().strip() == rough_sql.Rules.read("m.json").sql()
    assert rough_sql.Rules.read("m.json").summary()["rules"] == run.json["rules"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"decision": None}, "needs a decision"),
        ({"kind": "sure"}, "--kind cannot be"),
        ({"kind": "certain", "method": "additive"}, "among MLEM2's rules"),
        ({"max_rules": 0}, "--max-rules must be"),
        ({"min_support": 0.5}, "--min-support must be"),
        ({"decision": "patient"}, "has 300 values"),
    ],
)
def test_refusals(patients, arguments, message):
    with pytest.raises(rough_sql.InputError, match=message):
        rough_sql.rules(patients, **{"decision": "diagnosis"} | arguments)


@both_methods
def test_cross_validation_cannot_learn_from_the_held_out_rows(method):
    rng = random.Random(1)
    table = {"x": [rng.random() for _ in range(120)], "d": [rng.choice("pq") for _ in range(120)]}
    result = rough_sql.evaluate_rules(table, decision="d", folds=2, method=method)
    assert result.summary()["rows"] == 120
    assert result.accuracy < 0.65


def test_evaluate_rules_reports_and_gates(cli, patients):
    options = ("--decision", "diagnosis", "--folds", 2, "--hide", 0.1, "--json")
    run = cli("evaluate", "rules", patients, *options, "--min-accuracy", 0.99)
    assert run.status == 3
    assert run.json["baseline"] == pytest.approx(112 / 300)
    assert 0.75 < run.json["accuracy"] == pytest.approx(sum(run.json["fold_accuracies"]) / 2)
    assert cli("evaluate", "rules", patients, *options, "--folds", 1).status == 2


def test_kind_implies_mlem2():
    table = {"a": list("xy"), "d": list("pq")}
    assert rough_sql.rules(table, decision="d", kind="all").summary()["method"] == "mlem2"


@both_methods
def test_with_nothing_to_learn_a_confidence_is_the_decisions_share(method):
    rng = random.Random(2)
    table = pl.DataFrame({f"a{n}": rng.choices("uvwxy", k=1200) for n in range(6)})
    table = table.with_columns(d=pl.Series(rng.choices("pq", [3, 1], k=1200)))
    found = rough_sql.rules(table[:400], decision="d", method=method)
    lines = rough_sql.classify(found, table[400:]).predictions.collect()
    for (prediction,), own in lines.group_by("prediction"):
        share = {"p": 0.75, "q": 0.25}[prediction]
        assert own["confidence"].mean() == pytest.approx(share, abs=0.08)
    assert found.summary()["accuracy"] <= found.summary()["majority_accuracy"]
    assert ("No rules" if method == "additive" else "no more often") in str(found)


@both_methods
@pytest.mark.parametrize("options", [{}, {"categorical": "x"}], ids=["ordered", "categorical"])
@pytest.mark.parametrize(
    "values",
    [
        pl.Series([2**53, 2**53 + 1]),
        pl.Series([Decimal("0.10000000000000000001"), Decimal("0.10000000000000000002")]),
        pl.Series([1_700_000_000 * 10**9 + n for n in (1, 2)]).cast(pl.Datetime("ns")),
    ],
    ids=["integers", "decimals", "times"],
)
def test_values_that_share_a_double_stay_distinct(method, options, values, tmp_path):
    table = pl.DataFrame({"x": values, "d": ["p", "q"]})
    found = rough_sql.rules(pl.concat([table] * 15), decision="d", method=method, **options)
    assert set(found.frame["confidence"]) == {1}
    found.write(tmp_path / "model.json")
    assert predictions(tmp_path / "model.json", table) == ["p", "q"]
    assert by_sql(found, table) == by_sql(found, table, "standard") == ["p", "q"]


@both_methods
def test_many_values_that_share_a_double_stay_distinct(method):
    table = {"x": [2**60 + n for n in range(30)] * 8, "d": [n == 14 for n in range(30)] * 8}
    found = rough_sql.rules(table, decision="d", method=method)
    assert f"if x = {2**60 + 14} then d = true" in found.frame["text"]


@both_methods
@pytest.mark.parametrize("decisions", ["p", "pp", "pq"])
def test_the_smallest_tables(method, decisions):
    table = {"a": list("xy"[: len(decisions)]), "d": list(decisions)}
    found = rough_sql.rules(table, decision="d", method=method)
    lines = rough_sql.classify(found, table).predictions.collect()
    assert lines["prediction"][0] == "p"
    assert (lines["confidence"].max() == 1) == (len(set(decisions)) == 1)
