"""The command line: a thin skin on the library.

Command modules import the library inside their functions, so that --help starts quickly.
"""

from typing import Annotated

import typer

from rough_sql import __version__
from rough_sql.commands.analyze import analyze, pairs
from rough_sql.commands.compare import evaluate_relations
from rough_sql.commands.explain import explain, report
from rough_sql.commands.framework import App, command, table_command
from rough_sql.commands.impute import evaluate_imputers, impute
from rough_sql.commands.query import query
from rough_sql.commands.reduct import reduct
from rough_sql.commands.rules import classify, evaluate_rules, rules
from rough_sql.commands.run import run
from rough_sql.options import BATCH_OPTIONS

app = typer.Typer(
    name="rough-sql",
    cls=App,
    help="Rough sets for tables with missing values.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
evaluate = typer.Typer(help="Score methods on your own table.", no_args_is_help=True)

app.command("analyze")(table_command(analyze))
app.command("pairs")(table_command(pairs))
app.command("impute")(table_command(impute, unread_with="model"))
app.command("reduct")(table_command(reduct))
app.command("rules")(table_command(rules))
app.command("classify")(table_command(classify, reads_itself=BATCH_OPTIONS))
app.command("explain")(table_command(explain, reads_results=True))
app.command("report")(table_command(report))
app.command("query")(command(query))
app.command("run")(command(run))
evaluate.command("relations")(table_command(evaluate_relations))
evaluate.command("imputers")(table_command(evaluate_imputers))
evaluate.command("rules")(table_command(evaluate_rules))
app.add_typer(evaluate, name="evaluate")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"rough-sql {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    pass


def main() -> None:
    app(prog_name="rough-sql")
