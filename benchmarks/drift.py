"""How often --max-drift 0.2 trips on ordinary batches of real tables, and on changed ones.

python benchmarks/drift.py ../shared/data [--tables adult,letter] [--fitted-rows 2000]

Each model is fitted to random rows of a table, and every batch is drawn from the other rows.
Columns are judged one by one, so one batch serves to try a change on all of them.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import public_tables

import rough_sql
from rough_sql.table import LoadSettings, Table
from rough_sql.table.drift.comparison import measure_drift
from rough_sql.table.drift.result import Drift
from rough_sql.tasks.rules.coding import CodedModel

LIMIT = 0.2
TABLES = "adult,letter,fars,diabetes-130"
SIZES = (40, 60, 100, 300, 1_000, 10_000)
MOSTLY = 0.75
"""A change is expected to trip if it can touch this share of a column: no zeros or holes."""


def read(data: Path, name: str) -> pd.DataFrame:
    path = public_tables.paths(data).get(name) or data / "real" / f"{name}.csv.gz"
    table, decisions = public_tables.read(path, most_rows=50_000)
    return table.assign(decision=decisions)


def measures(fitted: pd.DataFrame) -> dict[str, Callable[[pd.DataFrame], Drift]]:
    """What each command does for drift, without its fills or predictions."""
    imputer = rough_sql.fit_imputer(fitted, decision="decision")
    rules = rough_sql.rules(fitted, decision="decision").model
    coded = CodedModel(rules)

    def measure(batch: Table, codebook, baseline) -> Drift:
        with batch:
            return measure_drift(batch, codebook, baseline, ())

    return {
        "impute": lambda batch: measure(
            imputer.coded(LoadSettings(batch)), imputer.codebook, imputer.baseline
        ),
        "classify": lambda batch: measure(
            LoadSettings(batch).load(coded.encode), coded.codebook, rules.baseline
        ),
    }


def caught(measure, batches: list[pd.DataFrame], expected: pd.Series) -> str:
    """The changed columns that trip, over all batches: those expected to, and the others."""
    found = [measure(batch).columns for batch in batches]
    drifts = pd.DataFrame({c.name: c.drift for c in columns} for columns in found)
    told = pd.DataFrame({c.name: c.has_moved for c in columns} for columns in found)
    expected = expected[expected.index.intersection(drifts.columns)]
    main, rest = (drifts[expected.index[expected == is_so]].to_numpy() for is_so in (True, False))
    return (
        f"{(main > LIMIT).sum()} of {main.size} (least {main.min(initial=1):.2f}); "
        f"others {(rest > LIMIT).sum()} of {rest.size}, "
        f"and {told[expected.index[~expected]].to_numpy(bool).sum()} reported"
    )


def half_blank(batch: pd.DataFrame) -> pd.DataFrame:
    blank = batch.copy()
    blank.iloc[::2] = np.nan
    return blank


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tables", default=TABLES)
    parser.add_argument("--fitted-rows", type=int, default=2_000)
    parser.add_argument("--batches", type=int, default=100)
    arguments = parser.parse_args()
    print("table | command | trips | reported | largest | times 60 | half blank")
    for name in arguments.tables.split(","):
        table = read(arguments.data, name).sample(frac=1, random_state=0, ignore_index=True)
        fitted, rest = table[: arguments.fitted_rows], table[arguments.fitted_rows :]
        rest = rest.drop(columns="decision")

        def drawn(sizes, first_seed, rest=rest):
            seeded = enumerate(sizes, first_seed)
            return [rest.sample(n, random_state=seed, ignore_index=True) for seed, n in seeded]

        ordinary = drawn(np.geomspace(40, 10_000, arguments.batches).round().astype(int), 0)
        unchanged, numbers = drawn(SIZES, arguments.batches), rest.select_dtypes("number")
        scaled = [batch.assign(**batch[numbers.columns] * 60) for batch in unchanged]
        for command, measure in measures(fitted).items():
            drifts = list(map(measure, ordinary))
            cells = [
                f"{sum(drift.largest > LIMIT for drift in drifts)} of {len(drifts)}",
                sum(bool(drift.moved) for drift in drifts),
                f"{max(drift.largest for drift in drifts):.2f}",
                caught(measure, scaled, (numbers.fillna(0) != 0).mean() >= MOSTLY),
                caught(measure, list(map(half_blank, unchanged)), rest.notna().mean() >= MOSTLY),
            ]
            print(name, command, *cells, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
