#!/usr/bin/env python3
"""Time `rough-sql impute` as a whole process, from Parquet to Parquet."""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

import polars as pl
from measure import ROOT, Measured, python, rough_sql
from workloads import GENERATED, workload

HERE = Path(__file__).parent
FITTED_ROWS, SINGLE_ROWS = 2_000, 100


def show(name: str, run: Measured) -> None:
    cpu, peak = run.cpu_seconds, run.peak_bytes / 1e9
    print(f"{name:32} {run.seconds:7.1f} s {cpu:7.1f} CPU s {peak:5.2f} GB", flush=True)


def compare(name: str, source: Path, filled: Path, ours: Measured) -> None:
    """Against one LightGBM model per column, on a made-up table of categories."""
    theirs, whole = filled.with_name("peer.parquet"), filled.with_name("whole.parquet")
    run = python(HERE / "imputation_peers.py", "lightgbm", source, theirs)
    show(f"{name}, lightgbm", run)
    python(HERE / "make_table.py", whole, *GENERATED[name].split(), "--missing", 0)
    holes, truth = pl.read_parquet(source), pl.read_parquet(whole)

    def accuracy(path: Path) -> float:
        fills = pl.read_parquet(path).cast(pl.String)
        right = pl.concat((fills[c.name] == truth[c.name]).filter(c.is_null()) for c in holes)
        return right.sum() / len(right)

    print(f"{run.seconds / ours.seconds:.2f} times as fast as LightGBM")
    print(f"{accuracy(filled):.1%} right, against {accuracy(theirs):.1%}")


def time_one_row(source: Path) -> None:
    sys.path.insert(0, str(ROOT))
    from rough_sql.sklearn import RoughImputer

    table = pl.read_parquet(source, n_rows=2 * FITTED_ROWS).drop("class").to_pandas()
    imputer, later = RoughImputer().fit(table[:FITTED_ROWS]), table[-FITTED_ROWS:]
    rows, seconds = later[later.isna().any(axis=1)][:SINGLE_ROWS], []
    for row in range(len(rows)):
        start = time.perf_counter()
        imputer.transform(rows[row : row + 1])
        seconds.append(time.perf_counter() - start)
    print(f"one row with holes: {1000 * statistics.median(seconds):.1f} ms, the median")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the tables are made and kept")
    parser.add_argument("workloads", nargs="+", help="names from workloads.py")
    parser.add_argument("--methods", default="ensemble")
    parser.add_argument("--memory-limit")
    parser.add_argument("--lightgbm", action="store_true", help="also time and score that peer")
    parser.add_argument("--one-row", action="store_true", help="also time RoughImputer.transform")
    args = parser.parse_args()

    limit = ["--memory-limit", args.memory_limit] if args.memory_limit else []
    with tempfile.TemporaryDirectory() as temporary:
        out = Path(temporary) / "filled.parquet"
        for name in args.workloads:
            source = workload(name, args.folder)
            for method in args.methods.split(","):
                options = ("--decision", "class", "--method", method)
                run = rough_sql("impute", source, *options, "--out", out, *limit)
                show(f"{name}, {method}", run)
            if args.lightgbm:
                compare(name, source, out, run)
            if args.one_row:
                time_one_row(source)


if __name__ == "__main__":
    main()
