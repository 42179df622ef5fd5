#!/usr/bin/env python3
"""On made-up tables: how well a sum comes back, and how often pooled intervals cover the truth."""

import argparse
import sys

import numpy as np
import pandas as pd
from measure import ROOT
from scipy import stats

sys.path.insert(0, str(ROOT))
import rough_sql

ROWS, DRAWS = 300, 10
OUTCOMES = ("normal", "skewed", "binary", "category", "skewed-predictor")


def sums() -> None:
    """c = a + b, with a fifth of all cells hidden. Scored where a row still has a and b."""
    random = np.random.default_rng(0)
    for rows, shape in (300, "normal"), (1500, "normal"), (300, "skewed"), (1500, "skewed"):
        if shape == "normal":
            a, b = random.normal(50, 10, rows), random.normal(20, 4, rows)
        else:
            a, b = random.lognormal(3, 0.7, rows), random.lognormal(2, 0.7, rows)
        others = {"d": random.normal(a / 10), "e": random.choice(list("xyz"), rows)}
        truth = pd.DataFrame({"a": a, "b": b, "c": a + b, **others})
        holes = truth.mask(random.random(truth.shape) < 0.2)
        errors = (rough_sql.impute(holes).to_pandas()["c"] - truth["c"]).abs() / truth["c"].std()
        errors = errors[holes["c"].isna() & holes["a"].notna() & holes["b"].notna()]
        print(f"sum, {rows} rows, {shape}: mean error {errors.mean():.4%}, most {errors.max():.4%}")


def population(random: np.random.Generator, rows: int, outcome: str) -> pd.DataFrame:
    x, z, noise = random.normal(size=(3, rows))
    group = random.random(rows) < 0.4
    odds = np.array([0 * x, 0.9 * x - 0.3, 0.5 * z - 0.4 * x, 0.4 * x + 0.8 * group - 0.8])
    if outcome == "skewed-predictor":
        x = np.exp(0.6 * x)
    y = {
        "normal": 1 + 0.7 * x + 0.3 * z + 0.5 * group + noise,
        "skewed": np.exp(0.4 * x + 0.2 * z + 0.4 * noise),
        "binary": 1.0 * (random.random(rows) < 1 / (1 + np.exp(-x - 0.5 * group))),
        "category": np.array(list("abcd"))[(odds + random.gumbel(size=odds.shape)).argmax(axis=0)],
        "skewed-predictor": x + 0.3 * z + 0.7 * noise,
    }[outcome]
    return pd.DataFrame({"x": x, "z": z, "group": np.where(group, "u", "v"), "y": y})


def estimated(table: pd.DataFrame) -> np.ndarray:
    """The mean of y and its slope on x; then their variances, the slope's a robust one.

    Of a category, the share of one value is taken.
    """
    x, rows = (table["x"] - table["x"].mean()).to_numpy(), len(table)
    y = (table["y"] if table["y"].dtype == float else table["y"] == "b").to_numpy(float)
    slope = x @ y / (x @ x)
    residuals = y - y.mean() - slope * x
    variance = (x * x) @ residuals**2 / (x @ x) ** 2 * rows / (rows - 2)
    return np.array([[y.mean(), slope], [y.var(ddof=1) / rows, variance]])


def coverage(outcome: str, samples: int, seed: int) -> None:
    random = np.random.default_rng(seed)
    truth, covered = estimated(population(random, 2_000_000, outcome))[0], []
    for sample in range(samples):
        table = population(random, ROWS, outcome)
        whole, variance = estimated(table)
        # 30% of y goes missing, more often where x is high.
        driver = np.log(table["x"]) / 0.6 if outcome == "skewed-predictor" else table["x"]
        table["y"] = table["y"].mask(random.random(ROWS) < 1 / (1 + np.exp(1.02 - driver)))
        drawn = rough_sql.impute(table, draws=DRAWS, seed=sample, threads=1).table.collect()
        each = [estimated(draw) for _, draw in drawn.to_pandas().groupby("draw")]
        estimates, within = np.swapaxes(each, 0, 1)
        between = (1 + 1 / DRAWS) * estimates.var(axis=0, ddof=1)
        total = within.mean(axis=0) + between
        # Barnard and Rubin's degrees of freedom.
        lost = between / total
        freedom = 1 / (lost**2 / (DRAWS - 1) + 1 / ((ROWS - 2) * (1 - lost)))
        pooled = abs(estimates.mean(axis=0) - truth) < stats.t.ppf(0.975, freedom) * total**0.5
        covered.append([*pooled, *(abs(whole - truth) < stats.t.ppf(0.975, ROWS) * variance**0.5)])
    report = "{}: mean {:.1%}, slope {:.1%}; with no cell missing, {:.1%} and {:.1%}"
    print(report.format(outcome, *np.mean(covered, axis=0)), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="+", choices=["sum", *OUTCOMES])
    parser.add_argument("--samples", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    for check in args.checks:
        if check == "sum":
            sums()
        else:
            coverage(check, args.samples, args.seed)


if __name__ == "__main__":
    main()
