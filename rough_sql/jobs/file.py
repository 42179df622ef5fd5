"""Reading a job file into the same settings classes that Python and the commands use."""

import os
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from rough_sql.engine.files import open_input
from rough_sql.errors import InputError
from rough_sql.jobs.runner import Job, JobSettings, JobStep, blaming
from rough_sql.options import BatchOptions, LoadOptions, ReadOptions, RunOptions
from rough_sql.settings import Settings, did_you_mean
from rough_sql.tasks.catalog import COMMANDS, step_class
from rough_sql.tasks.step import SourceStep, Step

_TABLE_KEYS = ["source", *(key for key in LoadOptions.options() if key not in RunOptions.options())]
"""Those that a step may have if it reads a source of its own."""


def read_keys(file: Path) -> dict[str, Any]:
    try:
        with open_input(file) as content:
            return tomllib.loads(content.read().decode("utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file} is not TOML in UTF-8: {error}.") from error


def parse_job(keys: Mapping[str, Any], file: Path | None) -> Job:
    """Paths are taken from the job file's folder, since a scheduler may start anywhere."""
    name, folder = (file.name, file.parent) if file else ("The job", Path())
    with blaming(name):
        advice = "A command's own options go in its [[steps]] table."
        given = _by_field(keys, JobSettings, [*JobSettings.options(), "steps"], advice)
        steps, source = given.pop("steps", None), given.get("source")
        if source is None or isinstance(source, list | bool | int | float):
            raise InputError('it needs one table to read, such as source = "patients.csv".')
        if (
            not steps
            or not isinstance(steps, list)
            or not all(isinstance(s, Mapping) for s in steps)
        ):
            raise InputError('it needs at least one [[steps]] table, with command = "analyze".')
        settings = JobSettings(**paths_from(folder, given, JobSettings))
    parsed: list[JobStep] = []
    for number, step in enumerate(steps, start=1):
        command = step.get("command")
        if not isinstance(command, str) or command not in COMMANDS:
            problem = (
                "it needs a command" if command is None else f"there is no command {command!r}"
            )
            raise InputError(
                f"{name}, step {number}: {problem}. Choose from: {', '.join(COMMANDS)}."
            )
        label = f"step {number} ({command})"
        with blaming(f"{name}, {label}"):
            parsed.append(_step(step_class(command), step, label, settings, folder))
    return Job(settings, parsed, file)


def paths_from(folder: Path, given: Mapping[str, Any], settings: type[Settings]) -> dict[str, Any]:
    """The same values, with each relative path taken from a folder."""
    paths = {name for name, option in settings.options().items() if Path in option.types}
    return {
        name: str(folder / os.path.expanduser(value))  # noqa: PTH111 (pathlib raises for ~nobody)
        if name in ("source", *paths) and _is_local_path(value)
        else value
        for name, value in given.items()
    }


def _is_local_path(value: object) -> bool:
    return isinstance(value, str | Path) and value != "-" and "://" not in str(value)


def _step(
    kind: type[Step], keys: Mapping[str, Any], label: str, job: JobSettings, folder: Path
) -> JobStep:
    own = kind.own_options()
    has_source = "source" in keys and issubclass(kind, SourceStep)
    if has_source:
        own += [name for name in _TABLE_KEYS if name in kind.options()]
    for key in keys:
        if field_name(key) in JobSettings.options().keys() - own:
            raise InputError(f"{key} holds for the whole job. Move it above the first [[steps]].")
    given = paths_from(folder, _by_field(keys, kind, ["command", *own]), kind)
    del given["command"]
    for name in own:
        if kind.options()[name].is_required and name not in given:
            raise InputError(f"the key {name!r} is needed.")
    inherited = job.given()
    if has_source:
        if not isinstance(given.get("source"), str):
            raise InputError('its source must be a name, such as source = "filled.parquet".')
        # How the job's source is laid out says nothing of another file.
        inherited = {k: v for k, v in inherited.items() if k not in ReadOptions.options()}
        job = JobSettings(**inherited | {k: v for k, v in given.items() if k in _TABLE_KEYS})
    shared = {name: value for name, value in inherited.items() if name in kind.options()}
    step = kind(**shared | given)
    if step.writes_to_stdout:
        raise InputError("a job's standard output is for its summary. Name a file or a table.")
    if isinstance(step, SourceStep) and not step.needs_table:
        # The job's options for columns are there for its other steps; a model has its own.
        settled = shared.keys() - {"source", *given, *BatchOptions.options()}
        step = replace(step, **{name: kind.options()[name].default for name in settled})
    return JobStep(step, label, job if has_source else None)


def _by_field(
    keys: Mapping[str, Any], settings: type[Settings], known: Collection[str], advice: str = ""
) -> dict[str, Any]:
    """The values under the names of their fields. A key is spelt as an option, with - or _."""
    aliases = {
        field_name(alias): name
        for name, option in settings.options().items()
        for alias in option.aliases
    }
    given = {}
    for key, value in keys.items():
        name = aliases.get(field_name(key), field_name(key))
        if name not in known:
            spellings = [name.replace("_", "-") for name in known]
            hint = did_you_mean(name.replace("_", "-"), spellings)
            hint = hint or f"{advice} The keys are: {', '.join(spellings)}.".strip()
            raise InputError(f"there is no key {key!r}. {hint}")
        if name in given:
            raise InputError(f"{key} is given twice, in two spellings. Remove one.")
        given[name] = value
    return {name: value for name, value in given.items() if value is not None}


def field_name(key: object) -> str:
    return str(key).removeprefix("--").replace("-", "_")
