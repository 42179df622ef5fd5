"""Which columns predict the decision on held-out rows, and how well."""

from rough_sql.settings import task
from rough_sql.tasks.numeric import one_blas_thread
from rough_sql.tasks.predictors.committee import Committee, Skill
from rough_sql.tasks.predictors.elimination import Elimination
from rough_sql.tasks.predictors.result import Predictors
from rough_sql.tasks.predictors.settings import PredictorsSettings

__all__ = ["Predictors", "choose_predictors", "predictors"]


@task(PredictorsSettings)
def predictors(settings: PredictorsSettings) -> Predictors:
    """Find a small set of columns that predicts the decision, strongest first. Noise has none.

    >>> table = {"fever": [39.5, 36.5] * 30, "ward": list("abc") * 20, "flu": ["yes", "no"] * 30}
    >>> found = predictors(table, decision="flu")
    >>> found.predictors, found.accuracy, found.majority_accuracy
    (['fever'], 1.0, 0.5)
    """
    table = settings.load()
    with table.engine.scratch():
        return choose_predictors(Committee(table))


def choose_predictors(committee: Committee) -> Predictors:
    table, majority = committee.table, round(float(committee.shares.max()), 6)
    contributions, skill = {}, Skill(accuracy=majority, explained=0.0)
    if committee.members:
        with table.engine.progress.stage("selecting"), one_blas_thread():
            elimination = Elimination(committee)
            if elimination.contributions and (chosen := elimination.skill).explained > 0:
                contributions, skill = elimination.contributions, chosen
    columns = committee.sample.columns
    return Predictors(
        source=table.source.name,
        decision=table.require_decision().name,
        rows=int(committee.sizes.sum()),
        held_out_rows=len(committee.sample.row_ids),
        attributes=[column.name for column in table.attributes],
        contributions={columns[place].name: share for place, share in contributions.items()},
        accuracy=skill.accuracy,
        majority_accuracy=majority,
        explained=skill.explained,
        notices=list(table.notices),
    )
