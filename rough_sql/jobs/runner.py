"""Running steps over one load of a table. A single command is a job of one step."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple, Self

from rough_sql.display import Lines
from rough_sql.engine.journal import Journal
from rough_sql.engine.progress import log
from rough_sql.errors import InputError, RoughSqlError
from rough_sql.io.database import check_writable
from rough_sql.io.targets import check_targets
from rough_sql.jobs.work_dir import make_work_dir, resuming
from rough_sql.options import LoadOptions, PathLike, RunOptions
from rough_sql.table import LoadSettings, Table
from rough_sql.table.empty import encode_even_if_empty
from rough_sql.table.provenance import fingerprint, run_record, unloaded_record
from rough_sql.tasks.step import Message, Outcome, SourceStep, Step, WorkDir, Writes


class JobSettings(LoadSettings, WorkDir):
    """What holds for all of a job's steps."""


class JobStep(NamedTuple):
    step: Step
    label: str = ""
    """What messages call it. A single command has none."""
    own_table: JobSettings | None = None
    """How its source is loaded, if that is not the job's."""


@dataclass(frozen=True)
class Job:
    settings: JobSettings
    steps: Sequence[JobStep]
    file: Path | None = None

    @classmethod
    def of(cls, step: SourceStep) -> Self:
        return cls(step.part(JobSettings), [JobStep(step)])

    def run(self, *, with_summaries: bool) -> tuple[list[Outcome], dict[str, Any]]:
        """Each step's outcome and the record of the run. Summaries are left out unless wanted."""
        start = time.monotonic()
        self._check()
        outcomes: list[Outcome] = []
        records: list[dict[str, Any]] = []
        stale: set[Path] = set()
        # One table is loaded at a time, so that the job stays within its memory limit.
        for _, group in groupby(self.steps, lambda one: one.own_table and one.own_table.given()):
            steps = list(group)
            settings = steps[0].own_table or self.settings
            with _loaded(settings, steps) as (table, journal):
                if table:
                    check_targets(_outputs(self.steps[len(outcomes) :]), table.source.paths)
                    if with_summaries or _outputs(steps, Writes.DATABASE):
                        fingerprint(table)  # Now, in case the file is replaced while the job runs.
                for one in steps:
                    outcomes.append(self._run_step(one, table, stale, with_summaries))
                    if read := outcomes[-1].inputs:
                        check_targets(_outputs(self.steps[len(outcomes) :]), read)
                if with_summaries:
                    records.append(_record(settings, table, journal))
        if not with_summaries:
            return outcomes, {}
        return outcomes, {
            **records[0],
            **({"later_sources": records[1:]} if records[1:] else {}),
            "steps": _described(self.steps),
            "finished": records[-1]["finished"],
            "seconds": round(time.monotonic() - start, 3),
        }

    def _check(self) -> None:
        """Refuse the outputs that can be refused without reading the table."""
        source, work_dir = self.settings.source, self.settings.work_dir
        inputs = [Path(path) for path in (source, self.file) if isinstance(path, str | Path)]
        check_targets(_outputs(self.steps), inputs)
        for place, one in enumerate(self.steps):
            with blaming(one.label):
                self._check_inputs_survive(place)
        if work_dir:
            if isinstance(source, Table):
                raise InputError("work_dir needs a source that the job loads itself, not a Table.")
            make_work_dir(Path(work_dir))
        for db in _outputs(self.steps, Writes.DATABASE):
            check_writable(db, self.settings)

    def _check_inputs_survive(self, place: int) -> None:
        """What a step reads may be written only by an earlier step that makes such a thing."""
        reader, _, own_table = self.steps[place]
        if own_table:
            check_targets(_outputs(self.steps[place:]), [Path(own_table.source)])
        for other, (writer, _, _) in enumerate(self.steps):
            # Results go into a database in place, so that is not lost even to a later step.
            may_write = other < place or reader.reads is Writes.DATABASE
            allowed = writer.outputs(reader.reads) if reader.reads and may_write else []
            check_targets([p for p in writer.outputs() if p not in allowed], reader.inputs())

    def _run_step(
        self, one: JobStep, table: Table | None, stale: set[Path], with_summary: bool
    ) -> Outcome:
        """`stale` gathers the outputs that skipped steps have left as they were."""
        step, label, own_table = one
        start, is_logged = time.monotonic(), label and self.settings.progress
        if isinstance(step, SourceStep) and step.needs_table:
            step = replace(step, source=table)
        if is_logged:
            log(f"{label}: started")
        inputs = [*step.inputs(), *([Path(own_table.source)] if own_table else [])]
        with blaming(label):
            if stale.intersection(inputs):
                outcome = _skipped("The step that writes its input was skipped", step.outputs())
                stale.update(map(Path, step.outputs()))
            elif table and not table.rows and isinstance(step, SourceStep) and step.needs_rows:
                # Asked for alone, an analysis of nothing is a mistake. So is any model of nothing.
                if not label or step.outputs(Writes.RULE_MODEL, Writes.IMPUTER_MODEL):
                    raise InputError(f"{table.source.name} has no rows.")
                step.write_empty(table)
                kept = step.outputs(Writes.FILE, Writes.DATABASE)
                outcome = _skipped(f"{table.source.name} has no rows", kept)
                stale.update(map(Path, kept))
            else:
                outcome = step.run()
            # The table is closed by the time that the outcome is shown.
            summary = outcome.result.summary() if with_summary else {}
            result = Message(outcome.result.blocks(), summary)
        if is_logged:
            log(f"{label}: done in {time.monotonic() - start:.1f} s")
        return replace(outcome, result=result)


@contextmanager
def _loaded(
    settings: JobSettings, steps: Sequence[JobStep]
) -> Iterator[tuple[Table | None, Journal | None]]:
    """The table that some steps share, if any needs it, and the journal of their saved work."""
    with ExitStack() as stack:
        table, journal = None, None
        if any(one.step.needs_table for one in steps):
            with blaming(steps[0].label if steps[0].own_table else ""):
                table = settings.load(encode_even_if_empty)
            if not isinstance(settings.source, Table):
                stack.enter_context(table)
            if settings.work_dir:
                work = resuming(table, Path(settings.work_dir), _identity(settings, steps))
                journal = stack.enter_context(work)
        elif settings.work_dir:
            log("Steps that apply saved results keep no work in --work-dir.")
        yield table, journal


def _skipped(reason: str, kept: Sequence[PathLike]) -> Outcome:
    lines = [f"{reason}, so this step and its gates are skipped."]
    lines += [f"{path} is left as it was." for path in kept]
    return Outcome(Message([Lines(*lines)], {"rows": 0, "skipped": True, "notices": lines}))


def _record(settings: JobSettings, table: Table | None, journal: Journal | None) -> dict[str, Any]:
    options = settings.part(LoadOptions)
    record = run_record(table) if table else unloaded_record(settings.source, options)
    return {**record, "reused_statements": journal.reused if journal else 0}


def _outputs(steps: Sequence[JobStep], *kinds: Writes) -> list[PathLike]:
    return [path for one in steps for path in one.step.outputs(*kinds)]


def _described(steps: Sequence[JobStep]) -> list[dict[str, Any]]:
    return [
        {"command": step.command, **{name: getattr(step, name) for name in step.own_options()}}
        for step, _, _ in steps
    ]


def _identity(settings: JobSettings, steps: Sequence[JobStep]) -> object:
    """What makes two runs the same job. Memory, threads and the like change no result."""
    source = settings.source
    path = Path(source).absolute() if isinstance(source, str | Path) else None
    given = settings.part(LoadOptions).given()
    options = {name: value for name, value in given.items() if name not in RunOptions.options()}
    return [path, options, _described(steps)]


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Start an error's message with the place in the job that it is about."""
    try:
        yield
    except RoughSqlError as error:
        if place:
            error.args = (f"{place}: {error}",)
        raise
