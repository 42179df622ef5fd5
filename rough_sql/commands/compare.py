"""The evaluate relations command."""

from pathlib import Path
from typing import Annotated, Any

import typer

from rough_sql.commands.framework import Outcome, Output


def evaluate_relations(
    table: Any,
    relations: Annotated[
        str | None, typer.Option(help="The relations to score (a,b; default: all symmetric ones).")
    ] = None,
    rates: Annotated[str, typer.Option(help="The shares of cells to hide.")] = "0.1,0.3,0.5",
    repeats: Annotated[int, typer.Option(help="Masks per rate.")] = 10,
    seed: Annotated[int, typer.Option(help="Seeds the masks.")] = 0,
    plot: Annotated[
        Path | None, typer.Option(help="Draw the scores (.png, .svg or .pdf)."), Output
    ] = None,
) -> Outcome:
    """Hide cells, and report how well each relation recovers the table's classes."""
    from rough_sql.tasks.evaluate import relations as comparison
    from rough_sql.tasks.evaluate.relations.result import plot_format

    if plot:
        plot_format(plot)
    result = comparison.evaluate_relations(
        table, relations=relations, rates=rates, repeats=repeats, seed=seed
    )
    if plot:
        result.plot(plot)
    return Outcome(str(result), result.summary())
