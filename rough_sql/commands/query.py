"""The query command."""

from pathlib import Path
from typing import Annotated

import typer

from rough_sql.commands.framework import Outcome, TableOutput
from rough_sql.options import RunOptions
from rough_sql.wording import counted


def query(
    db: Annotated[Path, typer.Argument(metavar="DB", help="A database from analyze --db.")],
    sql: Annotated[str, typer.Argument(metavar="SQL", help="One SELECT statement.")],
    out: Annotated[
        Path | None, typer.Option(help="Write the answer to a file."), TableOutput
    ] = None,
    memory_limit: Annotated[str | None, typer.Option(help="Memory for the query.")] = None,
    threads: Annotated[int | None, typer.Option(min=1, help="Worker threads.")] = None,
    wait: Annotated[float, typer.Option(help="Seconds to wait if the database is in use.")] = 0,
) -> Outcome:
    """Run SQL on saved results."""
    from rough_sql.tasks import query as querying

    options: RunOptions = {"wait": wait}
    if memory_limit:
        options["memory_limit"] = memory_limit
    if threads:
        options["threads"] = threads
    answer = querying.query(db, sql, **options)
    if out:
        answer.write(out)
        return Outcome(f"Wrote {counted(answer.count, 'row')} to {out}.", {"count": answer.count})
    return Outcome(str(answer), answer.summary)
