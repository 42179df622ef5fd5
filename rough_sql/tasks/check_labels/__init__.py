"""Which labels look wrong."""

from rough_sql.settings import task
from rough_sql.tasks.check_labels.compute import judge_labels
from rough_sql.tasks.check_labels.result import LabelCheck
from rough_sql.tasks.check_labels.settings import CheckLabelsSettings
from rough_sql.tasks.predictors.committee import Committee

__all__ = ["LabelCheck", "check_labels", "judge_labels"]


@task(CheckLabelsSettings)
def check_labels(settings: CheckLabelsSettings) -> LabelCheck:
    """Give each row the probability of its own decision, from rules that did not see the row.

    >>> table = {"fever": [39.5, 36.5] * 30, "flu": ["no", "no"] + ["yes", "no"] * 29}
    >>> [(doubt.row, doubt.suggested) for doubt in check_labels(table, decision="flu").doubts]
    [(1, 'yes')]
    """
    table = settings.load()
    return judge_labels(table, Committee(table), settings.limit)
