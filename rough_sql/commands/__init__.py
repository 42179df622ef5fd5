"""The command line. Each command is made from its step's settings class, when it is run."""

import gc
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from rough_sql import __version__
from rough_sql.commands.output import discard_unwritten, failure_document, finish, prepare_streams
from rough_sql.tasks.catalog import COMMANDS
from rough_sql.urls import redacted

_OBJECTS_PER_COLLECTION = 100_000
_RUN = "Run several steps over one load of a table. Options given here replace the file's."


class _LazyGroup(TyperGroup):
    """It lists its commands by name and help alone, and builds the one that is asked for."""

    prefix = ""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, listed, rest = super().resolve_command(ctx, args)
        if listed is None or isinstance(listed, TyperGroup):
            return name, listed, rest
        from rough_sql.commands.building import build_command

        return name, build_command(f"{self.prefix}{name}", listed.help), rest


class _Evaluate(_LazyGroup):
    prefix = "evaluate "


class _App(_LazyGroup):
    """It gives --json its document even when the command line cannot be parsed."""

    def main(self, args: Sequence[str] | None = None, *more: Any, **settings: Any) -> Any:
        self._arguments = sys.argv[1:] if args is None else args
        return super().main(args, *more, **settings)

    def parse_args(self, ctx: Any, args: list[str]) -> Any:
        return self._reporting(super().parse_args, ctx, args)

    def invoke(self, ctx: Any) -> Any:
        return self._reporting(super().invoke, ctx)

    def _reporting(self, call: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return call(*arguments)
        except typer.TyperException as error:
            # The message may quote an argument.
            for url in filter(lambda argument: "://" in argument, self._arguments):
                for form in url, repr(url)[1:-1]:
                    error.message = error.message.replace(form, redacted(form))
            if "--json" in self._arguments:
                with suppress(OSError):
                    print(failure_document(error.format_message(), error.exit_code))
            raise


app = typer.Typer(
    name="rough-sql",
    cls=_App,
    help="Rough sets for tables with missing values.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
evaluate = typer.Typer(cls=_Evaluate, help="Score methods on your own table.", no_args_is_help=True)
for name, help in {**COMMANDS, "run": _RUN}.items():
    group = evaluate if name.startswith(_Evaluate.prefix) else app
    group.command(name.removeprefix(_Evaluate.prefix), help=help)(lambda: None)
app.add_typer(evaluate, name="evaluate")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        finish(f"rough-sql {__version__}")


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            metavar="",
            help="Print the version.",
            callback=_print_version,
            is_eager=True,
        ),
    ] = False,
) -> None:
    pass


def main() -> None:
    # Start-up makes many objects and little garbage. Searching them for it would cost a small
    # run a tenth of its time, both now and when Python exits.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    prepare_streams()
    try:
        app(prog_name="rough-sql")
    finally:
        discard_unwritten()
        gc.freeze()
