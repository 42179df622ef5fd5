"""The `rules` command."""

from typing import Annotated, Literal

from rough_sql.options import PathLike
from rough_sql.tasks.rules import rules
from rough_sql.tasks.rules.settings import RulesSettings
from rough_sql.tasks.step import Outcome, SourceStep, Writes


class RulesStep(SourceStep, RulesSettings):
    out: Annotated[PathLike | None, "Write the JSON model, for classify.", Writes.RULE_MODEL] = None
    text: Annotated[PathLike | None, "Write every rule as text.", Writes.FILE] = None
    sql: Annotated[PathLike | None, "Write a SQL expression that predicts.", Writes.FILE] = None
    sql_dialect: Annotated[
        Literal["duckdb", "standard"], "duckdb, or standard for any database with typed columns."
    ] = "duckdb"

    def run(self) -> Outcome:
        result = rules.run(self)
        result.write(self.out, text=self.text, sql=self.sql, sql_dialect=self.sql_dialect)
        return Outcome(result)
