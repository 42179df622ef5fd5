"""The benchmark tables. Each is made once, in a folder of the caller's choice."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

GENERATED = {
    "million": "--rows 1e6",
    "ten-million": "--rows 1e7 --attributes 30 --missing 0.05",
    "hundred-million": "--rows 1e8 --attributes 30 --missing 0.05",
    "ten-million-numeric": "--rows 1e7 --attributes 30 --missing 0.05 --numeric",
    "medium-numeric": "--rows 2e5 --attributes 30 --missing 0.05 --numeric",
    "holes": "--rows 2e5 --missing 0.3",
    "half-empty": "--rows 1e5 --missing 0.5",
    "dense": "--rows 1e6 --attributes 10 --missing 0.2",
    "repeats": "--rows 1e8 --distinct 2e5",
    "wide": "--rows 2e4 --attributes 300",
    "not-wide": "--rows 2e4 --attributes 30",
    "small": "--rows 1e3",
    "medium": "--rows 2e5",
    "complete": "--rows 1e6 --attributes 12 --missing 0",
    "small-30": "--rows 2e3 --attributes 30",
    "100-columns": "--rows 50 --attributes 99",
    "1000-columns": "--rows 50 --attributes 999",
    "4999-columns": "--rows 50 --attributes 4998",
    "4999-numeric": "--rows 50 --attributes 4998 --numeric",
    "growth-1e5": "--rows 1e5 --attributes 30 --missing 0.05",
    "growth-1e6": "--rows 1e6 --attributes 30 --missing 0.05",
}


def hidden(
    table: pl.DataFrame, shares: float | np.ndarray, rng: np.random.Generator
) -> pl.DataFrame:
    """The table with a share of each row's attribute cells missing."""
    return table.with_columns(
        pl.when(pl.Series(rng.random(len(table)) >= shares)).then(pl.col(name)).alias(name)
        for name in table.columns
        if name != "class"
    )


def _empty_rows(table: pl.DataFrame, rng: np.random.Generator) -> pl.DataFrame:
    return pl.concat([table, hidden(table.head(100), np.linspace(1, 0.85, 100), rng)])


def _many_values(table: pl.DataFrame, rng: np.random.Generator) -> pl.DataFrame:
    codes = pl.format("z{}", pl.Series(rng.integers(0, 50_000, len(table))))
    return table.with_columns(a1=pl.when(pl.col("a1").is_not_null()).then(codes))


def _mostly_missing(table: pl.DataFrame, rng: np.random.Generator) -> pl.DataFrame:
    return table.with_columns(hidden(table.select("a1"), 1 - 0.05 / 0.9, rng))


def _dominant(table: pl.DataFrame, rng: np.random.Generator) -> pl.DataFrame:
    """In each of five columns, nine known cells in ten have one value."""
    return table.with_columns(
        pl.when(pl.col(name).is_not_null() & pl.Series(rng.random(len(table)) < 0.9))
        .then(pl.col(name).min())
        .otherwise(name)
        .alias(name)
        for name in table.drop("class").columns[:5]
    )


def _many_decisions(table: pl.DataFrame, rng: np.random.Generator) -> pl.DataFrame:
    suffix = pl.Series(rng.integers(0, 250, len(table)))
    return table.with_columns(pl.format("{}-{}", "class", suffix).alias("class"))


ALTERED: dict[str, Callable[[pl.DataFrame, np.random.Generator], pl.DataFrame]] = {
    "empty-rows": _empty_rows,
    "many-values": _many_values,
    "mostly-missing": _mostly_missing,
    "many-decisions": _many_decisions,
    "dominant": _dominant,
}
"""Changes to `million`."""

ZIPS = {"zips-20000": (20_000, 20), "zips-200000": (200_000, 20), "few-columns": (200_000, 1)}
"""The first rows and attributes of `medium`, with three more columns."""


def _with_zips(table: pl.DataFrame, rng: np.random.Generator) -> pl.DataFrame:
    """Codes from 40,000, of which the most popular is drawn ten times as often as the least."""
    shares = 1 / np.linspace(1, 10, 40_000)
    home, other, third = rng.choice(len(shares), (3, len(table)), p=shares / shares.sum())
    work = np.where(rng.random(len(table)) < 0.3, home, other)
    zips = pl.DataFrame({"home_zip": home, "work_zip": work, "birth_zip": third}) + 10_000
    return table.hstack(hidden(zips, 0.1, rng))


PUBLIC = {"census-income-kdd": 0.0, "fars": 0.1, "connect-4": 0.1}
"""Public tables, and the share of their cells to hide."""


def workload(name: str, folder: Path, tables: Path | None = None, seed: int = 0) -> Path:
    if name in PUBLIC:
        assert tables
        original = tables / f"{name}.csv.gz"
        if not PUBLIC[name]:
            return original
    path = folder / f"{name}{f'-{seed}' if seed else ''}.parquet"
    if path.exists():
        return path
    folder.mkdir(parents=True, exist_ok=True)
    draft, rng = path.with_suffix(".draft"), np.random.default_rng(seed)
    if name in GENERATED:
        script = Path(__file__).with_name("make_table.py")
        options = [*GENERATED[name].split(), "--seed", str(seed)]
        subprocess.run([sys.executable, script, draft, *options], check=True)
    elif name in ZIPS:
        medium = pl.read_parquet(workload("medium", folder, seed=seed))
        rows, attributes = ZIPS[name]
        _with_zips(medium[:rows, [*medium.columns[:attributes], "class"]], rng).write_parquet(draft)
    elif name in ALTERED:
        million = pl.read_parquet(workload("million", folder, seed=seed))
        ALTERED[name](million, rng).write_parquet(draft)
    else:
        hidden(pl.read_csv(original, infer_schema=False), PUBLIC[name], rng).write_parquet(draft)
    return draft.replace(path)
