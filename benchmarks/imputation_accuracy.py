#!/usr/bin/env python3
"""Score the default imputer and its peers on the same hidden cells of a folder of CSV tables.

Each table has a decision `class`, which is never hidden, and `?` for a missing cell. A numeric
column with more than 20 values is scored by its error, and every other by its accuracy.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

sys.path.insert(0, str(Path(__file__).parent.parent))
import rough_sql

PEERS = ("forest", "miceforest", "knn")
METHODS = ("ensemble", *PEERS)
RATES, MOST_ROWS = (0.1, 0.3), 3000


def read(path: Path) -> pl.DataFrame:
    table = pl.read_csv(path, infer_schema=False, null_values="?")
    if len(table) > MOST_ROWS:
        rows = np.random.default_rng(0).choice(len(table), MOST_ROWS, replace=False)
        table = table[np.sort(rows)]
    return table.with_columns(
        column
        for column in table.drop("class").cast(pl.Float64, strict=False)
        if column.null_count() == table[column.name].null_count()
        and column.drop_nulls().n_unique() > 20
    )


def hide(table: pl.DataFrame, rate: float, seed: int) -> pl.DataFrame:
    random = np.random.default_rng([seed, round(rate * 100)])
    return table.with_columns(
        pl.when(pl.Series(random.random(len(table)) >= rate)).then(pl.col(name))
        for name in table.columns
        if name != "class"
    )


def peer_fill(python: str, peer: str, holes: pl.DataFrame, stem: Path) -> pl.DataFrame:
    source, out = Path(f"{stem}.parquet"), Path(f"{stem}.{peer}.parquet")
    if not out.exists():
        holes.write_parquet(source)
        script = Path(__file__).with_name("imputation_peers.py")
        subprocess.run([python, script, peer, source, out], check=True)
    return pl.read_parquet(out)


def marks(truth: pl.DataFrame, holes: pl.DataFrame, filled: pl.DataFrame) -> pl.DataFrame:
    """A row per hidden cell: whether it is right or, for a number, its error in deviations."""
    parts = []
    for column in truth:
        fill, is_number = filled[column.name], column.dtype.is_float()
        cells = pl.DataFrame(
            {
                "attribute": column.name,
                "right": None if is_number else fill.eq_missing(column),
                "error": (fill - column).abs() / column.std() if is_number else None,
            },
            schema_overrides={"right": pl.Boolean, "error": pl.Float64},
        ).with_row_index("row", offset=1)
        parts.append(cells.filter(holes[column.name].is_null() & column.is_not_null()))
    return pl.concat(parts).cast({"row": pl.Int64})


def calibration_error(cells: pl.DataFrame) -> float:
    tenth = (pl.col("degree") * 10).floor().clip(0, 9).alias("tenth")
    gaps = cells.group_by(tenth).agg(gap=(pl.col("degree") - pl.col("right")).sum().abs())
    return gaps["gap"].sum() / len(cells)


def report(runs: pl.DataFrame, degrees: pl.DataFrame) -> None:
    def by_table(score: pl.Expr, *keys: str) -> pl.DataFrame:
        scores = runs.group_by(*keys, "method", maintain_order=True).agg(score.mean())
        return scores.pivot("method", index=keys).drop_nulls()

    lead = (pl.col("ensemble") - pl.max_horizontal(PEERS)).alias("lead")
    accuracy = by_table(100 * pl.col("right"), "rate", "table").with_columns(lead)
    means = accuracy.group_by("rate", maintain_order=True).agg(pl.mean(*METHODS))
    with pl.Config(tbl_rows=-1, tbl_formatting="ASCII_MARKDOWN", tbl_hide_column_data_types=True):
        with pl.Config(float_precision=1):
            print("Accuracy (%)", accuracy.sort("rate", "table"), means.with_columns(lead))
        with pl.Config(float_precision=3):
            print("Mean absolute error", by_table(pl.col("error"), "rate", "table"))
            print("Root mean squared error", by_table(pl.col("rms"), "rate", "table"))
    print(f"Calibration error, all cells: {calibration_error(degrees):.3f}")
    errors = {name: calibration_error(cells) for (name,), cells in degrees.group_by("table")}
    worst = max(errors, key=errors.get)
    print(f"By table: mean {np.mean([*errors.values()]):.3f}, worst {errors[worst]:.3f} ({worst})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, nargs="+", help="CSV files")
    parser.add_argument("--peers-python", default=sys.executable, help="see imputation_peers.py")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the peers' fills")
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()

    runs, degrees = [], []
    with tempfile.TemporaryDirectory() as temporary:
        cache = args.cache or Path(temporary)
        cache.mkdir(exist_ok=True)
        for path in args.tables:
            name, truth = path.name.partition(".")[0], read(path)
            for rate, seed in ((rate, seed) for rate in RATES for seed in range(args.seeds)):
                holes = hide(truth, rate, seed)
                result = rough_sql.impute(holes, decision="class", audit=False)
                stem = cache / f"{name}-{rate}-{seed}"
                fills = {peer: peer_fill(args.peers_python, peer, holes, stem) for peer in PEERS}
                for method, filled in {"ensemble": result.table.collect(), **fills}.items():
                    cells = marks(truth, holes, filled)
                    rms = (pl.col("error") ** 2).mean().sqrt().alias("rms")
                    scores = cells.select(pl.mean("right", "error"), rms).row(0, named=True)
                    runs.append({"table": name, "rate": rate, "method": method, **scores})
                    if method == "ensemble":
                        audit = cells.join(result.cells.collect(), on=("row", "attribute"))
                        degrees.append(audit.select("degree", "right", table=pl.lit(name)))
    report(pl.DataFrame(runs, infer_schema_length=None), pl.concat(degrees).drop_nulls())


if __name__ == "__main__":
    main()
