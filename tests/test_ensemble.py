"""The ensemble's models against direct readings of their formulas, and what it must learn."""

import math
import random
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression
from tables import as_columns, random_table

import rough_sql
from rough_sql.tasks.impute.ensemble import blend, filling, fit_ensemble, panel, sampling, storing
from rough_sql.tasks.impute.ensemble.chains import Listing
from rough_sql.tasks.impute.ensemble.gaussian import Gaussians
from rough_sql.tasks.impute.ensemble.neighbours import fit_neighbours
from rough_sql.tasks.numeric import softmax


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


def check_against_formula(table, most_rows=20):
    """For a table whose columns are in the order of their names, with a slice for each value."""
    ensemble = fit_ensemble(table, seed=0)
    coded = table.engine.frame(table.coded).collect().sort("row_id")
    codes = coded.drop("row_id").to_numpy().astype(int)
    for column, chains in ensemble.chains.items():
        holes = np.flatnonzero(codes[:, column] == 0)[:most_rows]
        if not len(holes):
            continue
        if is_broad := chains.predictor.is_broad:
            listing = chains.listing(codes[holes])
        else:
            listing = Listing.of_all(softmax(chains.scores(codes[holes])))
        for hole, *own in zip(holes, *listing, strict=True):
            found = {code: degree for code, degree in zip(*own, strict=True) if code}
            expected = direct_degrees(codes.tolist(), chains.predictor, codes[hole])
            if is_broad:
                # A value that is rare in the row's granule may be listed with less than its due.
                assert all(degree <= expected[code] * 1.001 for code, degree in found.items())
                found = dict(Counter(found).most_common(20))
            else:
                assert found.keys() == expected.keys()
            assert found == pytest.approx({c: expected[c] for c in found}, rel=1e-3, abs=1e-9)
            assert max(found.values()) == pytest.approx(max(expected.values()), abs=1e-3)
    return [chains.predictor for _, chains in sorted(ensemble.chains.items())]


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


def test_formula_with_long_chains_and_coarse_features():
    predictors = check_against_formula(rough_sql.load(hidden(related_columns(400), 0.2)), 5)
    chains = [link.chain for predictor in predictors for link in predictor.links]
    assert max(map(len, chains)) > 1
    assert any(feature.shift for chain in chains for feature in chain)


def test_an_interaction_is_learnt():
    whole = related_columns(300)
    assert rough_sql.impute(hidden(whole, 0.2, "c")).table.collect().equals(whole)


def test_a_column_of_many_values_is_filled_from_its_key():
    rng = random.Random(0)
    keys = [rng.randrange(400) for _ in range(3000)]
    whole = pl.DataFrame(
        {"city": [f"c{k % 300}" for k in keys], "side": [f"s{k % 2}" for k in keys]}
    ).with_columns(zip=pl.Series([f"z{k}" for k in keys]))
    table = rough_sql.load(hidden(whole, 0.1, ["city"]))
    assert check_against_formula(table, 3)[0].is_broad
    filled = rough_sql.impute(table).table.collect()
    assert (filled["city"] != whole["city"]).sum() <= 3


def test_granules_with_more_values_than_they_list():
    rng = random.Random(0)
    sides = [rng.randrange(2) for _ in range(3000)]
    cities = [f"c{side}-{int(400 * rng.random() ** 3)}" for side in sides]
    table = rough_sql.load(hidden(pl.DataFrame({"city": cities, "side": sides}), 0.05, ["city"]))
    assert len(check_against_formula(table, 3)[0].links) == 2


def test_numbers_are_finer_than_their_intervals():
    rng = random.Random(0)
    x = [rng.uniform(0, 100) for _ in range(1000)]
    whole = pl.DataFrame({"x": x, "y": [2 * value + rng.gauss(0, 4) for value in x]})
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


def mixed_columns(rows, seed=0):
    rng = np.random.default_rng(seed)
    whole = related_columns(rows, seed).with_columns(pl.format("{}!", n).alias(n) for n in "abc")
    x = rng.normal(whole["n"].to_numpy()).round(2)
    return whole.with_columns(x=x, y=rng.normal(x * x / 10).round(1))


@pytest.mark.parametrize("draws", [None, 2])
def test_threads_and_chunks_change_nothing(monkeypatch, draws):
    holes = hidden(mixed_columns(900), 0.2)
    first = rough_sql.impute(holes, threads=1, draws=draws)
    table = rough_sql.load(holes, threads=3)
    table.engine.memory = 300_000
    monkeypatch.setattr(storing, "_BYTES_PER_THREAD", 1)
    monkeypatch.setattr(storing, "_FLOATS_PER_PIECE", 50_000)
    second = rough_sql.impute(table, draws=draws)
    assert first.table.collect().equals(second.table.collect())
    assert draws or first.cells.collect().equals(second.cells.collect())
    assert first.summary() == second.summary()


@pytest.fixture
def small_sample(monkeypatch):
    monkeypatch.setattr(sampling, "SAMPLE_CELLS", 0)
    monkeypatch.setattr(sampling, "_FEWEST_ROWS", 300)


@pytest.mark.parametrize(("rows", "draws"), [(200, None), (1000, None), (200, 2)])
def test_the_order_of_rows_and_columns_changes_no_fill(small_sample, rows, draws):
    holes = hidden(mixed_columns(rows), 0.2).unique(maintain_order=True).with_row_index("id")
    shuffled = holes.sample(fraction=1, shuffle=True, seed=1).select(reversed(holes.columns))
    first, second = (rough_sql.impute(t, id="id", draws=draws) for t in (holes, shuffled))
    expected = first.table.collect()
    order = ["draw", "id"] if draws else ["id"]
    assert second.table.collect().sort(order).select(expected.columns).equals(expected)
    assert first.columns == second.columns[::-1]


def test_a_mostly_empty_column_is_learnt_from_the_rows_that_know_it(small_sample):
    whole = related_columns(5000)
    assert rough_sql.impute(hidden(whole, 0.96, "c"), fill="c").table.collect().equals(whole)


@pytest.mark.parametrize("values", [5, 150], ids=["narrow", "broad"])
def test_a_key_that_the_sample_missed_still_settles_a_column(monkeypatch, values):
    # The smallest real sample, of 2,000 rows, lacks about a tenth of these keys.
    monkeypatch.setattr(sampling, "SAMPLE_CELLS", 0)
    keys = np.random.default_rng(0).integers(0, 800, 16_000).tolist()
    whole = pl.DataFrame({"city": [f"c{k % values}" for k in keys], "zip": [f"z{k}" for k in keys]})
    assert rough_sql.impute(hidden(whole, 0.1, ["city"])).table.collect().equals(whole)


@pytest.mark.parametrize("seed", range(3))
def test_gaussians_are_conditioned_as_the_textbook_says(seed):
    rng = np.random.default_rng(seed)
    root, mean, numbers = rng.normal(size=(5, 8)), rng.normal(size=5), rng.normal(size=(12, 5))
    covariance, holes = root @ root.T, rng.random(numbers.shape) < 0.4
    gaussians = Gaussians.of(mean[None], covariance[None])
    given = gaussians.given(np.where(holes, np.nan, numbers), held_out=True)
    for row, column in np.ndindex(numbers.shape):
        known = ~holes[row] & (np.arange(5) != column)
        slopes = np.linalg.solve(covariance[np.ix_(known, known)], covariance[known, column])
        expected = mean[column] + slopes @ (numbers[row] - mean)[known]
        variance = covariance[column, column] - slopes @ covariance[known, column]
        assert given.means[0, row, column] == pytest.approx(expected)
        assert given.variances[0, row, column] == pytest.approx(variance)


@pytest.mark.parametrize("decimals", [0, 2])
def test_a_sum_comes_back_to_the_last_digit(cli, decimals):
    a, b = np.random.default_rng(0).lognormal(3, 0.7, (2, 300)).round(decimals)
    whole = pl.DataFrame({"a": a, "b": b, "total": a + b})
    holes = hidden(whole, 0.15)
    holes.write_csv("in.csv", float_precision=decimals)
    assert "formula" in cli("impute", "in.csv", "--out", "out.csv").out
    spelt = pl.read_csv("out.csv", infer_schema=False)
    assert all(cell == f"{float(cell):.{decimals}f}" for column in spelt for cell in column)
    filled, is_settled = spelt.cast(pl.Float64), np.isnan(holes.to_numpy()).sum(axis=1) == 1
    assert filled.to_numpy()[is_settled] == pytest.approx(whole.to_numpy()[is_settled])
    assert not set(filled["total"]) <= set(holes["total"])
    # Where a row lacks two or three of them, its fills still add up.
    assert (filled["a"] + filled["b"] - filled["total"]).abs().max() < 1e-9


def test_a_long_tail_is_not_taken_for_a_formula():
    rng = np.random.default_rng(0)
    a = rng.lognormal(0, 3, 1000)
    holes = hidden(pl.DataFrame({"a": a, "b": a * rng.lognormal(0, 0.3, 1000)}), 0.15)
    result = rough_sql.impute(holes)
    assert not result.notices
    assert set(result.table.collect()["b"]) <= set(holes["b"])


@pytest.mark.parametrize(
    ("type", "last", "expected"),
    [
        (pl.Int64, 100, 200),
        (pl.UInt8, 100, 200),
        (pl.Int8, 63, 126),
        (pl.Int8, 100, 127),
        (pl.UInt8, 200, 255),
        (pl.Decimal(4, 1), 100, 200),
        (pl.Decimal(3, 1), 60, 99),
    ],
)
def test_a_computed_number_is_exact_if_its_type_holds_it(type, last, expected):
    a, b = np.random.default_rng(0).integers(0, 50, (2, 200))
    table = pl.DataFrame({"a": [*a, last], "b": [*b, last], "total": [*(a + b), None]})
    filled = rough_sql.impute(table.cast(type)).table.collect()["total"]
    assert (filled[-1], filled.dtype) == (expected, type)


@pytest.mark.parametrize(("spelling", "mark"), [("{}", ","), ("{} €", ","), ("${}", ".")])
def test_a_computed_number_is_spelt_like_its_column(cli, spelling, mark):
    def spelt(number):
        return "-" * bool(number < 0) + spelling.format(f"{abs(number):.2f}".replace(".", mark))

    a, b = np.random.default_rng(0).normal(0, 50, (2, 200)).round(2)
    lines = [";".join(map(spelt, row)) for row in zip(a, b, a + b, strict=True)]
    holes = [line.rpartition(";")[0] + ";" for line in lines[:20]]
    Path("in.csv").write_text("\n".join(["a;b;total", *holes, *lines[20:]]), "utf-8")
    for out in "out.csv", "out.parquet":
        assert cli("impute", "in.csv", "--out", out).status == 0
    assert pl.read_csv("out.csv", infer_schema=False)["total"].to_list() == list(map(spelt, a + b))
    assert pl.read_parquet("out.parquet")["total"].to_list() == pytest.approx(a + b)


@pytest.mark.parametrize("seed", range(3))
def test_the_neighbours_vote_as_their_formula_says(seed):
    codes = np.random.default_rng(seed).integers(0, 4, (60, 5))
    held = np.flatnonzero(codes[:, 0])
    vote, _ = fit_neighbours(codes, 0, dict.fromkeys(range(5), 3), {4}, held)
    tables = dict(zip(vote.columns, vote.likenesses, strict=True))
    assert tables.keys() == {1, 2, 3, 4}
    for row, scores in zip(codes, vote.scores(codes), strict=True):
        alike = np.array(
            [sum(int(t[row[c], d[c]]) for c, t in tables.items()) for d in codes[held]]
        )
        masses = np.exp((alike - alike.max()) * vote.sharpness / 4096)
        prior = (np.bincount(codes[held, 0])[1:] + 0.5) / (len(held) + 1.5)
        votes = np.bincount(codes[held, 0], masses)[1:] + prior / 2
        assert np.exp(scores) == pytest.approx(votes / votes.sum(), rel=1e-4)
        assert (vote.scores(row[None]) == scores).all()


def test_a_rows_fills_agree(monkeypatch):
    # The commonest `a` is "0" and the commonest `b` is "one", but no row has both.
    pairs = [("0", "p")] * 4 + [("0", "q")] * 4 + [("1", "one")] * 5 + [("2", "one")] * 2
    table = pl.DataFrame(pairs * 20 + [(None, None)], ["a", "b"], orient="row")
    assert rough_sql.impute(table, categorical="a").table.collect().row(-1) in pairs
    monkeypatch.setattr(filling, "CONTRADICTION", 0)
    assert rough_sql.impute(table, categorical="a").table.collect().row(-1) == ("0", "one")


def test_a_column_that_nothing_predicts_gets_its_mode():
    rng = np.random.default_rng(0)
    noise = rng.choice(["usual", "rare"], 400, p=[0.9, 0.1])
    result = rough_sql.impute(hidden(mixed_columns(400).with_columns(z=noise), 0.2, "cz"))
    learnt, unlearnt = (column.held_out for column in result.columns if column.missing)
    assert learnt.model > 0.95 > 0.45 > learnt.typical and not learnt.is_fallback
    assert unlearnt.model <= unlearnt.typical == pytest.approx(0.9, abs=0.04)
    assert unlearnt.is_fallback
    assert set(result.cells.filter("chosen", attribute="z").collect()["value"]) == {"usual"}


def test_held_out_scores_do_not_flatter_chains_that_were_chosen_from_noise():
    noise = np.random.default_rng(0).choice(["p", "q", "r"], (150, 16))
    result = rough_sql.impute(hidden(pl.DataFrame(noise), 0.02))
    scores = [column.held_out.model for column in result.columns if column.missing]
    assert np.mean(scores) == pytest.approx(1 / 3, abs=0.03)


def test_a_likely_number_wins_over_one_between():
    codes = [1] * 60 + [2] * 2 + [3] * 38
    table = {"group": ["p"] * 100 + ["q"] * 100 + ["p"], "code": [*codes, *[4] * 100, None]}
    assert rough_sql.impute(table).table.collect()["code"][-1] == 1


def test_a_number_that_is_not_predicted_better_gets_its_median(monkeypatch):
    def far_off(prediction):
        return np.full((4, len(prediction.slices)), prediction.scale.values[-1])

    monkeypatch.setattr(blend.NumberPrediction, "guesses", far_off)
    result = rough_sql.impute({"x": [*range(0, 202, 2), None], "y": ["p", "q"] * 51})
    assert result.table.collect()["x"][-1] == 100
    assert result.columns[0].held_out.typical == pytest.approx(
        np.abs(np.arange(-100, 101, 2)).mean()
    )
    assert result.columns[0].scores()[0] == "median"


def test_a_wide_table_is_modelled_in_panels(monkeypatch):
    monkeypatch.setattr(panel, "MOST_NUMBERS", 2)
    monkeypatch.setattr(panel, "MOST_CATEGORY_VALUES", 6)
    table = rough_sql.load(hidden(mixed_columns(300), 0.1))
    assert [p.columns for p in fit_ensemble(table, 0).panels] == [[0, 1], [2, 3, 4], [5]]
    assert not any(c.held_out.is_fallback or c.unfilled for c in rough_sql.impute(table).columns)


def test_extreme_numbers_are_filled_with_observed_ones():
    huge = [1e308 * (i / 40) for i in range(-30, 30)]
    infinite = [math.inf, -math.inf, *(i * 17 % 58 for i in range(58))]
    table = pl.DataFrame(
        {"huge": huge, "infinite": infinite, "few": [math.inf, 1.0, 2.0] * 20}, strict=False
    )
    holes = hidden(table, 0.1)
    filled = rough_sql.impute(holes).table.collect()
    assert all(set(filled[name]) <= set(holes[name].drop_nulls()) for name in table.columns)


def test_draws_vary_as_the_hidden_values_do():
    rng = np.random.default_rng(0)
    x = rng.normal(size=600)
    whole = pl.DataFrame({"x": x, "y": rng.normal(2 * x)})
    holes = hidden(whole, 0.4, "y")
    drawn = rough_sql.impute(holes, decision="x", draws=5).table.collect()
    assert drawn["draw"].to_list() == [draw for draw in range(1, 6) for _ in range(600)]
    y, is_hole = drawn["y"].to_numpy().reshape(5, -1), holes["y"].is_null().to_numpy()
    assert (y == whole["y"].to_numpy())[:, ~is_hole].all()
    residuals = (y - 2 * x)[:, is_hole]
    assert (residuals.mean(), residuals.std()) == pytest.approx((0, 1), abs=0.15)
    assert residuals.std(axis=0, ddof=1).mean() > 0.7
    again = rough_sql.impute(holes, decision="x", draws=2, seed=1).table.collect()
    assert not again.equals(drawn[:1200])


@pytest.mark.parametrize("sign", [1, -1])
def test_draws_follow_a_long_tail_past_the_observed_numbers(sign):
    rng = np.random.default_rng(0)
    x = rng.normal(size=600)
    y = np.exp(rng.normal(0.6 * x, 0.2)).round(3)
    holes = pl.DataFrame({"x": x, "y": np.where(x > 1.3, np.nan, sign * y)})
    drawn = sign * rough_sql.impute(holes, draws=3).table.collect()["y"].to_numpy().reshape(3, -1)
    residuals = (np.log(drawn) - 0.6 * x)[:, x > 1.3]
    # These holes all lean on the last 30 donors, whose mean residual is off by 0.04 by chance.
    assert abs(residuals.mean()) < 0.12
    assert residuals.std() == pytest.approx(0.2, abs=0.05)
    assert drawn.max() > y[x <= 1.3].max()
    assert (drawn == drawn.round(3)).all()


def test_draws_stop_at_a_number_that_repeats_at_the_end():
    rng = np.random.default_rng(0)
    x = rng.normal(size=400)
    holes = hidden(pl.DataFrame({"x": x, "y": np.exp(rng.normal(x, 0.3)).clip(max=5)}), 0.3, "y")
    assert set(rough_sql.impute(holes, draws=2).table.collect()["y"]) <= set(holes["y"])


def test_drawn_categories_keep_their_slope():
    rng = np.random.default_rng(0)
    x = rng.normal(size=600)
    labels = np.array(list("pqr"))[(np.outer(x, [-1, 0, 1]) + rng.gumbel(size=(600, 3))).argmax(1)]
    holes = hidden(pl.DataFrame({"x": x, "y": labels}), 0.5, "y")
    drawn = rough_sql.impute(holes, draws=20).table.collect()["y"].to_numpy().reshape(20, -1)
    is_hole = holes["y"].is_null().to_numpy()
    peer = LogisticRegression(C=1e6).fit(x[~is_hole, None], labels[~is_hole])
    expected = peer.predict_proba(x[is_hole, None]) @ [-1, 0, 1] @ x[is_hole]
    signs = ((drawn == "r") * 1.0 - (drawn == "p"))[:, is_hole]
    assert (signs @ x[is_hole]).mean() == pytest.approx(expected, rel=0.06)


def test_drawn_categories_keep_an_interaction():
    whole = mixed_columns(400)
    drawn = rough_sql.impute(hidden(whole, 0.3, "c"), draws=1).table.collect()
    assert (drawn["c"] == whole["c"]).mean() > 0.98


def test_twins_get_different_draws():
    table = {"a": ["p", "q", "r"] * 30 + [None] * 60, "b": ["same"] * 150}
    counts = Counter(rough_sql.impute(table, draws=1).table.collect()["a"][90:])
    assert len(counts) == 3 and min(counts.values()) > 8


def test_the_decision_reaches_the_fills_only_if_asked():
    labels = ["p", "q", "q"] * 40
    holes = hidden(pl.DataFrame({"a": labels, "b": ["x", "y"] * 60, "d": labels}), 0.3, "a")

    def fills(table, **options):
        return rough_sql.impute(table, decision="d", **options).table.collect()["a"].to_list()

    assert fills(holes) == fills(holes.with_columns(pl.col("d").shuffle(0))) != labels
    assert fills(holes, use_decision=True) == labels
    assert rough_sql.fit_imputer(holes, decision="d").summary()["decision"] is None
    assert "give it away" in rough_sql.impute(holes, decision="d", method="rough").notices[0]
