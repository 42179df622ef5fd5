"""The run command."""

from pathlib import Path
from typing import Annotated

import typer

from rough_sql.commands.framework import Outcome


def run(
    job: Annotated[Path, typer.Argument(metavar="JOB", help="A TOML file of steps.")],
    source: Annotated[str | None, typer.Option(help="Read this in place of the job's.")] = None,
    work_dir: Annotated[
        Path | None, typer.Option(help="Save finished chunks here, and resume from them.")
    ] = None,
    wait: Annotated[
        float | None, typer.Option(help="Seconds to wait for a database that is in use.")
    ] = None,
    memory_limit: Annotated[str | None, typer.Option(help="Memory for the engine.")] = None,
    threads: Annotated[int | None, typer.Option(help="Worker threads.")] = None,
    progress: Annotated[
        bool | None, typer.Option(help="Log the steps on stderr (the default).", show_default=False)
    ] = None,
) -> Outcome:
    """Run several steps over one load of a table. Options given here replace the file's."""
    from rough_sql import jobs
    from rough_sql.jobs import file as job_file

    if progress is None:
        progress = job_file.read_settings(job).get("progress", True)
    given = {
        "source": source,
        "work_dir": work_dir,
        "wait": wait,
        "memory_limit": memory_limit,
        "threads": threads,
        "progress": progress,
    }
    result = jobs.run(job, **{name: value for name, value in given.items() if value is not None})
    return Outcome(str(result), result.summary(), result.failed_gates)
