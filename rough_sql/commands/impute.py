"""The `impute` command."""

from pathlib import Path
from typing import Annotated, Any

import typer

from rough_sql.commands.framework import Outcome, TableOutput
from rough_sql.errors import InputError


def impute(
    table: Any,
    out: Annotated[Path, typer.Option(help="Where to write the filled table."), TableOutput],
    method: Annotated[str, typer.Option(help="ensemble, rough or mdvt.")] = "ensemble",
    cells: Annotated[
        Path | None,
        typer.Option(help="Where to write every candidate, with its degree and basis."),
        TableOutput,
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(help="Leave a cell missing if its best degree is below this.")
    ] = 0.0,
    max_unfilled: Annotated[
        float | None,
        typer.Option(
            help="Exit 3, after writing, if more cells than this stay missing. "
            "Below 1, it is a share of the missing cells."
        ),
    ] = None,
    seed: Annotated[int, typer.Option(help="Seeds the ensemble's sample and search.")] = 0,
) -> Outcome:
    """Fill the missing cells, and say how sure each fill is."""
    from rough_sql import imputation

    if max_unfilled is not None and not max_unfilled >= 0:
        raise InputError(f"--max-unfilled must be 0 or more, not {max_unfilled}.")
    result = imputation.impute(
        table, method=method, min_confidence=min_confidence, audit=cells is not None, seed=seed
    )
    result.write(out, cells=cells)
    failures = []
    if max_unfilled is not None:
        amount = result.unfilled if max_unfilled >= 1 else result.unfilled / (result.missing or 1)
        if amount > max_unfilled:
            failures.append(
                f"{result.unfilled:,} of {result.missing:,} missing cells stay unfilled, "
                f"which is more than --max-unfilled {max_unfilled:g}."
            )
    return Outcome(str(result), result.summary(), failures)
