"""The `check-labels` command."""

from typing import Annotated

from rough_sql.io.results import ResultTable, row_columns
from rough_sql.options import PathLike
from rough_sql.table import Table
from rough_sql.tasks.check_labels import check_labels
from rough_sql.tasks.check_labels.compute import output_fields
from rough_sql.tasks.check_labels.settings import CheckLabelsSettings
from rough_sql.tasks.step import Outcome, SourceStep, TableOutputs, Writes


class CheckLabelsStep(SourceStep, TableOutputs, CheckLabelsSettings):
    out: Annotated[
        PathLike | None, "Write each row's probability of its own decision.", Writes.TABLE
    ] = None

    def write_empty(self, table: Table) -> None:
        if self.out:
            columns = row_columns(table.id, output_fields(table))
            ResultTable.empty(table.engine, columns).publish(self.out, table.source.paths)

    def run(self) -> Outcome:
        result = check_labels.run(self)
        if self.out:
            result.write(self.out)
        return Outcome(result)
