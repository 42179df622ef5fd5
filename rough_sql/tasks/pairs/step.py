"""The `pairs` command."""

from typing import Annotated

from rough_sql.errors import InputError
from rough_sql.io.results import ResultTable
from rough_sql.options import PathLike
from rough_sql.table import Table
from rough_sql.tasks.pairs import pairs
from rough_sql.tasks.pairs.settings import PairsSettings
from rough_sql.tasks.plan import plan
from rough_sql.tasks.plan.settings import PlanOnly, PlanSettings
from rough_sql.tasks.step import Outcome, SourceStep, TableOutputs, Writes


class PairsStep(SourceStep, TableOutputs, PairsSettings):
    out: Annotated[PathLike | None, "Write x, y and degree.", Writes.TABLE] = None
    plan: PlanOnly = False

    def check(self) -> None:
        super().check()
        if not self.out and not self.plan:
            raise InputError("Name a file for the pairs with --out.")

    def write_empty(self, table: Table) -> None:
        if self.out and not self.plan:
            columns = {"x": "bigint", "y": "bigint", "degree": "double"}
            ResultTable.empty(table.engine, columns).publish(self.out, table.source.paths)

    def run(self) -> Outcome:
        if self.plan or not self.out:
            return Outcome(plan.run(self.part(PlanSettings)))
        result = pairs.run(self)
        result.write(self.out)
        return Outcome(result)
