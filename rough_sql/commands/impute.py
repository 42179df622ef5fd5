"""The `impute` and `evaluate imputers` commands."""

from pathlib import Path
from typing import Annotated, Any

import typer

from rough_sql.commands.framework import Outcome, Output, TableOutput
from rough_sql.errors import InputError
from rough_sql.io.outputs import staged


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
    weights: Annotated[
        str, typer.Option(help="The degrees of rough candidates: probabilistic or uniform.")
    ] = "probabilistic",
    leave_rough: Annotated[
        bool, typer.Option("--leave-rough", help="Fill only where the donors are unanimous.")
    ] = False,
    max_unfilled: Annotated[
        float | None,
        typer.Option(
            help="Exit 3, after writing, if more cells than this stay missing. "
            "Below 1, it is a share of the missing cells."
        ),
    ] = None,
    model: Annotated[
        Path | None, typer.Option(help="Fill with this saved model, and fit nothing.")
    ] = None,
    save_model: Annotated[
        Path | None, typer.Option(help="Where to save the fitted ensemble, for --model."), Output
    ] = None,
    seed: Annotated[int, typer.Option(help="Seeds the ensemble's sample and search.")] = 0,
    **options: Any,
) -> Outcome:
    """Fill the missing cells, and say how sure each fill is."""
    from rough_sql.tasks import impute as imputation
    from rough_sql.tasks.impute.model import fit_imputer

    if max_unfilled is not None and not max_unfilled >= 0:
        raise InputError(f"--max-unfilled must be 0 or more, not {max_unfilled}.")
    if save_model and (model or method != "ensemble"):
        raise InputError("--save-model fits a new ensemble. Leave out --model and --method.")
    fitted = fit_imputer(table, seed=seed) if save_model else None
    result = imputation.impute(
        table,
        method=method,
        min_confidence=min_confidence,
        weights=weights,
        leave_rough=leave_rough,
        audit=cells is not None,
        seed=seed,
        model=fitted or model,
        **options,
    )
    with staged([save_model], table.source.paths if fitted else ()) as (draft,):
        if fitted and draft:
            fitted.write(draft)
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


def evaluate_imputers(
    table: Any,
    methods: Annotated[
        str | None, typer.Option(help="The methods to score (a,b; default: all).")
    ] = None,
    rates: Annotated[str, typer.Option(help="The shares of known cells to hide.")] = "0.1,0.3",
    repeats: Annotated[int, typer.Option(help="Masks per rate.")] = 3,
    seed: Annotated[int, typer.Option(help="Seeds the masks.")] = 0,
) -> Outcome:
    """Hide known cells, and report how many each method gets back."""
    from rough_sql.tasks.evaluate import imputers as evaluation

    result = evaluation.evaluate_imputers(
        table, methods=methods, rates=rates, repeats=repeats, seed=seed
    )
    return Outcome(str(result), result.summary())
