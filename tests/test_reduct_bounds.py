"""The shortcuts that spare a reduct's search an analysis never give a wrong verdict."""

import random
from collections import Counter

import pytest
from oracle import Oracle
from tables import load, missing_cells
from test_reducts import BruteForce, check, learnable_table

from rough_sql.core.counts import Counts
from rough_sql.core.profiles import build_profiles
from rough_sql.core.relations import RELATIONS
from rough_sql.core.threshold import given_threshold
from rough_sql.tasks.reduct import bounds, conflicts
from rough_sql.tasks.reduct.positive import PositiveRegion, Subset


def skewed_table(seed, rows, attributes):
    """Rare values give some tolerant pairs degrees below the threshold."""
    rng = random.Random(seed)
    table = [
        rng.choices(["v0", "v1", "v2", "v3", "?"], [8, 4, 2, 1, 3], k=attributes)
        for _ in range(rows)
    ]
    return table, [rng.choice(["p", "p", "q", None]) for _ in table]


def misleading_table(seed):
    """Two attributes have many values but one likely one, so their holes look too costly."""
    rows, decisions = skewed_table(seed, 24, 5)
    rng = random.Random(seed)
    for x, row in enumerate(rows):
        row += rng.choices(["usual", f"rare{x}", "?"], [3, 3, 1], k=2)
    return rows, decisions


def verdicts(rows, decisions, name, threshold=None, subsets=10):
    """Checks each verdict against the oracle, and counts those of each kind."""
    truth, relation = BruteForce(rows, decisions, name, threshold), RELATIONS[name]
    profiles = build_profiles(load(rows, decisions))
    region = PositiveRegion(profiles, relation, given_threshold(threshold or "auto", relation))
    found, judge, counted = conflicts.Conflicts(region), bounds.Bounds(region), Counter()
    rng = random.Random(0)
    for _ in range(subsets):
        names = rng.sample(truth.names, max(len(truth.names) - rng.randint(0, 3), 1))
        subset = Subset(int(name[1:]) for name in names)
        pairs = found.of(subset)
        has_conflicts = profiles.engine.count(pairs) > 0
        verdict = judge.keeps(subset, pairs) if has_conflicts else True
        assert verdict in (None, truth.lost(names) == 0), names
        counted[verdict] += has_conflicts
    return counted


@pytest.mark.parametrize(
    ("name", "threshold", "rows", "attributes"),
    [("mdvt", None, 16, 9), ("dvt", None, 16, 9), ("mdvt", 0.02, 16, 9), ("mdvt", None, 7, 8)],
)
def test_the_bounds_decide_both_ways_and_rightly(name, threshold, rows, attributes):
    counted = Counter()
    for seed in range(3):
        counted += verdicts(*skewed_table(seed, rows, attributes), name, threshold, subsets=6)
    assert counted[True] and counted[False]
    assert counted[None] < counted.total() / 4


@pytest.mark.parametrize("seed", [1, 9])
def test_the_row_that_sets_the_threshold_need_not_look_the_emptiest(seed, monkeypatch):
    monkeypatch.setattr(bounds, "_FIRST_PROBES", 1)
    counted = verdicts(*misleading_table(seed), "mdvt", subsets=5)
    assert counted[False] and not counted[None]


@pytest.mark.parametrize("limit", ["_MOST_CONFLICTS", "_MOST_PROBES", "_MOST_PARTNERS"])
def test_a_limit_leaves_a_subset_undecided_and_never_misjudged(limit, monkeypatch):
    monkeypatch.setattr(bounds, "_FIRST_PROBES", 1)
    monkeypatch.setattr(bounds, limit, 0 if limit == "_MOST_PROBES" else 1)
    assert verdicts(*misleading_table(1), "mdvt", subsets=5)[None]


def test_the_floors_are_just_under_the_true_factors():
    rows, decisions = skewed_table(0, 30, 4)
    oracle, counts = Oracle(rows, decisions), Counts(build_profiles(table := load(rows, decisions)))
    projections = table.engine.view(
        "tasks/reduct/bounds/projections",
        frequencies=counts.frequencies,
        cooccurrences=counts.cooccurrences,
    )
    floors = table.engine.fetch(
        "tasks/reduct/bounds/factor_floors", cells=counts.cells, projections=projections
    )
    factors = [(x + 1, oracle.factor(x, x, b)) for x, b in missing_cells(oracle)]
    for (row, floor), (same_row, factor) in zip(sorted(floors), sorted(factors), strict=True):
        assert row == same_row and 0.9 * factor < floor <= factor + 1e-12


@pytest.mark.parametrize("limit", ["_MOST_STORED", "_MOST_JOINED"])
def test_with_too_many_conflicts_each_subset_is_analyzed(limit, monkeypatch):
    monkeypatch.setattr(conflicts, limit, -1)
    monkeypatch.setattr(conflicts, "_MOST_JOINED_PER_PROFILE", 0)
    check(*learnable_table(4, 4), "mdvt")
