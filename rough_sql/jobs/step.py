"""The `run` command."""

from dataclasses import field
from pathlib import Path
from typing import Annotated

from rough_sql.jobs import run
from rough_sql.jobs.file import read_keys
from rough_sql.options import PathLike, ResourceOptions
from rough_sql.tasks.step import Outcome, Step, WorkDir


class RunStep(Step, ResourceOptions, WorkDir):
    command = "run"

    job: Annotated[PathLike, "A TOML file of steps."] = field(kw_only=False)
    source: Annotated[str | None, "Read this in place of the job's."] = None

    def run(self) -> Outcome:
        # A scheduler's log should show the steps, so progress is on unless it is turned off.
        result = run(
            **{"progress": read_keys(Path(self.job)).get("progress", True), **self.given()}
        )
        return Outcome(result, result.failed_gates)
