"""Scoring a table's missing cells with a fitted ensemble."""

from rough_sql.engine.chunks import chunk_of, row_chunks
from rough_sql.table import Table
from rough_sql.tasks.impute.ensemble.counting import SCALE
from rough_sql.tasks.impute.ensemble.fitting import STEPS, Ensemble, positional_codes
from rough_sql.tasks.impute.ensemble.predictor import MOST_LINKS, MOST_VALUES, Predictor
from rough_sql.tasks.impute.method import CANDIDATE_COLUMNS

_BYTES_PER_CANDIDATE = 150


def fill(table: Table, ensemble: Ensemble, audit: bool) -> str:
    """The candidates. The table's attributes must be coded, and ordered, as the ensemble's were."""
    engine = table.engine
    candidates = engine.empty(CANDIDATE_COLUMNS)
    with engine.progress.stage("filling"):
        for done, predictor in enumerate(ensemble.predictors, start=1):
            if table.attributes[predictor.target.column].missing:
                _fill_column(table, ensemble, predictor, audit, candidates)
            engine.progress.advance(done / len(ensemble.predictors))
    return candidates


def _fill_column(
    table: Table, ensemble: Ensemble, predictor: Predictor, audit: bool, candidates: str
) -> None:
    engine, column = table.engine, table.attributes[predictor.target.column]
    used = {
        feature.column for link in predictor.links for feature in (*link.chain, predictor.target)
    }
    codes = positional_codes(table, ensemble.sizes, used)
    values = min(predictor.target.size, MOST_VALUES * len(predictor.links))
    sizes = {"span": 2**predictor.target.bits, "scale": SCALE, "most_links": MOST_LINKS}
    candidates_per_row = values * column.missing / table.rows
    for rows in row_chunks(engine, table.rows, candidates_per_row * _BYTES_PER_CANDIDATE):
        scores = engine.create(
            "tasks/impute/ensemble/scores",
            codes=chunk_of(engine, codes, rows),
            predictor=predictor,
            **ensemble.tables,
            **sizes,
        )
        engine.append(
            candidates,
            "tasks/impute/ensemble/most_probable"
            if column.cuts is None
            else "tasks/impute/ensemble/median",
            degrees=engine.view(
                "tasks/impute/ensemble/degrees", scores=scores, is_broad=predictor.is_broad, **sizes
            ),
            numbers=ensemble.tables["numbers"],
            attribute=column.index,
            target=predictor.target.column,
            steps=STEPS,
            audit=audit,
            **sizes,
        )
        engine.drop(scores)
