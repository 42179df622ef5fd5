"""The explain and report commands."""

from pathlib import Path
from typing import Annotated, Any

import typer

from rough_sql.commands.framework import Outcome, Output
from rough_sql.commands.shared_options import Concept, Relation, Threshold


def explain(
    table: Any,
    row: Annotated[int | None, typer.Option(help="The row's number, from 1.")] = None,
    row_id: Annotated[str | None, typer.Option(help="Or its value in the --id column.")] = None,
    relation: Annotated[str | None, typer.Option(help="As for analyze (default mdvt).")] = None,
    threshold: Annotated[str | None, typer.Option(help="As for analyze (default auto).")] = None,
    concept: Concept = None,
    method: Annotated[
        str | None,
        typer.Option(help="Whose fills to show, or none (default: ensemble, on a small table)."),
    ] = None,
    limit: Annotated[int, typer.Option(help="How many rows to set beside it.")] = 4,
    **options: Any,
) -> Outcome:
    """Say why one row is in its region, and what its missing cells may hold.

    SOURCE may be a database from analyze --db, and then nothing is computed again.
    """
    from rough_sql.tasks import explain as explanation

    result = explanation.explain(
        table,
        row=row,
        row_id=row_id,
        relation=relation,
        threshold=threshold,
        concept=concept,
        method=method,
        limit=limit,
        **options,
    )
    return Outcome(str(result), result.summary)


def report(
    table: Any,
    out: Annotated[Path, typer.Option(help="The HTML page to write."), Output],
    relation: Relation = "mdvt",
    threshold: Threshold = "auto",
    reduct: Annotated[
        bool | None,
        typer.Option(
            help="Find a reduct and each attribute's significance (default: on a small table).",
            show_default=False,
        ),
    ] = None,
) -> Outcome:
    """Write the findings as one web page, which works offline."""
    from rough_sql.tasks import report as reporting

    reporting.check_page_name(out)
    result = reporting.report(table, relation=relation, threshold=threshold, reduct=reduct)
    result.write(out)
    return Outcome(f"{result}\nWrote {out}.", result.summary)
