"""Check some rows of an MDVT analysis by comparing each with every row, in NumPy.

It shares no code with the product. The decision is the last column, and is never missing.
"""

from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow.parquet as pq

ROWS = 12


def check_sample(table: Path, regions: Path, log_threshold: float) -> int:
    """Returns the number of rows checked: some at random, and some that have partners."""
    *columns, decisions = (_codes(table, name) for name in pq.read_schema(table).names)
    counts = [np.bincount(column) * 1.0 for column in columns]
    together = {}
    for a, b in combinations(range(len(columns)), 2):
        shape = len(counts[a]), len(counts[b])
        cells = np.bincount(columns[a] * np.int32(shape[1]) + columns[b], minlength=np.prod(shape))
        together[a, b] = cells.reshape(shape) * 1.0
        together[a, b][0] = together[a, b][:, 0] = 0
        together[b, a] = together[a, b].T

    def probabilities(rows: np.ndarray, b: int) -> np.ndarray:
        k = np.append(0, counts[b][1:])
        others = (together[a, b][columns[a][rows]] for a in range(len(columns)) if a != b)
        weights = k * (k + sum(others))
        known = np.eye(len(k))[columns[b][rows]]
        return np.where(known[:, :1], weights / weights.sum(axis=1, keepdims=True), known)

    reported = pl.read_parquet(regions, columns=["row", "region", "class_size", "conflict_degree"])
    with_partners = reported.filter(pl.col("class_size") > 1)
    sample = pl.concat([part.sample(ROWS, seed=0) for part in (reported, with_partners)])
    for row, region, class_size, conflict_degree in sample.rows():
        x, ys = row - 1, np.arange(len(decisions))
        for column in columns:
            if column[x]:
                ys = ys[(column[ys] == column[x]) | (column[ys] == 0)]
        degrees = sum((column[ys] > 0) & (column[x] > 0) for column in columns) / len(columns)
        for b in range(len(columns)):
            degrees = degrees * (probabilities(ys, b) @ probabilities(np.array([x]), b)[0])
        members = ys[(degrees >= np.exp(log_threshold) * (1 - 1e-9)) | (ys == x)]
        assert class_size == len(members), row
        assert (region == "positive") == (decisions[members] == decisions[x]).all(), row
        strongest = degrees[decisions[ys] != decisions[x]].max(initial=0)
        assert np.isclose(conflict_degree or 0, strongest, rtol=1e-9, atol=0), row
    return len(sample)


def _codes(table: Path, name: str) -> np.ndarray:
    """Codes from 1, with 0 for a missing cell."""
    cells = pq.read_table(table, columns=[name], read_dictionary=[name])[0].combine_chunks()
    return (cells.indices.fill_null(-1).to_numpy() + 1).astype(np.int16)
