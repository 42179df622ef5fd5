"""Finding one row's class, the rows closest to it, and its missing cells' candidates."""

from rough_sql.tasks.explain.context import Context
from rough_sql.tasks.explain.neighbourhood import Neighbourhood
from rough_sql.tasks.explain.result import Explanation

_LISTED_MEMBERS = 20


def compute_explanation(context: Context, row: int, limit: int) -> Explanation:
    """`limit` is the most rows to compare it with."""
    engine = context.engine
    with engine.progress.stage("explaining"), engine.scratch() as kept:
        near = Neighbourhood(context, row)
        kept.append(near.neighbours)
        own, *compared = near.closest(limit)
        decisions = engine.fetch("tasks/explain/tally", neighbours=near.neighbours)
        members = engine.fetch(
            "tasks/explain/members", neighbours=near.neighbours, most=_LISTED_MEMBERS
        )
        is_complete = own.shared == len(context.attributes)
        return Explanation(
            context,
            near.neighbours,
            own,
            compared,
            class_decisions=dict(decisions),
            first_members=[member for member, *_ in members],
            missing_cells=[] if is_complete else near.missing_cells(),
            saved_region=_saved_region(context, row),
            notices=list(context.notices),
        )


def _saved_region(context: Context, row: int) -> str | None:
    if not context.regions:
        return None
    [(_, _, region)] = context.engine.fetch(
        "tasks/explain/saved_decisions", regions=context.regions, row=row
    )
    return str(region)
