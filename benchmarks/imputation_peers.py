#!/usr/bin/env python3
"""Fill a Parquet table with one of the peers. Float columns are numbers; the rest are categories.

Needs pandas, polars, scikit-learn, miceforest and lightgbm==4.6.0, and not rough-sql.
"""

import argparse
import warnings

import numpy as np
import pandas as pd
import polars as pl

TREES, ROUNDS, NEIGHBOURS = 50, 3, 5


def is_category(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def forest(table: pd.DataFrame) -> pd.DataFrame:
    """missForest: start from modes and means, then predict each column in turn from the others."""
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    holes = table.isna()
    work = pd.DataFrame(
        {
            name: column.fillna(column.mode()[0]).cat.codes
            if is_category(column)
            else column.fillna(column.mean())
            for name, column in table.items()
        }
    )
    incomplete = holes.sum().loc[lambda count: count > 0].sort_values(kind="stable").index
    for seed in range(ROUNDS):
        for name in incomplete:
            kind = RandomForestClassifier if is_category(table[name]) else RandomForestRegressor
            others, hole = work.drop(columns=name).to_numpy("float32"), holes[name].to_numpy()
            model = kind(TREES, max_features="sqrt", random_state=seed)
            work.loc[hole, name] = model.fit(others[~hole], work[name][~hole]).predict(others[hole])
    for name, column in table.items():
        if is_category(column):
            work[name] = column.cat.categories[work[name]]
    return work


def miceforest(table: pd.DataFrame) -> pd.DataFrame:
    """Mean matching draws a random donor, which costs accuracy, so it is off."""
    from miceforest import ImputationKernel

    constant = {name: column.mode()[0] for name, column in table.items() if column.nunique() == 1}
    kernel = ImputationKernel(
        table.drop(columns=list(constant)),
        mean_match_candidates=0,
        save_all_iterations_data=False,
        random_state=0,
    )
    kernel.mice(ROUNDS)
    return kernel.complete_data().assign(**constant)


def knn(table: pd.DataFrame) -> pd.DataFrame:
    """KNNImputer over one-hot categories and numbers scaled to the unit interval."""
    from sklearn.impute import KNNImputer

    blocks = {
        name: pd.get_dummies(column, dtype=float).mask(column.isna(), axis=0)
        if is_category(column)
        else ((column - column.min()) / (column.max() - column.min())).to_frame()
        for name, column in table.items()
    }
    filled = KNNImputer(n_neighbors=NEIGHBOURS).fit_transform(np.hstack(list(blocks.values())))
    ends = np.cumsum([block.shape[1] for block in blocks.values()])
    return pd.DataFrame(
        {
            name: column.cat.categories[block.argmax(axis=1)]
            if is_category(column)
            else block[:, 0] * (column.max() - column.min()) + column.min()
            for (name, column), block in zip(table.items(), np.hsplit(filled, ends), strict=False)
        }
    )


PEERS = {"forest": forest, "miceforest": miceforest, "knn": knn}


def fill(peer: str, source: str, out: str) -> None:
    table = pd.DataFrame({column.name: column.to_numpy() for column in pl.read_parquet(source)})
    table = table.astype({name: "category" for name in table if table[name].dtype.kind != "f"})
    with warnings.catch_warnings(action="ignore"):
        filled = PEERS[peer](table)
    pl.DataFrame(filled.to_dict("list")).write_parquet(out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("source")
    parser.add_argument("out")
    fill(**vars(parser.parse_args()))
