"""The public tables that rules are compared on, their halves and folds, and a shared score."""

import csv
import gzip
import hashlib
import re
from pathlib import Path

import numpy as np
import pandas as pd

MAX_ROWS = 3000
FOLDS = 5
TWINS = {"census-income-kdd": "adult", "heart.h": "heart.c", "sick": "hypothyroid"}
"""Tables that resemble another too closely to be on the other side of the split."""


def paths(data: Path) -> dict[str, Path]:
    files = [*data.glob("tables/*"), *data.glob("arff/*")]
    return {re.sub(r"\.(csv|arff)(\.gz)?$", "", file.name): file for file in sorted(files)}


def halves(data: Path) -> dict[str, list[str]]:
    """Deal the tables out in alphabetical order. The half with monks-1 is for development."""
    names = sorted(paths(data))
    dealt = [name for name in names if name not in TWINS]
    side = {name: dealt.index(TWINS.get(name, name)) % 2 for name in names}
    return {
        "development": [name for name in names if side[name] == side["monks-1"]],
        "unseen": [name for name in names if side[name] != side["monks-1"]],
    }


def read_arff(path: Path) -> pd.DataFrame:
    text = gzip.decompress(path.read_bytes()).decode("latin-1").replace("\t", " ")
    header, body = re.split(r"(?im)^@data\s*$", text)
    declared = re.findall(r"(?im)^@attribute\s+('[^']*'|\S+)\s*(.*)", header)
    lines = [line for line in map(str.strip, body.splitlines()) if line and line[0] != "%"]
    cells = csv.reader(lines, quotechar="'", skipinitialspace=True)
    table = pd.DataFrame([[cell.strip() for cell in row[: len(declared)]] for row in cells])
    table.columns = [name.strip("'") for name, _ in declared]
    table = table.mask(table == "?")
    numeric = [name.strip("'") for name, kind in declared if not kind.startswith("{")]
    return table.astype(dict.fromkeys(numeric, float))


def read(path: Path, most_rows: int | None = MAX_ROWS) -> tuple[pd.DataFrame, np.ndarray]:
    """The attributes, as floats or categories, and the decisions, numbered from 0."""
    if ".arff" in path.suffixes:
        table = read_arff(path)
    else:
        table = pd.read_csv(path, na_values="?", keep_default_na=False, low_memory=False)
    decision = "class" if "class" in table else table.columns[-1]
    table = table.iloc[np.sort(_shuffled(len(table))[:most_rows])].reset_index(drop=True)
    decisions = np.unique(table.pop(decision).astype(str), return_inverse=True)[1]
    table = table.dropna(axis="columns", how="all")
    kinds = {name: float if table[name].dtype.kind in "if" else "category" for name in table}
    return table.astype(kinds), decisions


def _shuffled(rows: int) -> np.ndarray:
    """Row numbers in an order that no library version can change."""
    return np.argsort([hashlib.sha256(str(row).encode()).hexdigest() for row in range(rows)])


def folds(decisions: np.ndarray) -> np.ndarray:
    """Each row's fold: the shuffled rows of each decision are dealt out in turn."""
    order = _shuffled(len(decisions))
    order = order[np.argsort(decisions[order], kind="stable")]
    return np.argsort(order) % FOLDS


def calibration_error(confidence: np.ndarray, is_right: np.ndarray) -> float:
    """The mean gap between confidence and accuracy, in ten bins of confidence."""
    bins = np.minimum((confidence * 10).astype(int), 9)
    return np.abs(np.bincount(bins, confidence - is_right)).sum() / len(bins)
