#!/usr/bin/env python3
"""Write a benchmark table to Parquet: clustered categorical rows with missing cells.

Each row copies one of 50 prototypes, with 35% of its cells redrawn from a skewed
distribution. The prototype sets the decision `class`, which is redrawn for 5% of rows.
Needs numpy and pyarrow. Memory stays flat, whatever --rows is.
"""

import argparse
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

PROTOTYPES, NOISE, CLASSES, CLASS_NOISE, BATCH = 50, 0.35, 4, 0.05, 500_000


def labels(codes: np.ndarray, size: int, prefix: str, hidden: np.ndarray | None = None) -> pa.Array:
    return pa.array([f"{prefix}{i}" for i in range(size)]).take(pa.array(codes, mask=hidden))


def row_source(
    attributes: int, missing: float, seed: int, numeric: bool
) -> Callable[[int], pa.Table]:
    # Separate streams, so that --missing 0 gives the same table with nothing hidden.
    rng, hider = np.random.default_rng(seed), np.random.default_rng([seed, 1])
    skews = [1 / np.arange(1, size + 1) for size in rng.integers(2, 11, attributes)]
    skews = [skew / skew.sum() for skew in skews]
    prototypes = [rng.choice(len(skew), PROTOTYPES, p=skew) for skew in skews]

    def draw(rows: int) -> pa.Table:
        cluster = rng.integers(0, PROTOTYPES, rows)
        columns = {}
        for index, (skew, prototype) in enumerate(zip(skews, prototypes, strict=True), start=1):
            redrawn = rng.choice(len(skew), rows, p=skew)
            codes = np.where(rng.random(rows) < NOISE, redrawn, prototype[cluster])
            hidden = hider.random(rows) < missing
            if numeric:
                columns[f"a{index}"] = pa.array(rng.normal(codes, 0.5).round(3), mask=hidden)
            else:
                columns[f"a{index}"] = labels(codes, len(skew), "v", hidden)
        noisy = rng.random(rows) < CLASS_NOISE
        decision = np.where(noisy, rng.integers(0, CLASSES, rows), cluster % CLASSES)
        return pa.table({**columns, "class": labels(decision, CLASSES, "c")})

    return draw


def repeating(pool: pa.Table, seed: int) -> Callable[[int], pa.Table]:
    rng = np.random.default_rng([seed, 2])
    return lambda rows: pool.take((rng.random(rows) ** 3 * len(pool)).astype(np.int64))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out")
    parser.add_argument("--rows", type=float, required=True)
    parser.add_argument("--attributes", type=int, default=20)
    parser.add_argument("--missing", type=float, default=0.1, help="share of cells hidden")
    parser.add_argument("--distinct", type=float, help="draw all rows from a pool of this size")
    parser.add_argument("--numeric", action="store_true", help="noisy numbers, to 3 decimals")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    draw = row_source(args.attributes, args.missing, args.seed, args.numeric)
    if args.distinct:
        draw = repeating(draw(int(args.distinct)), args.seed)
    rows = int(args.rows)
    with pq.ParquetWriter(args.out, draw(1).schema, compression="zstd") as writer:
        for start in range(0, rows, BATCH):
            writer.write_table(draw(min(BATCH, rows - start)), row_group_size=125_000)


if __name__ == "__main__":
    main()
