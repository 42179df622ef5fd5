"""The ensemble's SQL against a direct reading of its formula, and what it must be able to learn."""

import math
import random
from collections import Counter

import polars as pl
import pytest
from tables import as_columns, random_table

import rough_sql
from rough_sql.tasks.impute.ensemble import counting
from rough_sql.tasks.impute.ensemble.filling import fill
from rough_sql.tasks.impute.ensemble.fitting import fit


def direct_degrees(codes, predictor, row):
    """The softmax of the weighted log ratios of each link's smoothed shares to its parent's."""
    target = predictor.target.column
    donors = [other for other in codes if other[target]]
    counts = Counter(other[target] for other in donors)
    shares = {(): {v: (n + 0.5) / (len(donors) + len(counts) / 2) for v, n in counts.items()}}
    scores = {v: predictor.links[0].weight * math.log(p) for v, p in shares[()].items()}
    for link in predictor.links[1:]:

        def granule(cells, chain=link.chain):
            return [math.ceil(cells[f.column] / 2**f.shift) for f in chain]

        if not all(granule(row)):
            continue
        votes = Counter(other[target] for other in donors if granule(other) == granule(row))
        parent = shares[link.chain[:-1]]
        shares[link.chain] = {
            v: (votes[v] + link.smoothing * p) / (votes.total() + link.smoothing)
            for v, p in parent.items()
        }
        for v in scores:
            scores[v] += link.weight * math.log(shares[link.chain][v] / parent[v])
    total = sum(map(math.exp, scores.values()))
    return {v: math.exp(score) / total for v, score in scores.items()}


def check_against_formula(table, most_rows=40):
    ensemble = fit(table, [c for c in table.attributes if c.missing], seed=0)
    candidates = table.engine.frame(fill(table, ensemble, audit=True)).collect()
    codes = [row[1:] for row in table.engine.frame(table.coded).collect().sort("row_id").rows()]
    for predictor in ensemble.predictors:
        column = table.attributes[predictor.target.column]
        holes = [i for i, row in enumerate(codes) if not row[predictor.target.column]]
        for hole in holes[:most_rows]:
            found = candidates.filter(row_id=hole + 1, attribute=column.index)
            expected = direct_degrees(codes, predictor, codes[hole])
            if predictor.is_broad:
                # A value that is rare in the row's granule may be listed with less than its due.
                assert all(
                    d <= expected[code] * 1.001 for code, d in found["code", "degree"].rows()
                )
                found = found.top_k(20, by="degree")
            else:
                assert set(found["code"]) == expected.keys()
            assert found["degree"].to_list() == pytest.approx(
                [expected[code] for code in found["code"]], rel=1e-3, abs=1e-9
            )
            (chosen,) = found.filter("chosen")["code"]
            assert expected[chosen] == pytest.approx(max(expected.values()), abs=1e-3)
    return ensemble


@pytest.mark.parametrize("seed", range(5))
def test_degrees_follow_the_formula(seed):
    columns = as_columns(*random_table(seed, rows=60, kinds="?*"))
    check_against_formula(rough_sql.load(columns, decision="d"))


def related_columns(rows, seed=0):
    """c is decided by a and b together and by neither alone; n is an ordered number."""
    rng = random.Random(seed)
    a, b = ([rng.randrange(3) for _ in range(rows)] for _ in "ab")
    c = [(x + y) % 3 for x, y in zip(a, b, strict=True)]
    return pl.DataFrame({"a": a, "b": b, "c": c, "n": [4 * x + rng.randrange(7) for x in a]})


def hidden(frame, rate, names=None):
    rng = random.Random(1)
    return frame.with_columns(
        pl.when(pl.Series([rng.random() > rate for _ in range(len(frame))])).then(pl.col(name))
        for name in names or frame.columns
    )


def test_formula_with_many_grouping_sets_and_coarse_features(monkeypatch):
    monkeypatch.setattr(counting, "_ROWS_PER_AGGREGATE", 0)
    monkeypatch.setattr(counting, "_GROUPINGS_PER_QUERY", 2)
    ensemble = check_against_formula(rough_sql.load(hidden(related_columns(400), 0.2)), 5)
    chains = [link.chain for predictor in ensemble.predictors for link in predictor.links]
    assert max(map(len, chains)) > 1
    assert any(feature.shift for chain in chains for feature in chain)


def test_an_interaction_is_learnt():
    whole = related_columns(300)
    assert rough_sql.impute(hidden(whole, 0.2, "c")).table.collect().equals(whole)


def test_a_column_of_many_values_is_filled_from_its_key():
    rng = random.Random(0)
    keys = [rng.randrange(400) for _ in range(3000)]
    whole = pl.DataFrame(
        {"zip": [f"z{k}" for k in keys], "city": [f"c{k % 300}" for k in keys]}
    ).with_columns(side=pl.Series([f"s{k % 2}" for k in keys]))
    table = rough_sql.load(hidden(whole, 0.1, ["city"]))
    assert check_against_formula(table, 3).predictors[0].is_broad
    filled = rough_sql.impute(table).table.collect()
    assert (filled["city"] != whole["city"]).sum() <= 3


def test_granules_with_more_values_than_they_list():
    rng = random.Random(0)
    sides = [rng.randrange(2) for _ in range(3000)]
    cities = [f"c{side}-{int(400 * rng.random() ** 3)}" for side in sides]
    table = rough_sql.load(hidden(pl.DataFrame({"side": sides, "city": cities}), 0.05, ["city"]))
    assert len(check_against_formula(table, 3).predictors[0].links) == 2


def test_numbers_are_finer_than_their_intervals():
    rng = random.Random(0)
    x = [rng.uniform(0, 100) for _ in range(1000)]
    whole = pl.DataFrame({"x": x, "y": [2 * value for value in x]})
    holes = hidden(whole, 0.1, "y")
    result = rough_sql.impute(holes)
    filled = result.table.collect()["y"]
    assert set(filled) <= set(holes["y"])
    # The middle of the right interval, of five, would be off by 10.
    assert (filled - whole["y"]).filter(holes["y"].is_null()).abs().mean() < 5
    per_cell = result.cells.group_by("row").agg(pl.sum("degree", "chosen"), pl.len()).collect()
    assert per_cell["degree"].to_list() == pytest.approx([1] * result.missing)
    assert set(per_cell["chosen"]) == {1}
    assert set(per_cell["len"]) == {5}


def test_threads_and_chunks_change_nothing():
    holes = hidden(related_columns(3000), 0.2)
    results = []
    for threads, memory in ((1, None), (3, 300_000)):
        table = rough_sql.load(holes, threads=threads)
        table.engine.memory = memory or table.engine.memory
        results.append(rough_sql.impute(table))
    first, second = results
    assert first.table.collect().equals(second.table.collect())
    assert first.cells.collect().equals(second.cells.collect())
    assert first.summary() == second.summary()


def test_a_mostly_empty_column_is_planned_from_the_rows_that_know_it(monkeypatch):
    monkeypatch.setattr("rough_sql.tasks.impute.ensemble.fitting._MOST_SAMPLE", 200)
    whole = related_columns(5000)
    assert rough_sql.impute(hidden(whole, 0.96, "c")).table.collect().equals(whole)


def test_the_decision_reaches_the_fills_only_if_asked():
    labels = ["p", "q", "q"] * 40
    holes = hidden(pl.DataFrame({"a": labels, "b": ["x", "y"] * 60, "d": labels}), 0.3, "a")

    def fills(table, **options):
        return rough_sql.impute(table, decision="d", **options).table.collect()["a"].to_list()

    assert fills(holes) == fills(holes.with_columns(pl.col("d").shuffle(0))) != labels
    assert fills(holes, use_decision=True) == labels
    assert rough_sql.fit_imputer(holes, decision="d").summary()["decision"] is None
    assert "give it away" in rough_sql.impute(holes, decision="d", method="rough").notices[0]
