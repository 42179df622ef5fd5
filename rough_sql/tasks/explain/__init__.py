"""Why one row is where it is, and what its missing cells may hold."""

from pathlib import Path

from rough_sql.core.concepts import find_concepts
from rough_sql.core.counts import Counts
from rough_sql.core.join import cut_into_parts
from rough_sql.core.profiles import build_profiles
from rough_sql.core.related_pairs import RelatedPairs
from rough_sql.core.relations import Relation
from rough_sql.core.threshold import Threshold
from rough_sql.core.threshold_search import threshold_alone
from rough_sql.engine import Engine
from rough_sql.errors import InputError
from rough_sql.io.database import may_hold_results
from rough_sql.options import RunOptions
from rough_sql.settings import flag, task
from rough_sql.table import Table
from rough_sql.tasks.explain.compute import compute_explanation
from rough_sql.tasks.explain.context import Context, saved_context, table_context
from rough_sql.tasks.explain.fills import MOST_ATTRIBUTES_UNASKED, MOST_CELLS_UNASKED, find_fills
from rough_sql.tasks.explain.result import Explanation
from rough_sql.tasks.explain.settings import ExplainSettings
from rough_sql.wording import counted, listed

__all__ = ["Explanation", "explain"]


@task(ExplainSettings)
def explain(settings: ExplainSettings) -> Explanation:
    """Explain one row, given by its number from 1 or by its value in the `id` column.

    `source` may be a database from `analyze`, which settles the relation and the threshold.
    Otherwise they are mdvt and auto by default. `method` names the imputer whose fills to show.

    >>> table = {"fever": ["high", "high", "low"], "flu": ["yes", "no", "no"]}
    >>> [(y.row, y.role) for y in explain(table, decision="flu", row=1).compared]
    [(2, 'conflict')]
    """
    row, row_id, limit, method = settings.row, settings.row_id, settings.limit, settings.method
    if may_hold_results(settings.source, settings):
        with saved_context(Path(settings.source), settings.part(RunOptions)) as saved:
            if saved:
                _check_unchanged(saved, settings)
                found = _find_row(saved.engine, saved.source, saved.rows, saved.id, row, row_id)
                return compute_explanation(saved, found, limit)

    relation, threshold = settings.relation_and_threshold()
    table = settings.load()
    id_index = table.id.index if table.id else None
    found = _find_row(table.engine, table.source.rowset, table.rows, id_index, row, row_id)
    with table.engine.scratch() as kept:
        context = _context(table, settings.concept, relation, threshold)
        explained = compute_explanation(context, found, limit)
        kept.append(explained.neighbours)
        if explained.missing_cells and method != "none":
            _add_fills(explained, table, method)
    return explained


def _add_fills(explained: Explanation, table: Table, method: str | None) -> None:
    width = len(table.attributes)
    if method or (table.rows * width <= MOST_CELLS_UNASKED and width <= MOST_ATTRIBUTES_UNASKED):
        explained.fills = find_fills(table, explained.row, method or "ensemble")
    else:
        explained.notices.append(
            "To see what impute fills in, pass --method ensemble. It imputes the whole table."
        )


def _context(
    table: Table, concept: str | None, relation: Relation, threshold: Threshold | None
) -> Context:
    concepts = find_concepts(table, concept)
    profiles = build_profiles(table, sharded=True)
    if relation.graded and not threshold:
        parts = cut_into_parts(profiles)
        counts = Counts(parts.profiles)
        threshold = threshold_alone(RelatedPairs(parts, counts, relation))
    else:
        counts = Counts(profiles)
    return table_context(table, concepts, counts, relation, threshold)


def _find_row(
    engine: Engine, source: str, rows: int, id_index: int | None, row: int | None, name: object
) -> int:
    if row is not None:
        if row not in range(1, rows + 1):
            raise InputError(
                f"There is no row {row!r}: the table has {counted(rows, 'row')}, numbered from 1."
            )
        return int(row)
    if id_index is None:
        raise InputError("--row-id needs an id column. Name it with --id when the table is read.")
    found = engine.fetch(
        "tasks/explain/rows_named", source=source, id=id_index, name=str(name), most=3
    )
    if not found:
        raise InputError(f"No row has the id {str(name)!r}. Spell it as the table does.")
    if found[1:]:
        numbers = listed([number for (number,) in found])
        raise InputError(f"Several rows have that id, such as {numbers}. Choose one with --row.")
    return int(found[0][0])


def _check_unchanged(saved: Context, settings: ExplainSettings) -> None:
    """Options may repeat what a saved analysis used, but not change it."""
    for name, value in settings.given().items():
        if name in ("source", "row", "row_id", "limit", "work_dir", *RunOptions.options()):
            continue
        if str(value).casefold() != str(saved.settings.get(name)).casefold():
            raise InputError(
                f"{saved.name} is a saved analysis, which cannot take {flag(name)} "
                f"{value}. Leave it out, or explain the table itself."
            )
