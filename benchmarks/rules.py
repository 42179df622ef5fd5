"""Benchmark the rules: accuracy beside a decision tree, and time beside analyze.

python benchmarks/rules.py accuracy FOLDER    # CSV files whose decision is `class`
python benchmarks/rules.py time TABLE
"""

import argparse
import sys
import tempfile
from pathlib import Path

import measure
import numpy as np
import polars as pl
from sklearn.tree import DecisionTreeClassifier
from workloads import hidden

sys.path.insert(0, str(measure.ROOT))

import rough_sql


def with_hidden_cells(path: Path, rows: int, share: float, seed: int) -> pl.DataFrame:
    table = pl.read_csv(path, null_values="?", infer_schema_length=None)
    table = table.sample(min(rows, table.height), shuffle=True, seed=seed)
    return hidden(table, share, np.random.default_rng(seed))


def for_tree(table: pl.DataFrame) -> np.ndarray:
    """Numbers as they are and labels one-hot. The tree handles NaN itself."""
    columns = []
    for column in table.drop("class"):
        is_number = column.dtype.is_numeric()
        parts = (
            [column] if is_number else [column == v for v in column.drop_nulls().unique().sort()]
        )
        columns += [part.cast(pl.Float64).to_numpy() for part in parts]
    return np.column_stack(columns)


def accuracy(arguments: argparse.Namespace) -> None:
    print("| Table | Rows | Rules | Accuracy | Tree |\n| --- | ---: | ---: | ---: | ---: |")
    scores = []
    for path in sorted(arguments.folder.glob(arguments.glob)):
        table = with_hidden_cells(path, arguments.rows, arguments.hide, arguments.seed)
        features, decisions = for_tree(table), table["class"].to_numpy()
        by_rules, by_tree, sizes = decisions.copy(), decisions.copy(), []
        for fold in range(arguments.folds):
            test = np.arange(table.height) % arguments.folds == fold
            rules = rough_sql.rules(table.filter(~test), decision="class")
            predictions = rough_sql.classify(rules, table.filter(test)).predictions.collect()
            by_rules[test] = predictions["prediction"].to_numpy()
            tree = DecisionTreeClassifier(random_state=arguments.seed)
            by_tree[test] = tree.fit(features[~test], decisions[~test]).predict(features[test])
            sizes.append(len(rules))
        scores.append([np.mean(by_rules == decisions), np.mean(by_tree == decisions)])
        name = path.name.split(".")[0]
        figures = "{:.3f} | {:.3f}".format(*scores[-1])
        print(f"| {name} | {table.height:,} | {np.mean(sizes):,.0f} | {figures} |", flush=True)
    print("| **Mean** | | | **{:.3f}** | **{:.3f}** |".format(*np.mean(scores, axis=0)))


def timing(arguments: argparse.Namespace) -> None:
    table = arguments.table
    with tempfile.TemporaryDirectory() as folder:
        model, out = Path(folder, "model.json"), Path(folder, "predictions.parquet")
        runs = {
            words[0]: measure.rough_sql(*words, "--memory-limit", "1GB")
            for words in (
                ("analyze", table, "--decision", "class"),
                ("rules", table, "--decision", "class", "--out", model),
                ("classify", model, table, "--out", out),
            )
        }
    print("| Command | Seconds | Times analyze | Peak MB |\n| --- | ---: | ---: | ---: |")
    for name, run in runs.items():
        ratio = run.seconds / runs["analyze"].seconds
        print(f"| {name} | {run.seconds:.1f} | {ratio:.1f} | {run.peak_bytes / 1e6:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    jobs = parser.add_subparsers(required=True)
    job = jobs.add_parser("accuracy")
    job.add_argument("folder", type=Path)
    job.add_argument("--glob", default="*.csv*")
    job.add_argument("--rows", type=int, default=5_000, help="sample larger tables down to this")
    job.add_argument("--hide", type=float, default=0.1)
    job.add_argument("--folds", type=int, default=5)
    job.add_argument("--seed", type=int, default=1)
    job.set_defaults(run=accuracy)
    job = jobs.add_parser("time")
    job.add_argument("table", type=Path)
    job.set_defaults(run=timing)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
