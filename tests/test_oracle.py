"""Property tests: every answer is the brute-force one, however it is worked out."""

import math
import random
from fractions import Fraction

import pytest
from conftest import slow
from oracle import GRADED, RELATIONS, Oracle
from tables import (
    check_analysis,
    check_pairs,
    close,
    collected,
    load,
    missing_cells,
    random_table,
)

import rough_sql
from rough_sql.core import classes, related_pairs
from rough_sql.core.relations import mdvt
from rough_sql.core.threshold import Threshold


@pytest.mark.parametrize("seed", range(12))
def test_every_relation_and_approximation(seed):
    rows, decisions = random_table(seed, kinds="??*-")
    rng = random.Random(seed)
    with load(rows, decisions) as table:
        for relation in RELATIONS:
            kind = rng.choice(["singleton", "subset", "concept"])
            alpha = rng.choice([1, 1, Fraction(2, 3), Fraction(1, 2), Fraction(1, 4)])
            oracle = Oracle(rows, decisions, relation)
            analysis = rough_sql.analyze(
                table, relation=relation, approximation=kind, alpha=float(alpha)
            )
            check_analysis(analysis, oracle, kind, alpha)
            check_pairs(analysis.pairs, oracle)


@pytest.mark.parametrize("seed", range(100, 112))
def test_mdvt_probabilities(seed):
    rows, decisions = random_table(seed)
    oracle = Oracle(rows, decisions)
    analysis = rough_sql.analyze(load(rows, decisions))
    check_analysis(analysis, oracle)
    assert [tuple(line.values()) for line in collected(analysis.cell_probabilities)] == [
        (x + 1, f"a{oracle.used[b]}", v, close(oracle.influence_weight(x, b, v)), close(p))
        for x, b in missing_cells(oracle)
        for v, p in oracle.probabilities(x, b).items()
    ]
    assert [line["frequency"] for line in collected(analysis.value_frequencies)] == [
        close(oracle.frequency(b, v)) for b in oracle.attributes for v in oracle.values(b)
    ]


@pytest.mark.parametrize("relation", GRADED)
@pytest.mark.parametrize("seed", range(3))
def test_a_threshold_equal_to_a_degree_keeps_its_pairs(relation, seed):
    rows, decisions = random_table(200 + seed, rows=14, attributes=3, values=3)
    degrees = sorted({p for line in Oracle(rows, decisions, relation).degrees for p in line if p})
    threshold = random.Random(seed).choice(degrees)
    oracle = Oracle(rows, decisions, relation, threshold)
    analysis = rough_sql.analyze(
        load(rows, decisions), relation=relation, threshold=float(threshold)
    )
    check_analysis(analysis, oracle)
    check_pairs(analysis.pairs, oracle)


@pytest.mark.parametrize("relation", GRADED)
def test_the_quality_curve_gives_the_quality_at_each_threshold(relation):
    rows, decisions = random_table(7, rows=16, attributes=3, values=3)
    curve = collected(rough_sql.analyze(load(rows, decisions), relation=relation).quality_curve)
    assert len(curve) > 3
    assert curve[-1]["threshold"] == 1
    previous = 0
    for step in curve:
        for threshold in step["threshold"], (previous + step["threshold"]) / 2:
            oracle = Oracle(rows, decisions, relation, threshold)
            positive, alone = len(oracle.positive()), len(oracle.alone())
            assert (step["positive"], step["alone"]) == (positive, alone)
            assert step["confirmed"] == positive - alone
        previous = step["threshold"]


@pytest.mark.parametrize("join", ["scan", "bitmap"])
@pytest.mark.parametrize("chunk_size", [slow(1), *range(2, 11)])
def test_every_chunk_size(join, chunk_size):
    rows, decisions = random_table(300 + chunk_size, rows=10, attributes=3, values=3)
    table = load(rows, decisions, join=join, chunk_size=chunk_size)
    oracle = Oracle(rows, decisions)
    analysis = rough_sql.analyze(table)
    check_analysis(analysis, oracle)
    check_pairs(analysis.pairs, oracle)


@pytest.mark.parametrize("relation", RELATIONS[1:])
def test_bitmap_join_over_several_blocks_and_groups(monkeypatch, relation):
    monkeypatch.setattr("rough_sql.core.counts._ONE_QUERY_UP_TO", 0)
    rows, decisions = random_table(5, rows=150, attributes=9, values=3, kinds="??*-")
    if relation == "characteristic":
        rows, decisions = rows[:70], decisions[:70]
    table = load(rows, decisions, join="bitmap", chunk_size=64)
    analysis = rough_sql.analyze(table, relation=relation, approximation="subset")
    check_analysis(analysis, Oracle(rows, decisions, relation), "subset")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("guess_is_wrong", [False, True])
def test_pairs_that_are_too_many_to_store(monkeypatch, seed, guess_is_wrong):
    monkeypatch.setattr(related_pairs, "_MOST_STORED_PAIRS", -1000)
    monkeypatch.setattr("rough_sql.core.threshold_search._GUESS_SHARE", 100)
    if guess_is_wrong:
        monkeypatch.setattr(classes, "likely_threshold", lambda _: Threshold(-0.01, 0.99))
    rows, decisions = random_table(400 + seed, rows=20)
    analysis = rough_sql.analyze(load(rows, decisions, chunk_size=8), approximation="concept")
    check_analysis(analysis, Oracle(rows, decisions), "concept")


@pytest.mark.parametrize("seed", range(5))
def test_attributes_with_many_values(monkeypatch, seed):
    monkeypatch.setattr(mdvt, "NARROW_UP_TO", 2)
    rows, decisions = random_table(500 + seed, rows=24, attributes=4)
    analysis = rough_sql.analyze(load(rows, decisions), threshold=1e-9)
    oracle = Oracle(rows, decisions, threshold=1e-9)
    check_analysis(analysis, oracle)
    check_pairs(analysis.pairs, oracle)


def test_values_that_share_a_bucket_are_told_apart():
    rng = random.Random(0)
    rows = [[f"v{x % 300}" if x % 7 else "?", rng.choice("ab?")] for x in range(400)]
    decisions = [rng.choice("pq") for _ in rows]
    analysis = rough_sql.analyze(load(rows, decisions, join="bitmap"), relation="tolerance")
    check_pairs(analysis.pairs, Oracle(rows, decisions, "tolerance"))


@pytest.mark.parametrize("relation", GRADED)
def test_degrees_too_small_for_a_double(relation):
    """Rows 5 and 6 know one cell each, so their degrees are products of 549 small factors."""
    full = [[f"v{x}"] * 550 for x in range(4)]
    rows = [*full, ["v0"] + ["?"] * 549, ["v1"] + ["?"] * 549]
    decisions = list("pqpqqq")
    oracle = Oracle(rows, decisions, relation)
    analysis = rough_sql.analyze(load(rows, decisions), relation=relation)
    exact = math.log(oracle.threshold.numerator) - math.log(oracle.threshold.denominator)
    assert analysis.summary()["log_threshold"] == pytest.approx(exact, rel=1e-12)
    sizes = [line["class_size"] for line in collected(analysis.regions)]
    assert sizes == [len(members) for members in oracle.classes]


@pytest.mark.parametrize("seed", range(4))
def test_reordering_rows_or_columns_changes_nothing(seed):
    rows, decisions = random_table(600 + seed, rows=20, attributes=5)
    rng = random.Random(seed)
    order, columns = rng.sample(range(20), 20), rng.sample(range(5), 5)
    shuffled = [[rows[x][b] for b in columns] for x in order], [decisions[x] for x in order]
    before, after = (rough_sql.analyze(load(*table)) for table in ((rows, decisions), shuffled))
    fields = "region", "class_size", "membership", "possible_decisions"
    assert after.threshold == close(before.threshold)
    assert (
        after.regions.select(fields)
        .collect()
        .equals(before.regions.select(fields).collect()[order])
    )


@pytest.mark.parametrize("seed", range(4))
def test_the_papers_properties(seed):
    rows, decisions = random_table(700 + seed, rows=20, attributes=4, values=3)
    table = load(rows, decisions)
    analysis = rough_sql.analyze(table)

    def approximations(condition, threshold):
        result = rough_sql.analyze(table, concept=condition, threshold=threshold)
        return [set(side(True).collect()["row"]) for side in (result.lower, result.upper)]

    weights = analysis.cell_probabilities.collect()
    assert ((weights["influence_weight"] > 0) & (weights["influence_weight"] <= 1)).all()  # 1
    totals = weights.drop("value").group_by("row", "attribute").sum()
    assert totals["influence_weight"].to_list() == pytest.approx([1] * len(totals))  # 2
    lower, upper = approximations("d = 'p'", 0.02)
    assert lower <= {x + 1 for x, d in enumerate(decisions) if d == "p"} <= upper  # 3
    larger_lower, larger_upper = approximations("d in ('p', 'q')", 0.02)
    assert lower <= larger_lower and upper <= larger_upper  # 4
    stricter_lower, stricter_upper = approximations("d = 'p'", 0.3)
    assert lower <= stricter_lower and stricter_upper <= upper  # 5
