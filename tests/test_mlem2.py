import random
from unittest.mock import patch

import numpy as np
import pytest
from oracle import known
from rule_checks import Truth
from tables import load, random_table

import rough_sql
from rough_sql.tasks.rules import mlem2
from rough_sql.tasks.rules.mlem2 import search
from rough_sql.tasks.rules.mlem2.covering import Mlem2
from rough_sql.tasks.rules.mlem2.examples import Examples


def mlem2_rules(source, **options):
    """Without the calibration, which takes three more inductions. test_rules.py covers that."""
    with patch.object(mlem2, "_calibrated", lambda rule_set, *_: rule_set):
        return rough_sql.rules(source, method="mlem2", **options)


def parsed(text):
    """Rows and decisions from 'cell cell decision; ...'."""
    lines = [line.split() for line in text.split(";")]
    return [line[:-1] for line in lines], [line[-1] for line in lines]


def induced(rows, decisions, **request):
    return mlem2_rules(load(rows, decisions), **request).summary()


def lers(summary, decision):
    """Each rule's conditions, with its specificity, strength and matched cases."""
    return {
        rule["text"][3:].split(" then ")[0]: (
            len(rule["conditions"]),
            rule["support"],
            rule["matched"],
        )
        for rule in summary["rules"]
        if rule["decision"] == decision
    }


# Grzymala-Busse, "Rule Induction from Rough Approximations" (2015): wind, humidity, temperature.
TRIP = """low low medium yes; low low low yes; low medium medium yes; low medium high maybe;
    medium low medium maybe; medium high low no; high high high no; medium high high no"""
TRIP_NUMERIC = """4 low medium yes; 8 low low yes; 4 medium medium yes; 8 medium high maybe;
    12 low medium maybe; 16 high low no; 30 high high no; 12 high high no"""
TRIP_THREE_KINDS = """low low medium yes; ? low * yes; * medium medium yes; low ? high maybe;
    medium - medium maybe; * high low no; - high * no; medium high high no"""
TRIP_PROBABILISTIC = """low low * yes; ? low low yes; low low ? yes; high high high yes;
    low * low no; high high * no; high ? high no; high high high no"""
# Grzymala-Busse, "Data with missing attribute values" (2004): temperature, headache, nausea.
FLU = """high ? no yes; very_high yes yes yes; ? no no no; high yes yes yes; high ? yes no;
    normal yes no no; normal no yes no; * yes * yes"""
# Kryszkiewicz (1998): price, mileage, size, speed.
CARS = """high high full low good; low * full low good; * * compact high poor;
    high * full high good; * * full high excel; low high full * good"""


@pytest.mark.parametrize(
    ("table", "kind", "decision", "published"),
    [
        (
            TRIP,
            "certain",
            "yes",
            {"a0 = low and a1 = low": (2, 2, 2), "a1 = medium and a2 = medium": (2, 1, 1)},
        ),
        (TRIP, "certain", "no", {"a1 = high": (1, 3, 3)}),
        (
            TRIP_NUMERIC,
            "certain",
            "yes",
            {"a0 <= 6": (1, 2, 2), "a1 = low and a2 = low": (2, 1, 1)},
        ),
        (TRIP_THREE_KINDS, "certain", "yes", {"a1 = low": (1, 2, 2), "a1 = medium": (1, 1, 1)}),
        (FLU, "certain", "no", {"a1 = no": (1, 2, 2)}),
        (FLU, "possible", "yes", {"a0 = high and a2 = no": (2, 2, 2), "a1 = yes": (1, 3, 4)}),
        (
            FLU,
            "possible",
            "no",
            {"a0 = high and a2 = yes": (2, 1, 3), "a0 = normal": (1, 2, 3), "a1 = no": (1, 2, 2)},
        ),
        (CARS, "possible", "poor", {"a2 = compact": (1, 1, 1)}),
        (CARS, "possible", "good", {"a2 = full": (1, 4, 5)}),
    ],
)
def test_published_rules(table, kind, decision, published):
    assert lers(induced(*parsed(table), kind=kind), decision) == published


def test_published_covering_where_ties_leave_a_choice():
    truth = Truth(*parsed(FLU))
    assert truth.check(induced(*parsed(FLU)))["certain"]["yes"] == {0, 1, 3, 7}


def test_published_rule_for_a_probabilistic_approximation():
    examples = Examples(load(*parsed(TRIP_PROBABILISTIC)))
    sample, yes, humidity_low = examples.sample(8), 2, (1, "=", 2)
    proposals = Mlem2(sample).cover(yes, np.isin(sample.rows[:, 0], [1, 2, 3, 5]))
    (rule,) = examples.counted(proposals)
    assert (rule.conditions, rule.support, rule.matched) == ((humidity_low,), 3, 4)


def with_numbers(rows, columns):
    return [[c[1:] if known(c) and b in columns else c for b, c in enumerate(row)] for row in rows]


@pytest.mark.parametrize("seed", range(12))
def test_rules_are_true_and_minimal_and_cover_the_approximations(seed):
    kinds = ["?", "*", "?*", "?*-"][seed % 4]
    rows, decisions = random_table(seed, rows=30, attributes=4, values=3, kinds=kinds)
    # A row that knows nothing meets no condition, and makes an upper approximation everything.
    rows = [row if any(map(known, row)) else ["v1", *row[1:]] for row in rows]
    rows = with_numbers(rows, () if "-" in kinds else (0, 2))
    truth, kind = Truth(rows, decisions), ["certain", "possible", "all"][seed % 3]
    summary = induced(rows, decisions, kind=kind)
    covered = truth.check(summary)
    if kind != "possible":
        assert covered["certain"] == truth.lower
    if kind != "certain":
        assert covered["possible"] == truth.upper
    if kind == "certain":
        truth.check_minimal(summary["rules"], truth.lower)


@pytest.mark.parametrize("seed", range(4))
def test_any_table_gets_true_rules(seed):
    rows, decisions = random_table(seed + 50, kinds="?*-")
    rows = with_numbers(rows, (0,))
    Truth(rows, decisions).check(induced(rows, decisions))


def planted(rows, noise, seed=0):
    """The decision is p where a0 = v0 and a1 = v1, or where a2 = rare."""
    rng, table, decisions = random.Random(seed), [], []
    for number in range(rows):
        row = [f"v{rng.randrange(3)}" for _ in range(6)]
        row[2] = "rare" if number in (7, 99) else row[2]
        is_p = row[:2] == ["v0", "v1"] or row[2] == "rare"
        table.append(row)
        decisions.append("pq"[is_p == (rng.random() < noise)])
    return table, decisions


def test_counter_examples_from_the_whole_table_correct_a_sample(monkeypatch):
    monkeypatch.setattr(search, "SMALL_TABLE", 30)
    rows, decisions = planted(250, noise=0)
    truth, summary = Truth(rows, decisions), induced(rows, decisions)
    assert truth.check(summary)["certain"] == truth.concepts
    assert set(lers(summary, "p")) == {"a0 = v0 and a1 = v1", "a2 = rare"}


def test_a_large_noisy_table_gets_few_strong_rules_that_are_counted_exactly(monkeypatch):
    for limit, value in {"SMALL_TABLE": 200, "MOST_RULES": 12, "_ROWS_TO_PURIFY": 3}.items():
        monkeypatch.setattr(search, limit, value)
    rows, decisions = planted(300, noise=0.1)
    summary = induced(rows, decisions)
    Truth(rows, decisions).check(summary)
    assert len(summary["rules"]) <= 12
    assert {"certain", "approximate"} <= {rule["kind"] for rule in summary["rules"]}
    assert "a0 = v0 and a1 = v1" in lers(summary, "p")


def test_rules_tell_apart_rows_that_are_all_in_the_boundary():
    rows = [[a, b] for a in "xy" for b in "xy" for _ in range(50)]
    decisions = ["pq"[(a == b) == (n % 10 == 0)] for n, (a, b) in enumerate(rows)]
    result = rough_sql.evaluate_rules(load(rows, decisions), folds=2, method="mlem2")
    assert result.accuracy == 0.9


@pytest.mark.smoke
def test_a_threshold_is_found_exactly_and_given_cuts_are_kept(monkeypatch):
    monkeypatch.setattr("rough_sql.tasks.rules.mlem2.cuts._ROWS_TIMES_CUTS", 0)
    doses = [n / 2 for n in range(300)]
    table = {"dose": doses, "ill": [dose > 61.5 for dose in doses]}

    def texts(**options):
        return mlem2_rules(table, decision="ill", kind="certain", **options).frame["text"]

    assert list(texts()) == ["if dose > 61.75 then ill = true", "if dose <= 61.75 then ill = false"]
    assert set(texts(cuts={"dose": [50, 100]})) == {
        "if dose > 100 then ill = true",
        "if dose <= 50 then ill = false",
    }


def test_a_categorical_number_gets_no_intervals():
    found = mlem2_rules({"zip": [1, 2, 3], "d": list("aab")}, decision="d", categorical="zip")
    assert "if zip = 2 then d = a" in found.frame["text"]


def test_more_concepts_than_one_word_holds():
    rows, decisions = [[f"v{n % 68}"] for n in range(70)], [f"d{n:02}" for n in range(70)]
    truth = Truth(rows, decisions)
    assert truth.check(induced(rows, decisions))["possible"] == truth.upper


def test_limits_keep_the_strongest_rules_and_every_concept(patients):
    table = rough_sql.load(patients, decision="diagnosis")
    every = mlem2_rules(table).frame.drop("rule")
    supported = mlem2_rules(table, min_support=20).frame.drop("rule")
    assert supported.equals(every.filter(every["support"] >= 20))
    three = mlem2_rules(table, max_rules=3).frame
    assert sorted(three["support"]) == sorted(every.group_by("decision").max()["support"])
