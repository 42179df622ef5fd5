"""Running commands over one load of a table. A single command is a job of one step."""

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast, get_args

from rough_sql.commands.outcome import Command, DatabaseOutput, Outcome, Output, TableOutput
from rough_sql.commands.parameters import parameters_of
from rough_sql.engine import SPARK_JOBS, refuse_spark
from rough_sql.engine.progress import log
from rough_sql.errors import InputError, RoughSqlError
from rough_sql.io.database import check_writable
from rough_sql.io.outputs import check_targets, output_format
from rough_sql.jobs.work_dir import make_work_dir, resuming
from rough_sql.options import RunOptions
from rough_sql.table import Table, load
from rough_sql.table.provenance import fingerprint, run_record, unloaded_record

_ALL_OUTPUTS = (Output, TableOutput, DatabaseOutput)


@dataclass(frozen=True)
class Step:
    name: str
    command: Command
    arguments: Mapping[str, Any]
    reads_itself: Collection[str] = ()
    """The load options that the command takes, if it reads the source in its own way."""
    label: str = ""
    """What messages call it, in a job file."""

    @property
    def takes_table(self) -> bool:
        return any(parameter.name == "table" for parameter in parameters_of(self.command))

    @property
    def needs_load(self) -> bool:
        return self.takes_table and not self.reads_itself

    @property
    def inputs(self) -> list[Path]:
        """The files that it reads besides the table, such as a model."""
        marked = self._marked(_ALL_OUTPUTS)
        return [v for k, v in self.arguments.items() if isinstance(v, Path) and k not in marked]

    def outputs(self, *marks: type) -> list[Path]:
        paths = (self.arguments[name] for name in self._marked(marks or _ALL_OUTPUTS))
        return [path for path in paths if path is not None]

    def _marked(self, marks: Collection[type]) -> list[str]:
        parameters = parameters_of(self.command)
        return [p.name for p in parameters if any(m in get_args(p.annotation) for m in marks)]


@dataclass(frozen=True)
class Job:
    source: Any
    options: Mapping[str, Any]
    steps: Sequence[Step]
    work_dir: Path | None = None
    file: Path | None = None

    def run(self, *, with_summaries: bool) -> tuple[list[Outcome], dict[str, Any]]:
        """Each step's outcome and the record of the run. Summaries are left out unless wanted."""
        start = time.monotonic()
        self._check()
        with ExitStack() as stack:
            table, journal = None, None
            if any(step.needs_load for step in self.steps):
                table = load(self.source, **self.options)
                if table is not self.source:
                    stack.enter_context(table)
                check_targets(self._outputs(), table.source.paths)
                if with_summaries or self._outputs(DatabaseOutput):
                    fingerprint(table)  # Now, in case the file is replaced while the job runs.
                if self.work_dir:
                    journal = stack.enter_context(resuming(table, self.work_dir, self._identity()))
            elif self.work_dir:
                log("This job applies saved results, and keeps no work in --work-dir.")
            outcomes = [self._run_step(step, table, with_summaries) for step in self.steps]
            if not with_summaries:
                return outcomes, {}
            record = run_record(table) if table else unloaded_record(self.source, self.options)
        steps = [{"command": step.name, **step.arguments} for step in self.steps]
        return outcomes, {
            **record,
            "steps": steps,
            "reused_statements": journal.reused if journal else 0,
            "seconds": round(time.monotonic() - start, 3),
        }

    def _check(self) -> None:
        """Refuse all that can be refused without reading the table."""
        is_path = isinstance(self.source, str | Path)
        inputs = [Path(self.source)] if is_path else []
        check_targets(self._outputs(), inputs + ([self.file] if self.file else []))
        written: set[Path] = set()
        for step in self.steps:
            with _blaming(step):
                if step.name not in SPARK_JOBS:
                    refuse_spark(step.name.replace("_", " "), self.source, self.options)
                for path in step.outputs(TableOutput):
                    output_format(path)
                check_targets(step.outputs(), step.inputs)
                # A step that reads an earlier one's output cannot be tried yet.
                if step.needs_load and not written & {path.resolve() for path in step.inputs}:
                    with suppress(_TableNeededError):
                        step.command(table=object.__new__(_UnreadTable), **step.arguments)
            written |= {path.resolve() for path in step.outputs()}
        if self.work_dir:
            if isinstance(self.source, Table):
                raise InputError("work_dir needs a source that the job loads itself, not a Table.")
            make_work_dir(self.work_dir)
        for db in self._outputs(DatabaseOutput):
            check_writable(db, cast(RunOptions, self.options))

    def _run_step(self, step: Step, table: Table | None, with_summary: bool) -> Outcome:
        start, arguments = time.monotonic(), dict(step.arguments)
        if step.reads_itself:
            arguments |= {k: v for k, v in self.options.items() if k in step.reads_itself}
            arguments["table"] = self.source
        elif step.takes_table:
            arguments["table"] = table
        is_logged = step.label and self.options.get("progress")
        if is_logged:
            log(f"{step.label}: started")
        with _blaming(step):
            outcome = step.command(**arguments)
            summary = outcome.fields() if with_summary else {}
        if is_logged:
            log(f"{step.label}: done in {time.monotonic() - start:.1f} s")
        return Outcome(outcome.text, summary, outcome.failed_gates)

    def _outputs(self, *marks: type) -> list[Path]:
        return [path for step in self.steps for path in step.outputs(*marks)]

    def _identity(self) -> object:
        source = Path(self.source).absolute() if isinstance(self.source, str | Path) else None
        options = {k: v for k, v in self.options.items() if k not in RunOptions.__annotations__}
        return [source, options, [(step.name, step.arguments) for step in self.steps]]


class _TableNeededError(BaseException):
    pass


class _UnreadTable(Table):
    """Stops a command at its first use of the table, by when it has checked its own options."""

    def __getattribute__(self, name: str) -> type:
        if name == "__class__":
            return _UnreadTable
        raise _TableNeededError


@contextmanager
def _blaming(step: Step) -> Iterator[None]:
    try:
        yield
    except RoughSqlError as error:
        if step.label:
            error.args = (f"{step.label}: {error}",)
        raise
