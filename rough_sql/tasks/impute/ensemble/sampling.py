"""Taking the rows that the ensemble learns from, by their content and not by their place."""

from collections.abc import Sequence

import numpy as np

from rough_sql.table import Column
from rough_sql.tasks.impute.ensemble.arrays import Rows
from rough_sql.tasks.impute.ensemble.fitting import Sample
from rough_sql.tasks.impute.ensemble.model import standardised
from rough_sql.tasks.impute.ensemble.scale import Scale
from rough_sql.tasks.impute.ensemble.stream import Stream, has_own_numbers
from rough_sql.tasks.numeric import Floats, Integers

SAMPLE_CELLS, _FEWEST_ROWS = 2**21, 2_000
_SCARCE_ROWS = 200
"""If the sample has fewer rows that know a column, it gets about as many more."""


def take_sample(stream: Stream, columns: Sequence[Column], seed: int, for_draws: bool) -> Sample:
    table, seed = stream.table, seed % 2**63
    step = -(-table.rows // max(SAMPLE_CELLS // len(columns), _FEWEST_ROWS))
    row_ids, cells = _taken(stream, stream.every_nth(step, seed) if step > 1 else None, seed)
    scarce = np.flatnonzero(np.count_nonzero(cells.codes, axis=0) < _SCARCE_ROWS).tolist()
    for position in scarce if step > 1 else ():
        # These rows go last, so that only the chains count them.
        own_step = max((table.rows - columns[position].missing) // _SCARCE_ROWS, 1)
        more_ids, more = _taken(stream, stream.every_nth(own_step, seed, position), seed)
        is_new = ~np.isin(more_ids, row_ids)
        row_ids, cells = np.append(row_ids, more_ids[is_new]), _joined([cells, more[is_new]])

    scales, listed = {}, _listed_numbers(stream, columns)
    for position, column in enumerate(columns):
        codes = cells.codes[:, position]
        if for_draws and column.size == 2 and column.cuts is None:
            # As a number it is drawn from donors, which keeps a slope steeper than a blend does.
            cells.numbers[:, position] = np.where(codes > 0, codes, np.nan)
        elif column.index in listed:
            cells.numbers[:, position] = listed[column.index][codes]
        if scale := _scale(column, codes, cells.numbers[:, position]):
            scales[position] = scale
    sizes = [len(scales[p].starts) if p in scales else c.size for p, c in enumerate(columns)]
    tally = stream.tally if step > 1 else None
    return Sample(standardised(cells, scales), sizes, scales, seed, tally)


def _taken(stream: Stream, among: str | None, seed: int) -> tuple[Integers, Rows]:
    batches = [batch for part in stream.gathered(among) for batch in stream.batches(part)]
    row_ids = np.concatenate([batch.row_ids for batch in batches])
    cells = _joined([batch.cells for batch in batches])
    del batches
    numeric = [p for p, column in enumerate(stream.columns) if has_own_numbers(column)]
    order = np.lexsort([row_ids, *cells.codes.T, *cells.numbers.T[numeric]])
    order = np.random.default_rng(seed).permutation(order)
    return row_ids[order], cells[order]


def _joined(parts: Sequence[Rows]) -> Rows:
    return Rows(np.vstack([p.codes for p in parts]), np.vstack([p.numbers for p in parts]))


def _listed_numbers(stream: Stream, columns: Sequence[Column]) -> dict[int, Floats]:
    """By index, each code's number in the ordered columns of few values. Two have no order."""
    listed: dict[int, Floats] = {
        column.index: np.full(column.size + 1, np.nan)
        for column in columns
        if column.is_ordered and column.size > 2 and not has_own_numbers(column)
    }
    if listed:
        for index, code, number in stream.table.engine.fetch(
            "tasks/impute/ensemble/listed", values=stream.table.values, attributes=list(listed)
        ):
            listed[index][code] = number
    return listed


def _scale(column: Column, codes: Integers, numbers: Floats) -> Scale | None:
    """None for a column that is better taken as categories."""
    is_finite = np.isfinite(numbers)
    if not is_finite.any():
        return None
    # Infinities, and numbers that differ beyond a double's digits, are told apart only by code.
    distinct = len(np.unique(numbers[is_finite]))
    if column.cuts is None and distinct < len(np.unique(codes[codes > 0])):
        return None
    is_cut = column.cuts is not None
    return Scale.of(numbers[is_finite], codes[is_finite], is_cut, is_time=column.kind == "time")
