"""The `query` command."""

from typing import Annotated

from rough_sql.display import Lines
from rough_sql.options import PathLike
from rough_sql.tasks.query import query
from rough_sql.tasks.query.settings import QuerySettings
from rough_sql.tasks.step import Message, Outcome, Step, Writes
from rough_sql.wording import counted


class QueryStep(Step, QuerySettings):
    command = "query"
    reads = Writes.DATABASE

    out: Annotated[PathLike | None, "Write the answer to a file.", Writes.TABLE] = None

    def run(self) -> Outcome:
        answer = query.run(self)
        if not self.out:
            return Outcome(answer)
        answer.write(self.out)
        written = f"Wrote {counted(answer.count, 'row')} to {self.out}."
        return Outcome(Message([Lines(written)], {"count": answer.count}))
