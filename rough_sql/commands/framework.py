"""What the commands share: the table's options, --json, and the exit statuses."""

import inspect
import json
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, get_args, get_type_hints

import typer

from rough_sql.errors import InputError, RoughSqlError
from rough_sql.options import OPTION_GROUPS, Names, ValuesByColumn
from rough_sql.outputs import check_targets, output_format

GATE_FAILED = 3


@dataclass(frozen=True)
class Outcome:
    """What a command has to say, to people and to programs."""

    text: str
    summary: Mapping[str, Any] | Callable[[], Mapping[str, Any]]
    """A function, where making it is work that only --json needs."""
    failed_gates: Sequence[str] = ()


class Output:
    """Marks a path parameter as an output, to be checked before any work starts."""


class TableOutput:
    """As Output, for a result table, whose extension must name a format."""


Command = Callable[..., Outcome]

_CLI_TYPES: dict[Any, Any] = {Names: list[str], ValuesByColumn: list[str], str | Path: Path}
_KEYWORD = inspect.Parameter.KEYWORD_ONLY
_SOURCE = Annotated[
    str, typer.Argument(metavar="SOURCE", help="A file, a folder or glob of Parquet files, or -.")
]
_JSON = Annotated[bool, typer.Option("--json", help="Print one JSON document, errors included.")]


def command(run: Command) -> Callable[..., None]:
    """Give a function --json, and turn its outcome or error into output and an exit status."""

    @wraps(run)
    def wrapper(as_json: bool = False, **arguments: Any) -> None:
        try:
            outcome = run(**arguments)
            report = _json_document(outcome) if as_json else outcome.text
        except RoughSqlError as error:
            print(f"rough-sql: {error}", file=sys.stderr)
            if as_json:
                print(json.dumps({"error": str(error), "exit_status": error.exit_status}))
            raise typer.Exit(error.exit_status) from None
        print(report)
        for failure in outcome.failed_gates:
            print(f"rough-sql: {failure}", file=sys.stderr)
        if outcome.failed_gates:
            raise typer.Exit(GATE_FAILED)

    as_json = inspect.Parameter("as_json", _KEYWORD, default=False, annotation=_JSON)
    _set_parameters(wrapper, [*_parameters(run), as_json])
    return wrapper


def table_command(
    run: Command, reads_itself: Collection[str] = (), unread_with: str = ""
) -> Callable[..., None]:
    """A command whose parameter `table` becomes SOURCE and the options that load it.

    With `reads_itself`, it gets the source unread, and only those options, as keywords.
    It also gets it unread when the argument that `unread_with` names is given.
    """
    own = _parameters(run)
    tables = [p.name for p in own if TableOutput in get_args(p.annotation)]
    outputs = tables + [p.name for p in own if Output in get_args(p.annotation)]
    load_parameters = [p for p in _load_parameters() if not reads_itself or p.name in reads_itself]

    @wraps(run)
    def wrapper(source: str, **arguments: Any) -> Outcome:
        from rough_sql.table import load

        given = {p.name: arguments.pop(p.name) for p in load_parameters}
        check_targets([arguments[name] for name in outputs], [Path(source)])
        for path in filter(None, (arguments[name] for name in tables)):
            output_format(path)
        if reads_itself or arguments.get(unread_with):
            return run(table=source, **arguments, **_load_options(given))
        with load(source, **_load_options(given)) as table:
            return run(table=table, **arguments)

    source = inspect.Parameter("source", _KEYWORD, annotation=_SOURCE)
    _set_parameters(wrapper, [*(source if p.name == "table" else p for p in own), *load_parameters])
    return command(wrapper)


def _json_document(outcome: Outcome) -> str:
    summary = outcome.summary() if callable(outcome.summary) else outcome.summary
    return json.dumps(summary, indent=2, default=str)


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    parameters = inspect.signature(function).parameters.values()
    return [p.replace(kind=_KEYWORD) for p in parameters if p.kind != p.VAR_KEYWORD]


def _set_parameters(function: Any, parameters: Sequence[inspect.Parameter]) -> None:
    function.__signature__ = inspect.Signature(parameters)
    function.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}


def _load_parameters() -> list[inspect.Parameter]:
    parameters = []
    for group in OPTION_GROUPS:
        for name, hint in get_type_hints(group, include_extras=True).items():
            kind, help_text = get_args(hint)
            flag = "--" + name.replace("_", "-")
            option = typer.Option(
                f"{flag}/--no-progress" if name == "progress" else flag,
                help=help_text,
                rich_help_panel=group.__doc__,
                show_default=False,
            )
            annotation = Annotated[_CLI_TYPES.get(kind, kind) | None, option]  # type: ignore[valid-type]
            parameters.append(
                inspect.Parameter(name, _KEYWORD, default=None, annotation=annotation)
            )
    return parameters


def _load_options(given: Mapping[str, Any]) -> dict[str, Any]:
    types = {k: v for group in OPTION_GROUPS for k, v in get_type_hints(group).items()}
    return {
        name: _values_by_column(name, value) if types[name] == ValuesByColumn else value
        for name, value in given.items()
        if value is not None
    }


def _values_by_column(option: str, entries: Sequence[str]) -> dict[str, list[str]]:
    parsed = {}
    for entry in entries:
        name, equals, values = entry.partition("=")
        if not equals:
            raise InputError(f"--{option} must look like COLUMN=a,b,c, not {entry!r}.")
        parsed[name] = values.split(",")
    return parsed
