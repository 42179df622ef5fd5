"""Compare `predictors` and `check-labels` with gradient boosting, on whole public tables.

    python benchmarks/predictors.py DATA predictors|labels [--only NAME ...] [--cache FOLDER]

predictors: boosting's AUC on rows that played no part in the choice, with our columns, with as
many by mutual information, and with all. Also the accuracy that we claim, and that `rules` then
gets on those rows from our columns.
labels: the average precision with which 4% of labels, flipped at random, are ranked.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import public_tables
import rule_peers
from joblib import Memory
from sklearn.metrics import average_precision_score, mutual_info_score, roc_auc_score

import rough_sql
from rough_sql.sklearn import RoughRuleClassifier

ONE_FOLD_ABOVE = 1_500
"""A table with more rows holds out one fold. A smaller one holds out each in turn."""
FLIPPED = 0.04


def read(path: Path) -> tuple[pd.DataFrame, np.ndarray]:
    """The peers are told what rough-sql finds by itself: diabetes-130's identifiers and codes."""
    table, decisions = public_tables.read(path, most_rows=None)
    table = table.drop(columns=["encounter_id", "patient_nbr"], errors="ignore")
    codes = {name: "category" for name in table if name.endswith("_id")}
    return table.astype(codes), decisions


def boosting(table: pd.DataFrame, decisions: np.ndarray, held: np.ndarray) -> np.ndarray:
    peer = rule_peers.boosting if table.shape[1] else rule_peers.commonest
    return peer(table, decisions, held).probabilities


def by_information(table: pd.DataFrame, decisions: np.ndarray) -> list[str]:
    def information(name: str) -> float:
        column = table[name]
        if column.dtype == float and column.nunique() > 10:
            column = pd.qcut(column, 10, duplicates="drop")
        return mutual_info_score(pd.factorize(column)[0], decisions)

    return sorted(table, key=information, reverse=True)


def macro_auc(decisions: np.ndarray, probabilities: np.ndarray) -> float:
    each = [roc_auc_score(decisions == d, probabilities[:, d]) for d in np.unique(decisions)]
    return float(np.mean(each))


def score_predictors(table: pd.DataFrame, decisions: np.ndarray, boost) -> dict[str, float]:
    folds = public_tables.folds(decisions)
    tested = range(1 if len(table) > ONE_FOLD_ABOVE else public_tables.FOLDS)
    probabilities, figures = np.zeros((3, len(table), decisions.max() + 1)), []
    for held in (folds == fold for fold in tested):
        seen, known = table[~held], decisions[~held]
        found = rough_sql.predictors(seen.assign(decision=known), decision="decision")
        ours = found.predictors
        rivals = ours, by_information(seen, known)[: len(ours)], list(table)
        for each, names in zip(probabilities, rivals, strict=True):
            each[held] = boost(table[sorted(names)], decisions, held)
        guesses = np.bincount(known).argmax()
        if ours:
            guesses = RoughRuleClassifier().fit(seen[ours], known).predict(table[held][ours])
        figures.append((len(ours), found.accuracy, np.mean(guesses == decisions[held])))
    rows = np.isin(folds, tested)
    aucs = [macro_auc(decisions[rows], each[rows]) for each in probabilities]
    names = "Predictors", "Mutual information", "All", "Columns", "Kept", "Claimed", "On new rows"
    return dict(zip(names, [*aucs, table.shape[1], *np.mean(figures, axis=0)], strict=True))


def score_labels(table: pd.DataFrame, decisions: np.ndarray, boost) -> dict[str, float]:
    random, rows, size = np.random.default_rng(0), len(table), decisions.max() + 1
    is_flipped = random.permutation(rows) < round(FLIPPED * rows)
    labels = np.where(is_flipped, (decisions + random.integers(1, size, rows)) % size, decisions)
    checked = rough_sql.check_labels(table.assign(decision=labels), decision="decision")
    ours = checked.labels.collect()
    theirs, folds = np.zeros((rows, size)), public_tables.folds(labels)
    for fold in range(public_tables.FOLDS):
        theirs[folds == fold] = boost(table, labels, folds == fold)
    caught = (ours["doubtful"].to_numpy() & is_flipped).sum()
    return {
        "check-labels": average_precision_score(is_flipped, -ours["probability"].to_numpy()),
        "Boosting": average_precision_score(is_flipped, -theirs[np.arange(rows), labels]),
        "Flips called doubtful": caught / is_flipped.sum(),
        "Others called doubtful": (checked.doubtful - caught) / (~is_flipped).sum(),
    }


def main() -> None:
    scorers = {"predictors": score_predictors, "labels": score_labels}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds tables/ and real/")
    parser.add_argument("job", choices=scorers)
    parser.add_argument("--only", nargs="+")
    parser.add_argument("--cache", help="a folder in which to keep boosting's results")
    arguments = parser.parse_args()
    boost = Memory(arguments.cache, verbose=0).cache(boosting)
    # The two tables by which the wording was judged also count as development.
    development = [*public_tables.halves(arguments.data)["development"], "diabetes-130", "mushroom"]
    lines = []
    for path in sorted([*arguments.data.glob("tables/*"), *arguments.data.glob("real/*")]):
        name = path.name.partition(".")[0]
        if not arguments.only or name in arguments.only:
            half = "development" if name in development else "unseen"
            scores = scorers[arguments.job](*read(path), boost)
            print(name, half, *(f"{score:.3f}" for score in scores.values()), flush=True)
            lines.append({"half": half, **scores})
    scores = pd.DataFrame(lines)
    means = scores.groupby("half").mean()
    means.loc["all"] = scores.drop(columns="half").mean()
    print(means.round(4).to_string())


if __name__ == "__main__":
    main()
