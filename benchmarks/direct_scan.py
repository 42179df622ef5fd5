"""Check some rows of an MDVT analysis by comparing each with every row, in NumPy.

It shares no code with the product. The decision is the last column, and is never missing.
"""

from itertools import combinations, permutations
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow.parquet as pq

ROWS = 12


def check_sample(table: Path, regions: Path, log_threshold: float) -> int:
    """Returns the number of rows checked: some at random, and some that have partners."""
    *columns, decisions = (_codes(table, name) for name in pq.read_schema(table).names)
    counts = [np.bincount(column) * 1.0 for column in columns]
    together = _cooccurrences(columns, [len(count) for count in counts])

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
        x, ys = row - 1, np.arange(len(decisions), dtype=np.int32)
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


def _cooccurrences(
    columns: list[np.ndarray], sizes: list[int]
) -> dict[tuple[int, int], np.ndarray]:
    """The rows with each two known values. Columns are counted three against three, for speed."""
    triples = [range(a, min(a + 3, len(columns))) for a in range(0, len(columns), 3)]
    patterns = [
        np.ravel_multi_index([columns[a] for a in triple], [sizes[a] for a in triple]).astype("i2")
        for triple in triples
    ]
    together = {}
    for (one, first), (other, second) in combinations(zip(triples, patterns, strict=True), 2):
        attributes = [*one, *other]
        shape = [sizes[a] for a in attributes]
        keys = first * np.int32(np.prod(shape[len(one) :])) + second
        cells = np.bincount(keys, minlength=np.prod(shape)).reshape(shape) * 1.0
        for (i, a), (j, b) in permutations(enumerate(attributes), 2):
            together[a, b] = np.einsum(cells, range(len(shape)), [i, j])
            together[a, b][0] = together[a, b][:, 0] = 0
    return together


def _codes(table: Path, name: str) -> np.ndarray:
    """Codes from 1, with 0 for a missing cell."""
    cells = pq.read_table(table, columns=[name], read_dictionary=[name])[0].combine_chunks()
    return (cells.indices.fill_null(-1).to_numpy() + 1).astype(np.int16)
