"""The reduct command."""

from typing import Annotated, Any

import typer

from rough_sql.commands.framework import Outcome
from rough_sql.commands.shared_options import Relation, Threshold


def reduct(
    table: Any,
    relation: Relation = "mdvt",
    threshold: Threshold = "auto",
    epsilon: Annotated[
        float, typer.Option(help="The share of the positive rows that the reduct may lose.")
    ] = 0.0,
    significance: Annotated[
        bool, typer.Option("--significance", help="Measure what is lost without each attribute.")
    ] = False,
    all_reducts: Annotated[
        bool, typer.Option("--all-reducts", "--all", help="List every reduct of a small table.")
    ] = False,
) -> Outcome:
    """Find the attributes that are enough to keep every certain row certain."""
    from rough_sql.tasks import reduct as reduction

    result = reduction.reduct(
        table,
        relation=relation,
        threshold=threshold,
        epsilon=epsilon,
        significance=significance,
        all_reducts=all_reducts,
    )
    return Outcome(str(result), result.summary())
