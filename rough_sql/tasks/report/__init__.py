"""One self-contained web page about a table."""

from typing import Unpack

from rough_sql.core.relations import relation_named
from rough_sql.core.threshold import given_threshold
from rough_sql.engine import refuse_spark
from rough_sql.io.read import SourceLike
from rough_sql.options import LoadOptions
from rough_sql.table import Table, load
from rough_sql.tasks.analyze import analyze
from rough_sql.tasks.report.compute import compute_report
from rough_sql.tasks.report.result import Report, check_page_name

__all__ = ["Report", "check_page_name", "report"]

# Significance takes an analysis or more for each attribute, and each one's cost grows with them.
_MOST_ATTRIBUTES_UNASKED = 16
_MOST_WORK_UNASKED = 2_000_000


def report(
    source: SourceLike | Table,
    *,
    relation: str = "mdvt",
    threshold: float | str = "auto",
    reduct: bool | None = None,
    **options: Unpack[LoadOptions],
) -> Report:
    """Analyze a table, and gather what a reader would want to know of it.

    `reduct` says whether to find a reduct and each attribute's significance, which takes many
    times as long as the rest. By default, only a small table gets them.
    """
    given_threshold(threshold, relation_named(relation))
    refuse_spark("report", source, options)
    table = load(source, **options)
    analysis = analyze(table, relation=relation, threshold=threshold)
    if reduct is None:
        width, profiles = len(table.attributes), analysis.tables.classes.profiles.count
        reduct = width <= _MOST_ATTRIBUTES_UNASKED and profiles * width**2 <= _MOST_WORK_UNASKED
    if not reduct:
        return compute_report(analysis, None)
    from rough_sql.tasks import reduct as reduction

    found = reduction.reduct(table, relation=relation, threshold=threshold, significance=True)
    return compute_report(analysis, found)
