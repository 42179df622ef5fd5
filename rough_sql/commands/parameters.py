"""The parameters that all table commands share, made from rough_sql.options."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, get_args, get_type_hints

import typer

from rough_sql.errors import InputError
from rough_sql.options import OPTION_GROUPS, Names, RunOptions, ValuesByColumn

_CLI_TYPES: dict[Any, Any] = {Names: list[str], ValuesByColumn: list[str], str | Path: Path}


def keyword(name: str, annotation: Any, **default: Any) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, **default)


_SOURCE_HELP = "A file, a folder or glob of Parquet files, or -."
SOURCE = keyword("source", Annotated[str, typer.Argument(metavar="SOURCE", help=_SOURCE_HELP)])

_WORK_DIR = typer.Option(
    help="Save finished chunks here, and resume from them after a kill.",
    rich_help_panel=RunOptions.__doc__,
)
WORK_DIR = keyword("work_dir", Annotated[Path | None, _WORK_DIR], default=None)


def parameters_of(function: Callable[..., Any]) -> list[inspect.Parameter]:
    parameters = inspect.signature(function).parameters.values()
    return [p.replace(kind=p.KEYWORD_ONLY) for p in parameters if p.kind != p.VAR_KEYWORD]


def set_parameters(function: Any, parameters: Sequence[inspect.Parameter]) -> None:
    function.__signature__ = inspect.Signature(parameters)
    function.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}


def load_parameters() -> list[inspect.Parameter]:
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
            parameters.append(keyword(name, annotation, default=None))
    return parameters


def take_load_options(arguments: dict[str, Any]) -> dict[str, Any]:
    """Remove the load options from a command's arguments, and return those that are set."""
    types = {k: v for group in OPTION_GROUPS for k, v in get_type_hints(group).items()}
    given = {name: arguments.pop(name, None) for name in types}
    return {
        name: _values_by_column(name, value) if types[name] == ValuesByColumn else value
        for name, value in given.items()
        if value is not None
    }


def _values_by_column(option: str, entries: Sequence[str]) -> Mapping[str, list[str]]:
    parsed = {}
    for entry in entries:
        name, equals, values = entry.partition("=")
        if not equals:
            raise InputError(f"--{option} must look like COLUMN=a,b,c, not {entry!r}.")
        parsed[name] = values.split(",")
    return parsed
