"""The mdvt method: each missing cell gets the value of highest p(x,b,v).

Without an audit, a column's values are scored in tiers, by the highest score that any row could
give them. A cell is settled once its best score is above the next tier's ceiling, so a column of
many values costs little more than one of few.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

from rough_sql.core.counts import Counts
from rough_sql.core.profiles import build_profiles
from rough_sql.engine.chunks import chunk_of, row_chunks
from rough_sql.table import Column, Table
from rough_sql.tasks.impute.method import CANDIDATE_COLUMNS, Fills, FillSettings
from rough_sql.tasks.impute.pools import column_batches, pools, stored

_BYTES_PER_SCORE = 120
_FIRST_TIER, _GROWTH = 32, 3
"""The values in the first tier, and how many times as many each later one brings the count to."""


def mdvt_fills(table: Table, wanted: Collection[int], settings: FillSettings) -> Fills:
    """An audit has a line for each value of each hole, so it waits until it is read."""
    # Numbers from rows of the same decision would give it away.
    table = replace(table, decision=table.require_decision() if settings.use_decision else None)
    best = _fills(table, wanted, audit=False)
    return replace(
        best, audited=partial(_fills, table, wanted, audit=True) if settings.audit else None
    )


def _fills(table: Table, wanted: Collection[int], *, audit: bool) -> Fills:
    engine = table.engine
    incomplete = [c for c in table.attributes if c.missing and c.index in wanted]
    if not incomplete:
        return Fills([engine.empty(CANDIDATE_COLUMNS)])
    with engine.scratch() as candidates:
        table = stored(table)
        with engine.progress.stage("counting"), engine.scratch() as kept:
            counts = Counts(build_profiles(table, sharded=not table.shards.is_whole))
            kept += [counts.frequencies, counts.agreements.rowset]
            kept += [] if counts.is_wide else [counts.digits]
            medians = None
            for cut in column_batches(table, [c for c in incomplete if c.cuts is not None]):
                medians = engine.append(medians, "engine/copy", rowset=pools(table, cut))
            kept += [medians] if medians else []
        with engine.progress.stage("filling"):
            fill = partial(_candidates, counts, incomplete, medians, audit)
            candidates.append(table.map_shards(fill))
    return Fills(candidates)


def _candidates(
    counts: Counts, incomplete: Sequence[Column], medians: str | None, audit: bool, table: Table
) -> str:
    engine, batches = table.engine, column_batches(table, incomplete)
    candidates = engine.empty(CANDIDATE_COLUMNS)
    for done, columns in enumerate(batches, start=1):
        with engine.scratch():
            for ranked in _ranked(table, counts, columns, audit):
                engine.append(
                    candidates,
                    "tasks/impute/mdvt/candidates",
                    ranked=ranked,
                    pools=medians if any(c.cuts is not None for c in columns) else None,
                    coded=table.coded,
                )
        engine.progress.advance(done / len(batches))
    return candidates


def _ranked(table: Table, counts: Counts, columns: Sequence[Column], audit: bool) -> Iterator[str]:
    """Views of row_id, attribute, code, degree and chosen, each to be read before the next."""
    if not counts.is_wide:
        scores = _Scores(table, counts, columns[0])
        yield from scores.of_every_value() if audit else [scores.of_best_value()]
        return
    influences = table.engine.view(
        "mdvt/eq14_influence_weight",
        cells=counts.cells,
        frequencies=counts.frequencies,
        agreements=counts.agreements.sums(counts.cells),
    )
    yield table.engine.view(
        "tasks/impute/mdvt/ranked_plainly",
        influences=influences,
        attributes=[column.index for column in columns],
        audit=audit,
    )


class _Scores:
    """The scores of one column's values, in its missing cells."""

    def __init__(self, table: Table, counts: Counts, column: Column) -> None:
        self._table, self._engine, self._counts, self._column = table, table.engine, counts, column
        self._shape = {
            "attribute": column.index,
            "span": column.size + 1,
            "cooccurrences": counts.cooccurrences,
        }
        self._shape["choices"] = self._engine.create(
            "tasks/impute/mdvt/choices", frequencies=counts.frequencies, **self._shape
        )

    def of_every_value(self) -> Iterator[str]:
        for view in self._scores(tier=None, among=None):
            with self._engine.scratch():
                scores = self._engine.store(view)
                yield self._view("ranked", scores=scores, best=self._view("best", scores=scores))

    def of_best_value(self) -> str:
        engine, tier, tiers, unsettled = self._engine, range(_FIRST_TIER), None, None
        while True:
            for scores in self._scores(tier, unsettled):
                tiers = engine.append(tiers, "tasks/impute/mdvt/best", scores=scores, **self._shape)
            best = self._view("best_so_far", best=tiers) if unsettled else tiers
            tier = range(tier.stop, tier.stop * _GROWTH)
            if not (unsettled := self._unsettled(best, tier)):
                return self._view("ranked", scores=None, best=best)

    def _unsettled(self, best: str | None, tier: range) -> str | None:
        """A table of the cells that this tier or a later one might win, if there are any."""
        engine = self._engine
        for (ceiling,) in engine.fetch(
            "tasks/impute/mdvt/tier_ceiling", standing=tier.start, **self._shape
        ):
            cells = engine.store(self._view("unsettled", best=best, ceiling=ceiling))
            return cells if engine.count(cells) else None
        return None

    def _scores(self, tier: range | None, among: str | None) -> Iterator[str]:
        """Views of row_id, place and score, a chunk of the rows at a time."""
        engine, table, counts, column = self._engine, self._table, self._counts, self._column
        patterns = partial(self._view, "row_patterns", groups=counts.groups, among=among)
        weights = engine.create(
            "mdvt/fast/fill_weights",
            digits=counts.digits,
            tier=tier,
            among=among and patterns(coded=table.coded),
            **self._shape,
        )
        values = min(len(tier), column.size) if tier else column.size
        share = engine.count(among) / len(table.row_ids) if among else column.missing / table.rows
        for rows in row_chunks(engine, table.row_ids, (values + 1) * share * _BYTES_PER_SCORE):
            row_patterns = patterns(coded=chunk_of(engine, table.coded, rows))
            yield self._view("scores", row_patterns=row_patterns, weights=weights)

    def _view(self, name: str, **parameters: object) -> str:
        return self._engine.view(f"tasks/impute/mdvt/{name}", **parameters, **self._shape)
