"""The `query` command."""

from typing import Annotated

from rough_sql.display import Lines
from rough_sql.io.places import Output
from rough_sql.options import PathLike
from rough_sql.tasks.query import query
from rough_sql.tasks.query.settings import QuerySettings
from rough_sql.tasks.step import Message, Outcome, Step, TableOutputs, Writes
from rough_sql.wording import counted


class QueryStep(Step, TableOutputs, QuerySettings):
    command = "query"
    reads = Writes.DATABASE

    out: Annotated[PathLike | None, "Write the answer to a file.", Writes.TABLE] = None

    def run(self) -> Outcome:
        answer = query.run(self)
        if not self.out:
            return Outcome(answer)
        answer.write(self.out)
        written = f"Wrote {counted(answer.count, 'row')} to {Output.of(self.out).name}."
        return Outcome(Message([Lines(written)], {"count": answer.count}))
