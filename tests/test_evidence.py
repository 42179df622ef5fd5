"""What a quality shows. tests/tables.py holds the counts to the oracle, under every relation."""

import random
from fractions import Fraction
from itertools import permutations
from math import comb
from statistics import fmean

import polars as pl
import pytest
from oracle import RELATIONS, Oracle
from tables import as_columns, close, load, random_table

import rough_sql
from rough_sql.core.evidence import chance_quality

PATIENTS = "--decision", "diagnosis", "--id", "patient"


@pytest.mark.parametrize("relation", RELATIONS)
@pytest.mark.smoke
def test_the_chance_quality_is_the_mean_over_every_shuffle(relation):
    rows = ["aa", "aa", "a?", "ab", "?b", "bb", "cc"]
    decisions = ["p", "p", "p", "q", "q", "r", None]
    oracle, qualities = Oracle(rows, decisions, relation), []
    for shuffled in set(permutations(decisions[:-1])):
        oracle.decisions = [*shuffled, None]
        qualities.append(Fraction(len(oracle.positive()), 6))
    analysis = rough_sql.analyze(load(rows, decisions), relation=relation)
    assert analysis.chance_quality == close(sum(qualities) / len(qualities))


def test_the_chance_quality_agrees_with_real_shuffles(patients):
    table = pl.read_csv(patients).drop("patient")
    shuffles = [
        rough_sql.analyze(
            table.with_columns(pl.col("diagnosis").shuffle(seed)), decision="diagnosis"
        )
        for seed in range(12)
    ]
    real = rough_sql.analyze(table, decision="diagnosis")
    assert {analysis.chance_quality for analysis in shuffles} == {real.chance_quality}
    assert fmean(a.quality for a in shuffles) == pytest.approx(real.chance_quality, abs=0.02)
    assert all("run rough-sql predictors" in " ".join(str(a).split()) for a in shuffles)
    assert "predictors" not in str(real)


def test_the_chance_quality_keeps_its_digits_on_many_rows():
    rows, sizes = 10**8, [10**8 - 1000, 999, 1]
    expected = sum(Fraction(comb(size, 500), comb(rows, 500)) for size in sizes)
    assert chance_quality({500: rows}, sizes) == pytest.approx(float(expected), rel=1e-12)
    assert chance_quality({rows: rows}, [rows]) == 1


def test_a_table_of_unique_rows_is_not_called_certain(cli):
    rng = random.Random(0)
    noise = {name: rng.choices("abcd", k=40) for name in "abcdefghijkl"}
    pl.DataFrame(noise).write_csv("t.csv")
    analysis = cli("analyze", "t.csv", "--decision", "l")
    assert "Quality 1.0000 (by chance 1.0000)" in analysis.out
    assert "100% of the rows are alone" in analysis.out
    assert "Row 3 is alone" in cli("explain", "t.csv", "--decision", "l", "--row", 3).out
    assert "just tell rows apart" in cli("reduct", "t.csv", "--decision", "l").out
    assert not rough_sql.reduct({**noise, "l": noise["a"]}, decision="l").only_tells_rows_apart


@pytest.mark.parametrize("relation", ["mdvt", "tolerance", "equivalence"])
def test_a_reduct_has_the_evidence_of_its_columns(relation):
    rows, decisions = random_table(6, rows=12, attributes=6, values=4)
    found = rough_sql.reduct(load(rows, decisions), relation=relation)
    cut_down = rough_sql.analyze(
        as_columns(rows, decisions), decision="d", attributes=found.reduct, relation=relation
    )
    assert found.evidence == cut_down.evidence


def test_min_confirmed_is_a_share_or_a_count(cli, patients):
    confirmed = cli("analyze", patients, *PATIENTS, "--json").json["confirmed"]
    limits = {confirmed: 0, confirmed + 1: 3, confirmed / 300: 0, (confirmed + 1) / 300: 3, 1: 3}
    for limit, status in limits.items():
        assert cli("analyze", patients, *PATIENTS, "--min-confirmed", limit).status == status
