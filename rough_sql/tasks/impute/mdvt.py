"""The mdvt method: each missing cell gets the value of highest p(x,b,v)."""

from collections.abc import Collection

from rough_sql.core.counts import Counts
from rough_sql.core.profiles import build_profiles
from rough_sql.engine.chunks import chunk_of, row_chunks
from rough_sql.table import Column, Table
from rough_sql.tasks.impute.method import CANDIDATE_COLUMNS, Fills, FillSettings
from rough_sql.tasks.impute.pools import pools, stored

_BYTES_PER_SCORE = 120


def mdvt_fills(table: Table, wanted: Collection[int], settings: FillSettings) -> Fills:
    engine = table.engine
    candidates = engine.empty(CANDIDATE_COLUMNS)
    incomplete = [c for c in table.attributes if c.missing and c.index in wanted]
    if not incomplete:
        return Fills([candidates])
    with engine.scratch():
        table = stored(table)
        with engine.progress.stage("counting"), engine.scratch() as kept:
            counts = Counts(build_profiles(table))
            kept += [counts.digits, counts.frequencies, counts.cooccurrences]
        with engine.progress.stage("filling"):
            for done, column in enumerate(incomplete, start=1):
                with engine.scratch():
                    _fill_column(table, counts, column, settings.audit, candidates)
                engine.progress.advance(done / len(incomplete))
    return Fills([candidates])


def _fill_column(
    table: Table, counts: Counts, column: Column, audit: bool, candidates: str
) -> None:
    engine, target = table.engine, {"attribute": column.index, "audit": audit}
    choices = engine.create(
        "tasks/impute/mdvt/choices",
        frequencies=counts.frequencies,
        attributes=len(table.attributes),
        **target,
    )
    weights = engine.create(
        "mdvt/fast/fill_weights",
        digits=counts.digits,
        cooccurrences=counts.cooccurrences,
        choices=choices,
        **target,
    )
    medians = None if column.cuts is None else engine.store(pools(table, column))
    scores_per_row = (column.size + 1) * column.missing / table.rows
    for rows in row_chunks(engine, table.rows, scores_per_row * _BYTES_PER_SCORE):
        engine.append(
            candidates,
            "tasks/impute/mdvt/candidates",
            coded=chunk_of(engine, table.coded, rows),
            groups=counts.groups,
            choices=choices,
            weights=weights,
            pools=medians,
            span=column.size + 1,
            **target,
        )
