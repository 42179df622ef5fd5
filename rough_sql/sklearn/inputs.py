"""Turning what scikit-learn passes as X into a source."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, column_or_1d, validate_data

from rough_sql.io.names import unique_names
from rough_sql.io.types.frames import is_pandas
from rough_sql.table import Table, load


class TakesTables:
    """A mixin that tells scikit-learn that text, categories and missing cells are welcome."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        if tags.transformer_tags:
            tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def validated(estimator: Any, X: Any, reset: bool) -> Any:
    if not isinstance(X, pl.DataFrame) and not is_pandas(X):
        has_text = isinstance(X, list) and np.asarray(X).dtype.kind == "U"
        X = check_array(X, dtype=object if has_text else None, ensure_all_finite=False)
    return validate_data(estimator, X, reset=reset, skip_check_array=True)


def labelled_table(estimator: Any, X: Any, y: Any, **options: Any) -> tuple[Any, Table]:
    """The classes in y, and the table that `fit` works on, whose decision is their position."""
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    y = column_or_1d(check_array(y, ensure_2d=False, dtype=None, input_name="y"), warn=True)
    if y.dtype == object and any(label is None for label in y):
        raise ValueError("y has missing labels. Leave those rows out.")
    check_classification_targets(y)
    X = validated(estimator, X, reset=True)
    if len(X) != len(y):
        raise ValueError(f"X has {len(X):,} rows and y has {len(y):,}. They must be equal.")
    classes, codes = np.unique(y, return_inverse=True)
    names = feature_names(estimator)
    (decision,) = unique_names(["y"], names)
    return classes, load(
        _with_column(as_source(X, names), decision, codes),
        decision=decision,
        attributes=names,
        missing=estimator.missing,
        categorical=named(estimator.categorical, names),
        **options,
    )


def feature_names(estimator: Any) -> list[str]:
    positional = (f"x{position}" for position in range(estimator.n_features_in_))
    return list(getattr(estimator, "feature_names_in_", positional))


def named(columns: Sequence[str | int], names: Sequence[str]) -> list[str]:
    """Columns that were given by name or by position."""
    columns = [columns] if isinstance(columns, str) else columns
    return [column if isinstance(column, str) else names[column] for column in columns]


def as_source(X: Any, names: Sequence[str]) -> Any:
    if isinstance(X, pl.DataFrame):
        return X.rename(dict(zip(X.columns, names, strict=True)))
    if is_pandas(X):
        return X.set_axis(names, axis="columns")
    return dict(zip(names, X.T, strict=True))


def _with_column(source: Any, name: str, cells: Any) -> Any:
    """What `as_source` gave, with one more column."""
    if isinstance(source, pl.DataFrame):
        return source.with_columns(pl.Series(name, cells))
    if is_pandas(source):
        return source.assign(**{name: cells})
    return {**source, name: cells}
