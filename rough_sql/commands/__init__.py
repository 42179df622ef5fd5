"""The command line: a thin skin on the library.

Command modules import the library inside their functions, so that --help starts quickly.
"""

import typer

from rough_sql.commands.analyze import analyze, pairs
from rough_sql.commands.framework import command, table_command
from rough_sql.commands.impute import impute
from rough_sql.commands.query import query
from rough_sql.commands.reduct import reduct

app = typer.Typer(
    name="rough-sql",
    help="Rough sets for tables with missing values.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
evaluate = typer.Typer(help="Score methods on your own table.", no_args_is_help=True)

app.command("analyze")(table_command(analyze))
app.command("pairs")(table_command(pairs))
app.command("impute")(table_command(impute))
app.command("reduct")(table_command(reduct))
app.command("query")(command(query))
app.add_typer(evaluate, name="evaluate")


def main() -> None:
    app(prog_name="rough-sql")
