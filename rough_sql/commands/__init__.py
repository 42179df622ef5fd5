"""The command line: a thin skin on the library.

Command modules import the library inside their functions, so that --help starts quickly.
"""

from typing import Annotated

import typer

from rough_sql import __version__
from rough_sql.commands.catalog import COMMANDS
from rough_sql.commands.framework import App, command
from rough_sql.commands.run import run

app = typer.Typer(
    name="rough-sql",
    cls=App,
    help="Rough sets for tables with missing values.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
evaluate = typer.Typer(help="Score methods on your own table.", no_args_is_help=True)

for name, function in COMMANDS.items():
    group = evaluate if name.startswith("evaluate ") else app
    group.command(name.removeprefix("evaluate "))(function)
app.command("run")(command(run))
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
