#!/usr/bin/env python3
"""Estimate what two all-pairs baselines need to find the tolerant pairs of a table.

Prints JSON, in seconds. Both are timed on a sample of probe rows against the table's distinct
rows and scaled up. Neither figure includes reading the file, degrees or approximations.
  plain_sql  the self-join that one would write first, on DuckDB, each unordered pair once
  bitsets    one NumPy bitset per attribute value, ANDed for each row, on one thread
The last column is the decision. Needs duckdb, numpy, polars and pyarrow.
"""

import json
import sys
import time

import duckdb
import numpy as np
import polars as pl

PROBES = 1_000


def distinct_codes(path: str) -> pl.DataFrame:
    """Value codes from 1, with 0 for a missing cell."""
    if path.endswith(".parquet"):
        table = pl.read_parquet(path)
    else:
        table = pl.read_csv(path, infer_schema=False, null_values="?")
    codes = table.select(
        pl.col(name).rank("dense").fill_null(0).cast(pl.Int32).alias(f"c{index}")
        for index, name in enumerate(table.columns[:-1])
    )
    return codes.unique().sample(fraction=1, shuffle=True, seed=0)


def plain_sql(codes: pl.DataFrame) -> float:
    rows = min(len(codes), 250_000)
    connection = duckdb.connect()
    connection.execute("set enable_progress_bar = false")
    connection.register("codes", codes.head(rows).select(pl.all().replace(0, None)).to_arrow())
    connection.execute("create table x as from codes")
    connection.execute(f"create table y as from codes limit {PROBES}")
    match = " and ".join(
        f"(x.{c} = y.{c} or x.{c} is null or y.{c} is null)" for c in codes.columns
    )
    start = time.perf_counter()
    connection.sql(f"select count(*) from x, y where {match}").fetchall()
    return (time.perf_counter() - start) * len(codes) ** 2 / 2 / (rows * min(rows, PROBES))


def bitsets(codes: pl.DataFrame) -> float:
    def pack(bits: np.ndarray) -> np.ndarray:
        return np.packbits(np.pad(bits, (0, -len(bits) % 64))).view(np.uint64)

    probes = codes.head(PROBES)
    blocks = []
    for name in codes.columns:
        column = codes[name].to_numpy()
        blocks.append({v: pack((column == v) | (column == 0)) for v in set(probes[name]) - {0}})
    everyone = pack(np.ones(len(codes), dtype=bool))
    start = time.perf_counter()
    for row in probes.rows():
        tolerant = everyone.copy()
        for block, value in zip(blocks, row, strict=True):
            if value:
                tolerant &= block[value]
    return (time.perf_counter() - start) * len(codes) / len(probes)


if __name__ == "__main__":
    table = distinct_codes(sys.argv[1])
    seconds = {"plain_sql": round(plain_sql(table), 2), "bitsets": round(bitsets(table), 2)}
    print(json.dumps({"distinct_rows": len(table), **seconds}))
