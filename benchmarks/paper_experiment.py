"""Rerun the MDVT paper's experiment: six tables, three shares of hidden cells, 100 repeats.

    python benchmarks/paper_experiment.py TABLES [--repeats N] [--plot FILE.png]

TABLES holds the six UCI tables as CSV files, with the decision in a column `class`.
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

from matplotlib.figure import Figure

import rough_sql

TABLES = ("zoo", "monks-1", "spect", "hayes-roth", "tic-tac-toe", "kr-vs-kp")
RATES = (0.1, 0.3, 0.5)
RELATIONS = ("tolerance", "limited", "dvt", "mdvt")


def score(folder: Path, repeats: int, task: tuple[str, float]) -> rough_sql.RelationScores:
    name, rate = task
    return rough_sql.evaluate_relations(
        folder / f"{name}.csv",
        decision="class",
        relations=RELATIONS,
        rates=[rate],
        repeats=repeats,
        threads=1,
        progress=False,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tables", type=Path)
    parser.add_argument("--repeats", type=int, default=100)
    parser.add_argument("--plot", type=Path, default=Path("relation-accuracy.png"))
    arguments = parser.parse_args()

    start = time.perf_counter()
    # Tables this small keep one core busy each. The slowest go first.
    tasks = list(product(TABLES, RATES))[::-1]
    with ProcessPoolExecutor() as pool:
        found = pool.map(partial(score, arguments.tables, arguments.repeats), tasks)
        results = dict(zip(tasks, found, strict=True))

    print(f"| Table | Hidden | {' | '.join(RELATIONS)} | identity |")
    print("| --- | --: |" + " --- |" * (len(RELATIONS) + 1))
    for name, rate in product(TABLES, RATES):
        *scores, identity = results[name, rate].scores
        cells = " | ".join(f"{s.mean:.3f} ± {s.std:.3f}" for s in scores)
        print(f"| {name} | {rate:.0%} | {cells} | {identity.mean:.3f} |")

    figure = Figure(figsize=(10, 6), layout="constrained")
    for name, axes in zip(TABLES, figure.subplots(2, 3).flat, strict=True):
        scores = [score for rate in RATES for score in results[name, rate].scores]
        replace(results[name, RATES[0]], source=name, scores=scores).draw(axes)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=5)
    figure.savefig(arguments.plot, dpi=90)
    print(f"\n{len(tasks) * arguments.repeats:,} tables in {time.perf_counter() - start:.0f} s")


if __name__ == "__main__":
    main()
