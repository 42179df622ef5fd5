"""The `run` command."""

from collections.abc import Sequence
from dataclasses import field
from pathlib import Path
from typing import Annotated

from rough_sql.errors import InputError
from rough_sql.jobs import run_keys
from rough_sql.jobs.file import read_keys
from rough_sql.options import PathLike, ResourceOptions
from rough_sql.tasks.step import Outcome, Step, WorkDir


class RunStep(Step, ResourceOptions, WorkDir):
    command = "run"

    job: Annotated[PathLike, "A TOML file of steps."] = field(kw_only=False)
    source: Annotated[str | None, "Read this in place of the job's."] = None
    set: Annotated[
        Sequence[str], "NAME=VALUE, for the file's ${NAME} (default: the environment). Repeatable."
    ] = ()

    def run(self) -> Outcome:
        # The entry is not quoted back, since it may be a secret.
        if not all("=" in entry for entry in self.set):
            raise InputError("--set must look like NAME=VALUE.")
        values = dict(entry.split("=", 1) for entry in self.set)
        # A scheduler's log should show the steps, so progress is on unless it is turned off.
        keys = {"progress": True} | read_keys(Path(self.job))
        settings = {k: v for k, v in self.given().items() if k not in ("job", "set")}
        result = run_keys(keys, Path(self.job), values, settings)
        return Outcome(result, result.failed_gates)
