"""Fitting an ensemble to a table."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from rough_sql.table import Column, Table
from rough_sql.table.discretize import unsupervised_cuts
from rough_sql.table.recut import recut
from rough_sql.tasks.impute.ensemble.counting import code_names, count_evidence
from rough_sql.tasks.impute.ensemble.predictor import Feature, Predictor
from rough_sql.tasks.impute.ensemble.search import choose_predictor
from rough_sql.tasks.impute.ensemble.weights import Integers

SLICES = 15
"""A continuous column is cut again at this many quantiles, for a finer fill than its intervals."""
STEPS = 9
"""Each slice is represented by this many observed numbers, at evenly spaced quantiles."""
_COARSE_SIZES = (4, 16)
"""An ordered column also predicts with its codes merged into at most this many."""
# The sample shrinks as the columns grow in number, since each gets a search of its own.
_SAMPLE_CELLS, _LEAST_SAMPLE, _MOST_SAMPLE = 160_000, 2_000, 20_000
_SAMPLE_SALT = 50_021
"""Added to the seed, so that the sample does not follow the cells that `Table.hide` draws."""
_MOST_FEATURE_COLUMNS = 400
_PREDICTORS_PER_PASS = 32

TABLES = {
    "priors": {"target": "int", "code": "int", "prior": "bigint", "place": "bigint"},
    "evidence": {"target": "int", "probe": "bigint", "code": "int", "evidence": "int"},
    "numbers": {
        **{"target": "int", "code": "int", "step": "int"},
        **{"number": "double", "label": "string", "interval_code": "int"},
    },
}


@dataclass(frozen=True)
class Ensemble:
    predictors: Sequence[Predictor]
    sizes: Sequence[int]
    """The number of values in each column, by position."""
    tables: dict[str, str]
    """The engine's name for each of TABLES."""


def sliced(table: Table) -> Table:
    """The table with the intervals of its continuous columns cut further, into slices."""
    engine = table.engine
    columns = [column for column in table.attributes if column.cuts is not None]
    if not columns:
        return table
    quantiles = unsupervised_cuts(engine, table.distinct_values, columns, "quantile", SLICES)
    cuts = {c.index: tuple(sorted({*(c.cuts or ()), *quantiles[c.index]})) for c in columns}
    return recut(table, cuts)


def fit(table: Table, intervals: Sequence[Column], seed: int) -> Ensemble:
    """Fit to a sliced table. `intervals` are the columns to predict, as they were first cut."""
    engine = table.engine
    by_index = {column.index: column for column in table.attributes}
    targets = [by_index[column.index] for column in intervals]
    sizes = [column.size for column in _columns(table)]
    codes = positional_codes(table, sizes, range(len(sizes)))
    # The matrices are small: more threads would only spin, and might round differently.
    with engine.progress.stage("planning"), threadpool_limits(1):
        predictors = []
        for predictor in _predictors(table, codes, targets, seed):
            predictors.append(predictor)
            engine.progress.advance(len(predictors) / len(targets))

    tables = {name: engine.empty(columns) for name, columns in TABLES.items()}
    with engine.progress.stage("counting"):
        for start in range(0, len(predictors), _PREDICTORS_PER_PASS):
            some = predictors[start : start + _PREDICTORS_PER_PASS]
            count_evidence(table, some, tables["priors"], tables["evidence"])
            engine.progress.advance((start + len(some)) / len(predictors))
        for predictor, column in zip(predictors, intervals, strict=True):
            if column.cuts is not None:
                engine.append(
                    tables["numbers"],
                    "tasks/impute/ensemble/numbers",
                    distinct_values=table.distinct_values,
                    column=column,
                    slices=by_index[column.index].cuts,
                    position=predictor.target.column,
                    steps=STEPS,
                )
    return Ensemble(predictors, sizes, tables)


def positional_codes(table: Table, sizes: Sequence[int], positions: Iterable[int]) -> str:
    """Some columns' codes, by position: the attributes in order, then the decision."""
    names = code_names(table)
    columns = [(position, names[position], sizes[position]) for position in sorted(positions)]
    return table.engine.view(
        "tasks/impute/ensemble/codes", coded=table.coded_with_kinds, columns=columns
    )


def _columns(table: Table) -> list[Column]:
    return [*table.attributes, *([table.decision] if table.decision else [])]


def _predictors(
    table: Table, codes: str, targets: Sequence[Column], seed: int
) -> Iterator[Predictor]:
    columns = _columns(table)
    wanted = min(max(_SAMPLE_CELLS // len(columns), _LEAST_SAMPLE), _MOST_SAMPLE)

    def draw(among: int, known: int | None) -> Integers:
        rows = table.engine.fetch(
            "tasks/impute/ensemble/sample",
            codes=codes,
            width=len(columns),
            rows=wanted,
            among=among,
            known=known,
            seed=seed + _SAMPLE_SALT,
        )
        return np.array(rows, dtype=np.int64).reshape(-1, len(columns)).T

    common = draw(table.rows, None)
    for target in targets:
        position, known = columns.index(target), table.rows - target.missing
        # The common sample would hold too few rows that know a mostly empty column.
        is_scarce = table.rows > wanted and 2 * np.count_nonzero(common[position]) < wanted
        sample = draw(known, position) if is_scarce else common
        sample = np.ascontiguousarray(sample[:, sample[position] > 0])
        # If there are too many columns, the decision and the target's neighbours are kept.
        others = sorted(
            (p for p, column in enumerate(columns) if p != position and column.size > 1),
            key=lambda p: 0 if p == len(table.attributes) else abs(p - position),
        )
        features = {
            feature: -(-sample[p] >> feature.shift)
            for p in others[:_MOST_FEATURE_COLUMNS]
            for feature in _features(p, columns[p])
        }
        yield choose_predictor(Feature(position, 0, target.size), sample[position], features, seed)


def _features(position: int, column: Column) -> list[Feature]:
    """The column itself and, if its values have an order, coarser views of it."""
    shifts = {0}
    if column.is_ordered and column.size > 5:
        shifts |= {((column.size - 1) // most).bit_length() for most in _COARSE_SIZES}
    return [Feature(position, shift, -(-column.size >> shift)) for shift in sorted(shifts)]
