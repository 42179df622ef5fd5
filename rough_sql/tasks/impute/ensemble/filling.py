"""Scoring a table's missing cells with a fitted ensemble."""

from rough_sql.table import Table
from rough_sql.tasks.impute.ensemble.counting import SCALE
from rough_sql.tasks.impute.ensemble.fitting import STEPS, Ensemble, positional_codes
from rough_sql.tasks.impute.ensemble.plan import MOST_LINKS, MOST_VALUES, Plan
from rough_sql.tasks.impute.method import CANDIDATE_COLUMNS, row_ranges

_BYTES_PER_CANDIDATE = 150


def fill(table: Table, ensemble: Ensemble, audit: bool) -> str:
    """The candidates. The table's attributes must be coded, and ordered, as the ensemble's were."""
    engine = table.engine
    candidates = engine.empty(CANDIDATE_COLUMNS)
    with engine.progress.stage("filling"):
        for done, plan in enumerate(ensemble.plans, start=1):
            if table.attributes[plan.target.column].missing:
                _fill_column(table, ensemble, plan, audit, candidates)
            engine.progress.advance(done / len(ensemble.plans))
    return candidates


def _fill_column(
    table: Table, ensemble: Ensemble, plan: Plan, audit: bool, candidates: str
) -> None:
    engine, column = table.engine, table.attributes[plan.target.column]
    used = {feature.column for link in plan.links for feature in (*link.chain, plan.target)}
    codes = positional_codes(table, ensemble.sizes, used)
    values = min(plan.target.size, MOST_VALUES * len(plan.links))
    sizes = {"span": 2**plan.target.bits, "scale": SCALE, "most_links": MOST_LINKS}
    for rows in row_ranges(table, values * _BYTES_PER_CANDIDATE * column.missing / table.rows):
        scores = engine.create(
            "tasks/impute/ensemble/scores",
            codes=codes,
            plan=plan,
            **ensemble.tables,
            **sizes,
            **rows,
        )
        engine.append(
            candidates,
            "tasks/impute/ensemble/most_probable"
            if column.cuts is None
            else "tasks/impute/ensemble/median",
            degrees=engine.view(
                "tasks/impute/ensemble/degrees", scores=scores, is_broad=plan.is_broad, **sizes
            ),
            numbers=ensemble.tables["numbers"],
            attribute=column.index,
            target=plan.target.column,
            steps=STEPS,
            audit=audit,
            **sizes,
        )
        engine.drop(scores)
