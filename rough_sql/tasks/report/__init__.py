"""One self-contained web page about a table."""

from rough_sql.settings import task
from rough_sql.tasks.analyze import analyze
from rough_sql.tasks.report.compute import compute_report
from rough_sql.tasks.report.result import Report, check_page_name
from rough_sql.tasks.report.settings import ReportSettings

__all__ = ["Report", "check_page_name", "report"]

# Significance takes an analysis or more for each attribute, and each one's cost grows with them.
_MOST_ATTRIBUTES_UNASKED = 16
_MOST_WORK_UNASKED = 2_000_000


@task(ReportSettings)
def report(settings: ReportSettings) -> Report:
    """Analyze a table, and gather what a reader would want to know of it.

    `reduct` says whether to find a reduct and each attribute's significance, which takes many
    times as long as the rest. By default, only a small table gets them.
    """
    table, relation, threshold = settings.load(), settings.relation, settings.threshold
    reduct = settings.reduct
    analysis = analyze(table, relation=relation, threshold=threshold)
    if reduct is None:
        width, profiles = len(table.attributes), analysis.tables.classes.profiles.count
        reduct = width <= _MOST_ATTRIBUTES_UNASKED and profiles * width**2 <= _MOST_WORK_UNASKED
    if not reduct:
        return compute_report(analysis, None)
    from rough_sql.tasks import reduct as reduction

    found = reduction.reduct(table, relation=relation, threshold=threshold, significance=True)
    return compute_report(analysis, found)
