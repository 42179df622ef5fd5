"""Reading a job's settings. The command line's own parser checks them, so the two always agree."""

import difflib
import inspect
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import typer

from rough_sql.commands.catalog import COMMANDS
from rough_sql.commands.parameters import (
    WORK_DIR,
    load_parameters,
    parameters_of,
    set_parameters,
    take_load_options,
)
from rough_sql.errors import InputError
from rough_sql.jobs.runner import Job, Step
from rough_sql.options import BATCH_OPTIONS, LoadOptions


def read_settings(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from error
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise InputError(f"{file} is not TOML in UTF-8: {error}.") from error


def parse_job(settings: Mapping[str, Any], file: Path | None) -> Job:
    """Paths are taken from the job file's folder, since a scheduler may start anywhere."""
    where, folder = (file.name, file.parent) if file else ("The job", Path())
    given = dict(settings)
    source, steps = given.pop("source", None), given.pop("steps", None)
    # Their values may hold commas, so these skip the command line's spelling.
    by_column = {k: given.pop(k) for k in ("cuts", "domain") if isinstance(given.get(k), Mapping)}
    for key, columns in by_column.items():
        if not all(isinstance(values, list | tuple) for values in columns.values()):
            raise InputError(f"{where}: {key} needs a list for each column, as in age = [18, 65].")
    arguments = _parse([*load_parameters(), WORK_DIR], given, where, folder, ["source", "steps"])
    if source is None or isinstance(source, list | bool | int | float):
        raise InputError(f'{where} needs one table to read, such as source = "patients.csv".')
    if isinstance(source, str | Path) and source != "-" and "://" not in str(source):
        source = str(folder / Path(source).expanduser())
    if not steps or not isinstance(steps, list) or not all(isinstance(s, Mapping) for s in steps):
        raise InputError(f'{where} needs at least one [[steps]] table, with command = "analyze".')
    parsed = [_step(number, step, where, folder) for number, step in enumerate(steps, start=1)]
    options = take_load_options(arguments) | by_column
    return Job(source, options, parsed, arguments["work_dir"], file)


def _step(number: int, settings: Mapping[str, Any], job: str, folder: Path) -> Step:
    given = dict(settings)
    name = given.pop("command", None)
    if not isinstance(name, str) or name not in COMMANDS:
        problem = "it needs a command" if name is None else f"there is no command {name!r}"
        raise InputError(f"{job}, step {number}: {problem}. Choose from: {', '.join(COMMANDS)}.")
    command, reads_itself, unread_with = vars(COMMANDS[name])["as_step"]
    label = f"step {number} ({name})"
    own = [parameter for parameter in parameters_of(command) if parameter.name != "table"]
    shared = {"source", "work_dir", *LoadOptions.__annotations__} - {p.name for p in own}
    for key in given:
        if key.replace("-", "_") in shared:
            raise InputError(
                f"{job}, {label}: {key} holds for the whole job. Move it above the first [[steps]]."
            )
    arguments = _parse(own, given, f"{job}, {label}", folder)
    unread = BATCH_OPTIONS if arguments.get(unread_with) else reads_itself
    return Step(name, command, arguments, unread, label)


def _parse(
    parameters: Sequence[inspect.Parameter],
    given: Mapping[str, Any],
    where: str,
    folder: Path,
    other_keys: Sequence[str] = (),
) -> dict[str, Any]:
    def collect(**arguments: Any) -> dict[str, Any]:
        return {
            name: folder / value.expanduser() if isinstance(value, Path) else value
            for name, value in arguments.items()
        }

    set_parameters(collect, parameters)
    parser = typer.Typer(add_completion=False)
    parser.command()(collect)
    command = typer.main.get_command(parser)
    known = {_key(spelling): p for p in command.params for spelling in p.opts}
    values: dict[str | None, Any] = {}
    for key, value in given.items():
        if _key(key) not in known:
            near = difflib.get_close_matches(_key(key), [*known, *other_keys], n=1)
            hint = f"Did you mean {near[0]!r}?" if near else f"The keys are: {', '.join(known)}."
            if other_keys and not near:
                hint = f"A command's own options go in its [[steps]] table. {hint}"
            raise InputError(f"{where}: there is no key {key!r}. {hint}")
        parameter = known[_key(key)]
        if parameter.name in values:
            raise InputError(f"{where}: {key} is given twice, in two spellings. Remove one.")
        if isinstance(value, Mapping) or (
            isinstance(value, bool) and not getattr(parameter, "is_flag", False)
        ):
            raise InputError(f"{where}: {key} cannot be {value!r}. Give it text or a number.")
        if value is not None:
            items = list(map(str, value if isinstance(value, list | tuple) else [value]))
            values[parameter.name] = items if parameter.multiple else ",".join(items)
    for key, parameter in known.items():
        if parameter.required and parameter.name not in values:
            raise InputError(f"{where}: the key {key!r} is needed.")
    try:
        with command.make_context(where, [], default_map=values) as context:
            return dict(command.invoke(context))
    except typer.TyperException as error:
        raise InputError(f"{where}: {error.format_message()}") from error


def _key(spelling: str) -> str:
    return spelling.removeprefix("--").replace("_", "-")
