"""Running steps over one load of a table. A single command is a job of one step."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from rough_sql.engine.progress import log
from rough_sql.errors import InputError, RoughSqlError
from rough_sql.io.database import check_writable
from rough_sql.io.outputs import check_targets
from rough_sql.jobs.work_dir import make_work_dir, resuming
from rough_sql.options import LoadOptions, RunOptions
from rough_sql.table import LoadSettings, Table
from rough_sql.table.provenance import fingerprint, run_record, unloaded_record
from rough_sql.tasks.step import Message, Outcome, SourceStep, Step, WorkDir, Writes


class JobSettings(LoadSettings, WorkDir):
    """What holds for all of a job's steps."""


@dataclass(frozen=True)
class Job:
    settings: JobSettings
    steps: Sequence[Step]
    labels: Sequence[str]
    """What messages call each step."""
    file: Path | None = None

    @classmethod
    def of(cls, step: SourceStep) -> Self:
        return cls(step.part(JobSettings), [step], [""])

    def run(self, *, with_summaries: bool) -> tuple[list[Outcome], dict[str, Any]]:
        """Each step's outcome and the record of the run. Summaries are left out unless wanted."""
        start, settings = time.monotonic(), self.settings
        self._check()
        with ExitStack() as stack:
            table, journal = None, None
            if any(step.needs_table for step in self.steps):
                table = settings.load()
                if not isinstance(settings.source, Table):
                    stack.enter_context(table)
                check_targets(self._outputs(), table.source.paths)
                if with_summaries or self._outputs(Writes.DATABASE):
                    fingerprint(table)  # Now, in case the file is replaced while the job runs.
                if settings.work_dir:
                    work = resuming(table, Path(settings.work_dir), self._identity())
                    journal = stack.enter_context(work)
            elif settings.work_dir:
                log("This job applies saved results, and keeps no work in --work-dir.")
            outcomes = [
                self._run_step(step, label, table, with_summaries)
                for step, label in zip(self.steps, self.labels, strict=True)
            ]
            if not with_summaries:
                return outcomes, {}
            options = settings.part(LoadOptions)
            record = run_record(table) if table else unloaded_record(settings.source, options)
        return outcomes, {
            **record,
            "steps": self._described_steps(),
            "reused_statements": journal.reused if journal else 0,
            "seconds": round(time.monotonic() - start, 3),
        }

    def _check(self) -> None:
        """Refuse the outputs that can be refused without reading the table."""
        source, work_dir = self.settings.source, self.settings.work_dir
        inputs = [Path(path) for path in (source, self.file) if isinstance(path, str | Path)]
        check_targets(self._outputs(), inputs)
        for step, label in zip(self.steps, self.labels, strict=True):
            with blaming(label):
                self._check_inputs_survive(step)
        if work_dir:
            if isinstance(source, Table):
                raise InputError("work_dir needs a source that the job loads itself, not a Table.")
            make_work_dir(Path(work_dir))
        for db in self._outputs(Writes.DATABASE):
            check_writable(db, self.settings)

    def _check_inputs_survive(self, reader: Step) -> None:
        """A step's model or database may be written only by an earlier step that makes one."""
        for writer in self.steps:
            is_earlier = self.steps.index(writer) < self.steps.index(reader)
            # Results go into a database in place, so that is not lost even to a later step.
            may_write = is_earlier or reader.reads is Writes.DATABASE
            allowed = writer.outputs(reader.reads) if reader.reads and may_write else []
            check_targets([p for p in writer.outputs() if p not in allowed], reader.inputs())

    def _run_step(self, step: Step, label: str, table: Table | None, with_summary: bool) -> Outcome:
        start, is_logged = time.monotonic(), label and self.settings.progress
        if isinstance(step, SourceStep) and step.needs_table:
            step = replace(step, source=table)
        if is_logged:
            log(f"{label}: started")
        with blaming(label):
            outcome = step.run()
            # The table is closed by the time that the outcome is shown.
            summary = outcome.result.summary() if with_summary else {}
            result = Message(outcome.result.blocks(), summary)
        if is_logged:
            log(f"{label}: done in {time.monotonic() - start:.1f} s")
        return replace(outcome, result=result)

    def _outputs(self, *kinds: Writes) -> list[Path]:
        return [path for step in self.steps for path in step.outputs(*kinds)]

    def _described_steps(self) -> list[dict[str, Any]]:
        return [
            {"command": step.command, **{name: getattr(step, name) for name in step.own_options()}}
            for step in self.steps
        ]

    def _identity(self) -> object:
        """What makes two runs the same job. Memory, threads and the like change no result."""
        source = self.settings.source
        path = Path(source).absolute() if isinstance(source, str | Path) else None
        given = self.settings.part(LoadOptions).given()
        options = {name: value for name, value in given.items() if name not in RunOptions.options()}
        return [path, options, self._described_steps()]


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Start an error's message with the place in the job that it is about."""
    try:
        yield
    except RoughSqlError as error:
        if place:
            error.args = (f"{place}: {error}",)
        raise
