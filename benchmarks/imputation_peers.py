#!/usr/bin/env python3
"""The imputers that ours is compared with. Needs scikit-learn and lightgbm."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

TREES, FOREST_ROUNDS = 50, 3
BOOSTING_ROWS, BOOSTING_ROUNDS = 20_000, 40
# LightGBM's own least sizes of leaves and groups are too large for tables of a few hundred rows.
BOOSTING = {"num_leaves": 15, "min_data_in_leaf": 10, "min_data_per_group": 10, "lambda_l2": 1}


def is_category(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def typical(table: pd.DataFrame) -> pd.DataFrame:
    """Each column's mode or median."""
    return table.fillna(
        {name: c.mode()[0] if is_category(c) else c.median() for name, c in table.items()}
    )


def forest(table: pd.DataFrame) -> pd.DataFrame:
    """missForest: start from modes and medians, then predict each column from the others."""
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    holes, work = table.isna().to_numpy(), _encoded(typical(table))
    incomplete = [j for j in np.argsort(holes.sum(axis=0), kind="stable") if holes[:, j].any()]
    for seed in range(FOREST_ROUNDS):
        for j in incomplete:
            kind = (
                RandomForestClassifier if is_category(table.iloc[:, j]) else RandomForestRegressor
            )
            others, hole = np.delete(work, j, axis=1), holes[:, j]
            model = kind(TREES, max_features="sqrt", random_state=seed)
            work[hole, j] = model.fit(others[~hole], work[~hole, j]).predict(others[hole])
    return _decoded(work, table)


def lightgbm(table: pd.DataFrame) -> pd.DataFrame:
    """One model per column, fitted on a sample, which takes the others' holes as they are."""
    import lightgbm as lgb

    given = _encoded(table)
    work, random = given.copy(), np.random.default_rng(0)
    for j, (_, column) in enumerate(table.items()):
        hole = column.isna().to_numpy()
        if not hole.any():
            continue
        rows = random.permutation(np.flatnonzero(~hole))[:BOOSTING_ROWS]
        others = [k for k in range(table.shape[1]) if k != j]
        size = len(column.cat.categories) if is_category(column) else 0
        goal = {"objective": "multiclass", "num_class": size} if size > 2 else {}
        goal = goal or {"objective": "binary" if size else "regression"}
        categories = [i for i, k in enumerate(others) if is_category(table.iloc[:, k])]
        data = lgb.Dataset(given[rows][:, others], given[rows, j], categorical_feature=categories)
        model = lgb.train(BOOSTING | goal | {"verbose": -1}, data, BOOSTING_ROUNDS)
        guess = model.predict(given[hole][:, others])
        work[hole, j] = guess.argmax(axis=1) if size > 2 else guess.round() if size else guess
    return _decoded(work, table)


PEERS = {"typical": typical, "forest": forest, "lightgbm": lightgbm}


def peer_fill(peer: str, holes: pd.DataFrame, cache: Path, case: str) -> pd.DataFrame:
    path = cache / f"{case}.{peer}.parquet"
    categories = [name for name in holes if holes[name].dtype.kind != "f"]
    if not path.exists():
        PEERS[peer](holes.astype(dict.fromkeys(categories, "category"))).to_parquet(path)
    return pd.read_parquet(path).astype(dict.fromkeys(categories, str))


def _encoded(table: pd.DataFrame) -> np.ndarray:
    columns = [c.cat.codes.where(c.notna()) if is_category(c) else c for _, c in table.items()]
    return np.column_stack(columns).astype(float)


def _decoded(work: np.ndarray, like: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            name: pd.Categorical.from_codes(values.astype(int), dtype=column.dtype)
            if is_category(column)
            else values
            for (name, column), values in zip(like.items(), work.T, strict=True)
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Fill a Parquet file's attributes, for timing.")
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("source", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    texts = [field.name for field in pq.read_schema(args.source) if field.type == "string"]
    table = pd.read_parquet(args.source, read_dictionary=texts)
    decision = table.pop("class")
    PEERS[args.peer](table).assign(**{"class": decision}).to_parquet(args.out)


if __name__ == "__main__":
    main()
