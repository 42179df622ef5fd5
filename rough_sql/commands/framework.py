"""What the commands share: the table's options, --json, and the exit statuses."""

import json
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import wraps
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from rough_sql.commands.outcome import (
    GATE_FAILED,
    Command,
    DatabaseOutput,
    Outcome,
    Output,
    TableOutput,
)
from rough_sql.commands.parameters import (
    SOURCE,
    WORK_DIR,
    keyword,
    load_parameters,
    parameters_of,
    set_parameters,
    take_load_options,
)
from rough_sql.engine.signals import stop_on_signals
from rough_sql.errors import ResourceError, RoughSqlError
from rough_sql.options import LoadOptions

__all__ = ["App", "DatabaseOutput", "Outcome", "Output", "TableOutput", "command", "table_command"]

_JSON = Annotated[bool, typer.Option("--json", help="Print one JSON document, errors included.")]


class App(TyperGroup):
    """Gives --json its document even when the command line cannot be parsed."""

    def main(self, args: Sequence[str] | None = None, *more: Any, **settings: Any) -> Any:
        self._as_json = "--json" in (sys.argv[1:] if args is None else args)
        return super().main(args, *more, **settings)

    def parse_args(self, ctx: Any, args: list[str]) -> Any:
        return self._reporting(super().parse_args, ctx, args)

    def invoke(self, ctx: Any) -> Any:
        return self._reporting(super().invoke, ctx)

    def _reporting(self, call: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return call(*arguments)
        except typer.TyperException as error:
            if self._as_json:
                print(_failure(error.format_message(), error.exit_code))
            raise


def command(run: Command) -> Callable[..., None]:
    """Give a function --json, and turn its outcome or error into output and an exit status.

    A function that has a parameter `as_json` is told whether --json was given.
    """
    own = [p for p in parameters_of(run) if p.name != "as_json"]
    is_told = len(own) < len(parameters_of(run))

    @wraps(run)
    def wrapper(as_json: bool = False, **arguments: Any) -> None:
        with stop_on_signals() as received:
            try:
                outcome = run(**arguments, **({"as_json": as_json} if is_told else {}))
                report = _success(outcome) if as_json else outcome.text
            except BaseException as error:
                # A library may wrap the interruption in an error of its own.
                if received:
                    _fail(f"Stopped by {received[0].name}.", 128 + received[0], as_json)
                _fail_with(error, as_json)
        print(report)
        for failure in outcome.failed_gates:
            print(f"rough-sql: {failure}", file=sys.stderr)
        if outcome.failed_gates:
            raise typer.Exit(GATE_FAILED)

    set_parameters(wrapper, [*own, keyword("as_json", _JSON, default=False)])
    vars(wrapper).setdefault("as_step", (run, (), ""))
    return wrapper


def table_command(
    run: Command,
    reads_itself: Collection[str] = (),
    unread_with: str = "",
    *,
    reads_results: bool = False,
) -> Callable[..., None]:
    """A command whose parameter `table` becomes SOURCE and the options that load it.

    With `reads_itself`, it gets the source unread, and only those options, as keywords.
    It also gets it unread when the argument that `unread_with` names is given, or,
    with `reads_results`, when the source may be a result database.
    """

    @wraps(run)
    def wrapper(source: str, as_json: bool, **arguments: Any) -> Outcome:
        from rough_sql.io.database import may_hold_results
        from rough_sql.jobs.runner import Job, Step

        work_dir, options = arguments.pop("work_dir", None), take_load_options(arguments)
        is_unread = arguments.get(unread_with) or (
            reads_results and may_hold_results(source, options)
        )
        unread = list(LoadOptions.__annotations__) if is_unread else reads_itself
        step = Step(run.__name__, run, arguments, unread)
        [outcome], record = Job(source, options, [step], work_dir).run(with_summaries=as_json)
        return replace(outcome, summary={**outcome.fields(), "run": record})

    shared = [
        p for p in (*load_parameters(), WORK_DIR) if not reads_itself or p.name in reads_itself
    ]
    own = [SOURCE if p.name == "table" else p for p in parameters_of(run)]
    set_parameters(wrapper, [*own, *shared, keyword("as_json", bool)])
    vars(wrapper)["as_step"] = (run, reads_itself, unread_with)
    return command(wrapper)


def _success(outcome: Outcome) -> str:
    fields = outcome.fields()
    if outcome.failed_gates:
        fields |= {"failed_gates": list(outcome.failed_gates), "exit_status": GATE_FAILED}
    return _document(fields)


def _fail_with(error: BaseException, as_json: bool) -> NoReturn:
    if isinstance(error, MemoryError):
        error = ResourceError("The machine is out of memory. Lower --memory-limit or --threads.")
    if isinstance(error, RoughSqlError):
        _fail(str(error), error.exit_status, as_json)
    # Anything else is a bug, so its traceback goes to stderr.
    if as_json:
        print(_failure(f"Unexpected {type(error).__name__}: {error}", 1))
    raise error


def _fail(message: str, status: int, as_json: bool) -> NoReturn:
    print(f"rough-sql: {message}", file=sys.stderr)
    if as_json:
        print(_failure(message, status))
    raise typer.Exit(status) from None


def _failure(message: str, status: int) -> str:
    return _document({"error": message, "exit_status": status})


def _document(fields: Mapping[str, Any]) -> str:
    # JSON has no NaN or Infinity, so they become text.
    return json.dumps(json.loads(json.dumps(fields, default=str), parse_constant=str), indent=2)
