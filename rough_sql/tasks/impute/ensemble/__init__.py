"""The default imputer: for each column, a blend of chains, mixtures, neighbours and a linear model.

A granule is the set of rows that agree on some features. A chain is a list of features, and each
of its links adds one, which splits the granules of the link before it, its parent. The chains give
score(v) = w0 ln p(v) + Σ over links of w · ln(p_link(v) / p_parent(v)), where p_link is the
smoothed share of v among the rows that agree with this one on the link's features.

The models are fitted to a sample, in NumPy, and the table's rows are streamed past them.
docs/ensemble.md gives the steps, and the module for each.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from rough_sql.table import Column, Table
from rough_sql.tasks.impute.ensemble.arrays import Rows
from rough_sql.tasks.impute.ensemble.candidates import Candidates, best_candidates, chosen
from rough_sql.tasks.impute.ensemble.drawing import Draw, Keys, draws
from rough_sql.tasks.impute.ensemble.fitting import Sample, fit
from rough_sql.tasks.impute.ensemble.model import Ensemble
from rough_sql.tasks.impute.ensemble.sampling import take_sample
from rough_sql.tasks.impute.ensemble.storing import Filling
from rough_sql.tasks.impute.ensemble.stream import Stream
from rough_sql.tasks.impute.ensemble.version1 import ChainModel
from rough_sql.tasks.impute.method import SECOND, Fills, FillSettings, HeldOut
from rough_sql.tasks.numeric import Flags, one_blas_thread


def ensemble_fills(table: Table, wanted: Collection[int], settings: FillSettings) -> Fills:
    # Valid inference needs the decision: draws without it would weaken its ties to the rest.
    decision = table.decision if settings.draws else None
    columns = by_position(
        table.attributes, table.require_decision() if settings.use_decision else decision
    )
    targets = [p for p, column in enumerate(columns) if column.index in wanted and column.missing]
    stream = Stream(table, columns)
    with one_blas_thread():
        sample, ensemble = _fitted(stream, columns, targets, settings.seed, bool(settings.draws))
        if settings.draws is None:
            del sample
            return _best_fills(stream, ensemble, wanted, settings.audit)
        filling = Filling(stream, ensemble, list(ensemble.blends))
        progress, each_draw = table.engine.progress, draws(ensemble, sample, settings.draws)
        with progress.stage("drawing"):
            stored = [
                filling.store(partial(_drawn, ensemble, next(each_draw)), stream.keys)
                for _ in progress.each(range(settings.draws))
            ]
        # The held-out scores are those of the best fills, and say nothing of draws.
        return replace(_described(stored, filling), held_out={})


def by_position(attributes: Sequence[Column], decision: Column | None) -> list[Column]:
    """In the order of their names, so that the order of a table's columns changes nothing."""
    return sorted(attributes, key=lambda column: column.name) + ([decision] if decision else [])


def fit_ensemble(table: Table, seed: int) -> Ensemble:
    """For every attribute, from the others and from the decision if the table has one."""
    columns = by_position(table.attributes, table.decision)
    stream = Stream(table, columns)
    with one_blas_thread():
        return _fitted(stream, columns, range(len(table.attributes)), seed, for_draws=False)[1]


def saved_fills(
    batch: Table,
    columns: Sequence[Column | None],
    model: Ensemble | ChainModel,
    wanted: Collection[int],
    audit: bool,
) -> Fills:
    return _best_fills(Stream(batch, columns), model, wanted, audit)


def _fitted(
    stream: Stream, columns: Sequence[Column], targets: Sequence[int], seed: int, for_draws: bool
) -> tuple[Sample, Ensemble]:
    progress = stream.table.engine.progress
    with progress.stage("fitting"), stream.engine.scratch() as kept:
        sample = take_sample(stream, columns, seed, for_draws)
        kept += [stream.keys] if for_draws else []
        # A cut column has no scale if all its numbers are infinite. Nothing can fill it.
        targets = [p for p in targets if columns[p].cuts is None or p in sample.scales]
        return sample, fit(sample, targets, progress.advance)


def _best_fills(
    stream: Stream, model: Ensemble | ChainModel, wanted: Collection[int], audit: bool
) -> Fills:
    if isinstance(model, Ensemble):
        ensemble, candidates = model, partial(best_candidates, model)
    else:
        chains = {position: column.chains for position, column in model.columns.items()}
        ensemble, candidates = Ensemble({}, chains, {}, []), partial(model.candidates)
    incomplete = {p for p, c in enumerate(stream.columns) if c and c.index in wanted and c.missing}
    filling = Filling(stream, ensemble, sorted(incomplete & ensemble.chains.keys()))
    with stream.table.engine.progress.stage("filling"):
        stored = filling.store(lambda rows, holes, _: candidates(rows, holes, audit))
    return _described([stored], filling)


def _drawn(
    ensemble: Ensemble, draw: Draw, rows: Rows, holes: Flags, keys: Keys
) -> Iterator[Candidates]:
    filled = draw.fill(rows, holes, keys)
    for column in np.flatnonzero(holes.any(axis=0)).tolist():
        yield chosen(ensemble, filled, column, np.flatnonzero(holes[:, column]))


def _described(candidates: Sequence[str], filling: Filling) -> Fills:
    ensemble, held_out, decimals, formulas = filling.ensemble, {}, {}, []
    for position in ensemble.blends.keys() & filling.targets:
        column, blend = filling.stream.columns[position], ensemble.blends[position]
        assert column
        if blend.held_out:
            held_out[column.index] = _for_users(blend.held_out, column)
        if (scale := ensemble.scales.get(position)) and scale.decimals is not None:
            decimals[column.index] = scale.decimals
            formulas += [column.index] * blend.is_formula
    return Fills(candidates, held_out, decimals, formulas)


def _for_users(score: HeldOut, column: Column) -> HeldOut:
    if score.measure != "accuracy" and column.kind == "time":
        return replace(score, model=score.model / SECOND, typical=score.typical / SECOND)
    return score
