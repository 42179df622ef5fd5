"""The analyze and pairs commands."""

from pathlib import Path
from typing import Annotated, Any

import typer

from rough_sql.commands.framework import DatabaseOutput, Outcome, TableOutput
from rough_sql.commands.shared_options import Concept, Relation, Threshold
from rough_sql.errors import InputError

_Plan = Annotated[
    bool, typer.Option("--plan", help="Only estimate the pairs, the time and the disk space.")
]


def analyze(
    table: Any,
    relation: Relation = "mdvt",
    threshold: Threshold = "auto",
    approximation: Annotated[str, typer.Option(help="singleton, subset or concept.")] = "singleton",
    alpha: Annotated[
        str | None,
        typer.Option(help="Least membership for the lower approximation, such as 0.9 or 2/3."),
    ] = None,
    concept: Concept = None,
    out: Annotated[Path | None, typer.Option(help="Write each row's region."), TableOutput] = None,
    memberships: Annotated[
        Path | None, typer.Option(help="Write each row's membership in each concept."), TableOutput
    ] = None,
    curve: Annotated[
        Path | None, typer.Option(help="Write the quality at every threshold."), TableOutput
    ] = None,
    db: Annotated[
        Path | None, typer.Option(help="Save all results in a DuckDB database."), DatabaseOutput
    ] = None,
    db_pairs: Annotated[
        bool, typer.Option("--db-pairs", help="Save the related pairs in --db too.")
    ] = False,
    min_quality: Annotated[
        float | None, typer.Option(min=0, max=1, help="Exit with 3 if the quality is lower.")
    ] = None,
    max_boundary: Annotated[
        float | None,
        typer.Option(
            min=0, help="Exit with 3 if more rows are in the boundary (below 1: a share)."
        ),
    ] = None,
    plan: _Plan = False,
) -> Outcome:
    """Say which rows can be classified with certainty."""
    from rough_sql.tasks import analyze as analysis

    if plan:
        return _forecast(table, relation)
    if db_pairs and not db:
        raise InputError("--db-pairs needs --db. To write pairs to a file, run rough-sql pairs.")
    result = analysis.analyze(
        table,
        relation=relation,
        threshold=threshold,
        approximation=approximation,
        alpha=alpha,
        concept=concept,
        with_pairs=db_pairs,
    )
    result.write(out, memberships=memberships, curve=curve, db=db, db_pairs=db_pairs)

    summary, failed = result.summary(), []
    if min_quality is not None and result.quality < min_quality:
        failed.append(f"The quality {result.quality:.6g} is below --min-quality {min_quality:g}.")
    if max_boundary is not None:
        boundary = summary["boundary"]
        share = boundary / (boundary + summary["positive"])
        if (share if max_boundary < 1 else boundary) > max_boundary:
            failed.append(
                f"{boundary:,} rows ({share:.2%}) are in the boundary, "
                f"which is over --max-boundary {max_boundary:.10g}."
            )
    return Outcome(str(result), summary, failed)


def pairs(
    table: Any,
    out: Annotated[Path | None, typer.Option(help="Write x, y and degree."), TableOutput] = None,
    relation: Relation = "mdvt",
    threshold: Threshold = "auto",
    plan: _Plan = False,
) -> Outcome:
    """Write the related pairs of rows, with their degrees."""
    from rough_sql.tasks import pairs as pairing

    if plan:
        return _forecast(table, relation)
    if not out:
        raise InputError("Name a file for the pairs with --out.")
    result = pairing.pairs(table, relation=relation, threshold=threshold)
    result.write(out)
    return Outcome(str(result), result.summary())


def _forecast(table: Any, relation: str) -> Outcome:
    from rough_sql.tasks import plan as forecast

    result = forecast.plan(table, relation=relation)
    return Outcome(str(result), result.summary())
