"""The command line: a thin skin on the library.

Command modules import the library inside their functions, so that --help starts quickly.
"""

import typer

app = typer.Typer(
    name="rough-sql",
    help="Rough sets for tables with missing values.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
evaluate = typer.Typer(help="Score methods on your own table.", no_args_is_help=True)
app.add_typer(evaluate, name="evaluate")


def main() -> None:
    app(prog_name="rough-sql")
