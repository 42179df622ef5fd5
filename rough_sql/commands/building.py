"""Making a Typer command from a step's settings class."""

import inspect
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

import typer

from rough_sql.commands.output import document, fail, fail_with, finish
from rough_sql.engine.signals import stop_on_signals
from rough_sql.jobs.runner import Job
from rough_sql.settings import Option
from rough_sql.tasks.catalog import step_class
from rough_sql.tasks.settings import ON_SPARK
from rough_sql.tasks.step import GATE_FAILED, SourceStep, Step

_JSON = Option(
    "json", (bool,), False, "Print one JSON document, errors included.", (), False, title=None
)
_SPARK_OPTIONS = ("engine", "master", "shared_dir")
_METAVARS = {Path: "<path>", str: "<str>", int: "<int>", float: "<float>"}


def build_command(name: str, help: str | None) -> Any:
    if name == "run":
        from rough_sql.jobs.step import RunStep
    kind = RunStep if name == "run" else step_class(name)

    def command(json: bool | None, **values: Any) -> None:
        _run(kind, {k: v for k, v in values.items() if v is not None}, bool(json))

    options = [option for option in kind.options().values() if option.help]
    options.sort(key=lambda option: option.title or "")
    # Scripts may pass --engine duckdb to any command, so these are accepted where they are no use.
    hidden = () if kind.command in ON_SPARK else _SPARK_OPTIONS
    parameters = [_parameter(option, option.name in hidden) for option in (*options, _JSON)]
    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    app = typer.Typer(add_completion=False)
    app.command(name.split()[-1], help=help)(command)
    return typer.main.get_command(app)


def _parameter(option: Option, is_hidden: bool) -> inspect.Parameter:
    """Typer only collects the texts. The settings class turns them into values, and checks them."""
    shown: dict[str, Any] = {"help": option.help, "show_default": False, "hidden": is_hidden}
    if option.is_argument:
        kind: Any = str
        info = typer.Argument(metavar=option.flag, **shown)
    elif option.types == (bool,):
        opposite = f"/--no-{option.flag[2:]}" if option.default is None else ""
        kind = bool
        info = typer.Option(
            option.flag + opposite,
            *option.aliases,
            metavar="",
            rich_help_panel=option.title,
            **shown,
        )
    else:
        kind = list[str] if any(get_origin(t) is Sequence for t in option.types) else str
        if option.default and not option.is_required:
            shown["help"] += f" Default: {option.default}."
        types = [get_args(t)[0] if get_origin(t) is Annotated else t for t in option.types]
        metavar = next((word for t, word in _METAVARS.items() if t in types), "<str>")
        info = typer.Option(option.flag, metavar=metavar, rich_help_panel=option.title, **shown)
    return inspect.Parameter(
        option.name,
        inspect.Parameter.KEYWORD_ONLY,
        annotation=Annotated[kind if option.is_required else kind | None, info],
        default=inspect.Parameter.empty if option.is_required else None,
    )


def _run(kind: type[Step], values: dict[str, Any], as_json: bool) -> None:
    # A table that goes to standard output has it to itself.
    shown_on = sys.stdout
    with stop_on_signals() as received:
        try:
            step = kind(**values)
            shown_on = sys.stderr if step.writes_to_stdout else sys.stdout
            text, failed_gates = _finished(step, as_json)
        except BaseException as error:
            # A library may wrap the interruption in an error of its own.
            if received:
                fail(f"Stopped by {received[0].name}.", 128 + received[0], as_json, shown_on)
            fail_with(error, as_json, shown_on)
    finish(text, GATE_FAILED if failed_gates else 0, failed_gates, shown_on)


def _finished(step: Step, as_json: bool) -> tuple[str, Sequence[str]]:
    """What to print for a step, and the gates that it failed."""
    more: dict[str, Any] = {}
    if isinstance(step, SourceStep):
        [outcome], more["run"] = Job.of(step).run(with_summaries=as_json)
    else:
        outcome = step.run()
    if not as_json:
        return str(outcome.result), outcome.failed_gates
    if outcome.failed_gates:
        more |= {"failed_gates": list(outcome.failed_gates), "exit_status": GATE_FAILED}
    return document({**outcome.result.summary(), **more}), outcome.failed_gates
