"""Gathering what a report adds to an analysis."""

from typing import TYPE_CHECKING

from rough_sql.core.concepts import find_concepts
from rough_sql.tasks.analyze import Analysis
from rough_sql.tasks.analyze.tables import AnalysisTables
from rough_sql.tasks.explain.context import Context, table_context
from rough_sql.tasks.explain.neighbourhood import ComparedRow, Neighbourhood
from rough_sql.tasks.impute.together import missing_together
from rough_sql.tasks.report.forecast import forecast
from rough_sql.tasks.report.result import Report
from rough_sql.tasks.rules.model import MOST_CONCEPTS

if TYPE_CHECKING:
    from rough_sql.tasks.reduct import Reduct

_CURVE_RANGES = 150
_SHOWN_CONFLICTS, _TRIED_CONFLICTS = 4, 16


def compute_report(analysis: Analysis, reduct: "Reduct | None") -> Report:
    tables = analysis.tables
    table, classes = tables.table, tables.classes
    context = table_context(
        table, find_concepts(table), classes.counts, classes.relation, classes.threshold
    )
    predicted = forecast(table) if table.require_decision().size <= MOST_CONCEPTS else None
    with table.engine.progress.stage("reporting"):
        return Report(
            analysis,
            reduct,
            context,
            forecast=predicted,
            information=_information(tables, context),
            curve=_curve(tables, context),
            conflicts=_worst_conflicts(tables, context),
            missing_together=missing_together(table),
        )


def _information(tables: AnalysisTables, context: Context) -> dict[str, float]:
    profiles, attributes = tables.classes.profiles, context.attributes
    shares: dict[int, float] = dict(
        profiles.engine.fetch(
            "tasks/report/information",
            profiles=profiles.rowset,
            fields=profiles.fields,
            labelled=tables.labelled,
        )
    )
    return {attribute.name: shares.get(attribute.index, 0.0) for attribute in attributes}


def _curve(tables: AnalysisTables, context: Context) -> list[tuple[float, float, float]]:
    if not context.relation.graded:
        return []
    [curve] = tables.quality_curve.rowsets
    return context.engine.fetch(
        "tasks/report/curve", curve=curve, points=_CURVE_RANGES, labelled=tables.labelled
    )


def _worst_conflicts(
    tables: AnalysisTables, context: Context
) -> list[tuple[ComparedRow, ComparedRow]]:
    """No row is shown twice, so spare conflicts are fetched."""
    engine, classes = context.engine, tables.classes
    pairs: list[tuple[ComparedRow, ComparedRow]] = []
    shown: set[int] = set()
    for (row,) in engine.fetch(
        "tasks/report/conflicts",
        tally=classes.tally,
        class_ids=classes.class_ids,
        conflicts=tables.approximated.conflicts,
        key=classes.profiles.key,
        most=_TRIED_CONFLICTS,
    ):
        if row not in shown and len(pairs) < _SHOWN_CONFLICTS:
            with engine.scratch():
                own, rival = Neighbourhood(context, row).closest(1)
            if rival.row not in shown:
                pairs.append((own, rival))
                shown |= {row, rival.row}
    return pairs
