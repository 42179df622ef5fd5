"""Benchmark what `rules` predicts, beside JRip, J48 and gradient boosting.

    python benchmarks/rules.py accuracy DATA CACHE [--half development|unseen]
    python benchmarks/rules.py shuffles DATA
    python benchmarks/rules.py large DATA CACHE

DATA has the public tables in tables/, arff/ and real/. CACHE keeps the peers' predictions.
"""

import argparse
import json
import sys
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import measure
import numpy as np
import pandas as pd
import public_tables
import rule_peers
from public_tables import calibration_error
from rule_peers import Outcome, Peer
from sklearn.metrics import roc_auc_score
from workloads import workload

sys.path.insert(0, str(measure.ROOT))

import rough_sql
from rough_sql.sklearn import RoughRuleClassifier

SHUFFLES = 20


def ours(table: pd.DataFrame, decisions: np.ndarray, held: np.ndarray) -> Outcome:
    model = RoughRuleClassifier().fit(table[~held], decisions[~held])
    probabilities = np.zeros((held.sum(), decisions.max() + 1))
    probabilities[:, model.classes_] = model.predict_proba(table[held])
    conditions = sum(len(rule["conditions"]) for rule in model.rules_.summary()["rules"])
    return Outcome(probabilities, conditions)


def cross_validate(peer: Peer, table: pd.DataFrame, decisions: np.ndarray) -> dict[str, object]:
    folds = public_tables.folds(decisions)
    probabilities, conditions = np.zeros((len(decisions), decisions.max() + 1)), []
    for fold in range(public_tables.FOLDS):
        outcome = peer(table, decisions, folds == fold)
        probabilities[folds == fold] = outcome.probabilities
        conditions.append(outcome.conditions)
    return {"conditions": np.mean(conditions), "probabilities": probabilities.round(5).tolist()}


def graded(probabilities: object, decisions: np.ndarray) -> np.ndarray:
    """Each prediction's confidence, and whether it is right."""
    return np.array([np.max(probabilities, axis=1), np.argmax(probabilities, axis=1) == decisions])


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def accuracy(arguments: argparse.Namespace) -> None:
    arguments.cache.mkdir(parents=True, exist_ok=True)
    paths, halves = public_tables.paths(arguments.data), public_tables.halves(arguments.data)
    learners, sized = ["ours", "commonest", "jrip", "j48", "boosting"], ["ours", "jrip", "j48"]
    print_row("Table", "Rows", *learners, *(f"{name} conditions" for name in sized), "calibration")
    results: dict[str, dict[str, dict]] = {}

    def summarise(title: str, names: list[str]) -> None:
        """Mean accuracies, median conditions, and the calibration error pooled and as a mean."""
        grades = {k: [results[name][k]["grades"] for name in names] for k in learners}
        errors = [
            f"{learner} {calibration_error(*np.hstack(grades[learner])):.3f}"
            f" / {np.mean([calibration_error(*each) for each in grades[learner]]):.3f}"
            for learner in ("ours", "boosting")
        ]
        print_row(
            title,
            f"{sum(each.shape[1] for each in grades['ours']):,}",
            *(f"{100 * np.mean([each[1].mean() for each in grades[k]]):.1f}" for k in learners),
            *(f"{np.median([results[n][k]['conditions'] for n in names]):,.0f}" for k in sized),
            ", ".join(errors),
        )

    with ExitStack() as stack:
        weka = cache(lambda: stack.enter_context(rule_peers.weka()))
        for half in [arguments.half] if arguments.half else halves:
            for name in halves[half]:
                table, decisions = public_tables.read(paths[name])
                saved = arguments.cache / f"{name}.json"
                if not saved.exists():
                    peers = {"commonest": rule_peers.commonest, "boosting": rule_peers.boosting}
                    peers |= weka()
                    found = {k: cross_validate(peers[k], table, decisions) for k in peers}
                    saved.write_text(json.dumps(found))
                results[name] = json.loads(saved.read_text())
                results[name]["ours"] = cross_validate(ours, table, decisions)
                for result in results[name].values():
                    result["grades"] = graded(result["probabilities"], decisions)
                summarise(name, [name])
            summarise(f"**{half}**", halves[half])
    summarise("**all**", list(results))


def shuffles(arguments: argparse.Namespace) -> None:
    paths = public_tables.paths(arguments.data)
    print_row("Table", f"Shuffles with a rule, of {SHUFFLES}")
    for name in arguments.tables:
        table, decisions = public_tables.read(paths[name])
        orders = (np.random.default_rng(seed).permutation(decisions) for seed in range(SHUFFLES))
        found = (rough_sql.rules(table.assign(_y=order), decision="_y") for order in orders)
        print_row(name, sum(len(rules) > 0 for rules in found))


def large(arguments: argparse.Namespace) -> None:
    """Each learner is fitted on four fifths of the rows, and scored on the rest."""
    path = arguments.data / "real" / "diabetes-130.csv.gz"
    diabetes = pd.read_csv(path, na_values="?", keep_default_na=False, low_memory=False)
    tables = {
        "diabetes-130": diabetes.drop(columns=["encounter_id", "patient_nbr"]),
        "million": pd.read_parquet(workload("million", arguments.cache)),
    }
    print_row("Table", "Learner", "Conditions", "Accuracy", "Macro AUC", "Calibration error")
    for name, table in tables.items():
        decisions = table.pop(table.columns[-1]).factorize(sort=True)[0]
        labels = [c for c in table if table[c].dtype.kind not in "if" or c.endswith("_id")]
        table = table.astype(dict.fromkeys(labels, "category"))
        held = np.random.default_rng(0).random(len(table)) < 0.2
        for learner in (ours, rule_peers.boosting):
            outcome = learner(table, decisions, held)
            grades = graded(outcome.probabilities, decisions[held])
            auc = roc_auc_score(decisions[held], outcome.probabilities, multi_class="ovr")
            figures = (f"{x:.3f}" for x in (grades[1].mean(), auc, calibration_error(*grades)))
            print_row(name, learner.__name__, outcome.conditions or "", *figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    commands = parser.add_subparsers(required=True)
    jobs = {job: commands.add_parser(job.__name__) for job in (accuracy, shuffles, large)}
    for job, options in jobs.items():
        options.set_defaults(run=job)
        options.add_argument("data", type=Path)
        if job is not shuffles:
            options.add_argument("cache", type=Path)
    jobs[accuracy].add_argument("--half", choices=["development", "unseen"])
    jobs[shuffles].add_argument(
        "--tables", nargs="+", default=["adult", "credit.g", "fars", "hepatitis", "soybean-large"]
    )
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
