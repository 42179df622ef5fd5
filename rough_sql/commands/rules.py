"""The rules, classify and evaluate rules commands."""

from pathlib import Path
from typing import Annotated, Any

import typer

from rough_sql.commands.framework import Outcome, Output, TableOutput
from rough_sql.errors import check_choice

Kind = Annotated[str, typer.Option(help="Which rules to induce: all, certain or possible.")]
MinSupport = Annotated[
    int, typer.Option(min=1, help="Leave out rules that fewer rows than this support.")
]
MaxRules = Annotated[
    int | None, typer.Option(min=1, help="Keep only this many rules: those that explain the most.")
]


def rules(
    table: Any,
    out: Annotated[
        Path | None, typer.Option(help="Write the JSON model, for classify."), Output
    ] = None,
    text: Annotated[Path | None, typer.Option(help="Write every rule as text."), Output] = None,
    sql: Annotated[
        Path | None, typer.Option(help="Write a SQL expression that predicts."), Output
    ] = None,
    sql_dialect: Annotated[
        str, typer.Option(help="duckdb, or standard for any database with typed columns.")
    ] = "duckdb",
    kind: Kind = "all",
    min_support: MinSupport = 1,
    max_rules: MaxRules = None,
) -> Outcome:
    """Induce certain and possible decision rules."""
    from rough_sql.tasks import rules as inducing
    from rough_sql.tasks.rules import export

    check_choice("--sql-dialect", sql_dialect, export.DIALECTS)
    result = inducing.rules(table, kind=kind, min_support=min_support, max_rules=max_rules)
    result.write(out, text=text, sql=sql, sql_dialect=sql_dialect)
    return Outcome(str(result), result.summary)


def classify(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A model from rules --out.")],
    table: Any,
    out: Annotated[Path, typer.Option(help="Write each row's prediction."), TableOutput],
    **options: Any,
) -> Outcome:
    """Predict the decision of new rows, and give the rule behind each."""
    from rough_sql.tasks import classify as classifying

    result = classifying.classify(model, table, **options)
    result.write(out)
    return Outcome(str(result), result.summary())


def evaluate_rules(
    table: Any,
    folds: Annotated[int, typer.Option(help="How many parts to split the rows into.")] = 5,
    hide: Annotated[float, typer.Option(help="A share of the cells to hide first.")] = 0.0,
    seed: Annotated[int, typer.Option(help="Seeds the folds and the hiding.")] = 0,
    kind: Kind = "all",
    min_support: MinSupport = 1,
    max_rules: MaxRules = None,
    min_accuracy: Annotated[
        float | None, typer.Option(min=0, max=1, help="Exit with 3 if the accuracy is lower.")
    ] = None,
) -> Outcome:
    """Cross-validate the rules."""
    from rough_sql.tasks.evaluate import rules as validation

    result = validation.evaluate_rules(
        table,
        folds=folds,
        hide=hide,
        seed=seed,
        kind=kind,
        min_support=min_support,
        max_rules=max_rules,
    )
    failed = []
    if min_accuracy is not None and result.accuracy < min_accuracy:
        failed.append(
            f"The accuracy {result.accuracy:.6g} is below --min-accuracy {min_accuracy:g}."
        )
    return Outcome(str(result), result.summary(), failed)
