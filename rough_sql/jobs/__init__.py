"""Running a job file from Python."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rough_sql.display import Block, Displayed, Group
from rough_sql.jobs.file import field_name, parse_job, paths_from, read_keys
from rough_sql.jobs.runner import Job, JobSettings, blaming
from rough_sql.jobs.variables import Variables
from rough_sql.options import PathLike
from rough_sql.secrets import hidden, keeping_secret
from rough_sql.tasks.step import GATE_FAILED


@dataclass(frozen=True, repr=False)
class JobResult(Displayed):
    steps: list[dict[str, Any]]
    """Each step's command, with the fields that its --json prints."""
    failed_gates: list[str]
    record: dict[str, Any]
    """The input's fingerprint, the options, the versions and the times."""
    _groups: list[Block]

    @property
    def exit_status(self) -> int:
        return GATE_FAILED if self.failed_gates else 0

    def summary(self) -> dict[str, Any]:
        return {
            "steps": self.steps,
            "failed_gates": self.failed_gates,
            "exit_status": self.exit_status,
            "run": self.record,
        }

    def blocks(self) -> list[Block]:
        return self._groups


def run(
    job: PathLike | Mapping[str, Any], *, set: Mapping[str, object] | None = None, **settings: Any
) -> JobResult:
    """Run several steps over one load of a table.

    `job` is a TOML file or a dict of the same shape, and `settings` replace its top-level keys.
    `set` gives the value of each ${name}; the environment gives any others.
    A failed gate raises nothing: see `failed_gates`.

    >>> table = {"fever": ["high", "high", "low"], "flu": ["yes", "no", "no"]}
    >>> steps = [{"command": "analyze", "min-quality": 0.9}]
    >>> run({"source": table, "decision": "flu", "steps": steps}).exit_status
    3
    """
    if isinstance(job, Mapping):
        return run_keys(job, None, set or {}, settings)
    return run_keys(read_keys(Path(job)), Path(job), set or {}, settings)


def run_keys(
    keys: Mapping[str, Any],
    file: Path | None,
    values: Mapping[str, object],
    settings: Mapping[str, Any],
) -> JobResult:
    """As `run`, for a job that is read already."""
    kept = {key: value for key, value in keys.items() if field_name(key) not in settings}
    variables = Variables(values)
    with blaming(file.name if file else "The job"):
        kept = variables.filled(kept)
    with keeping_secret(variables.secrets):
        # A path from the caller is taken from the caller's folder, and not the job file's.
        return _result(parse_job(kept | paths_from(Path.cwd(), settings, JobSettings), file))


def _result(job: Job) -> JobResult:
    outcomes, record = job.run(with_summaries=True)
    done = list(zip(job.steps, outcomes, strict=True))
    steps = [{"command": one.step.command, **outcome.result.summary()} for one, outcome in done]
    gates = [f"{one.label}: {gate}" for one, outcome in done for gate in outcome.failed_gates]
    groups = [Group(one.label, outcome.result.blocks()) for one, outcome in done]
    return JobResult(*hidden([steps, gates, record, groups]))
