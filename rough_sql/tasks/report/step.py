"""The `report` command."""

from typing import Annotated

from rough_sql.display import Lines
from rough_sql.options import PathLike
from rough_sql.tasks.report import check_page_name, report
from rough_sql.tasks.report.settings import ReportSettings
from rough_sql.tasks.step import Message, Outcome, SourceStep, Writes


class ReportStep(SourceStep, ReportSettings):
    out: Annotated[PathLike, "The HTML page to write.", Writes.FILE]

    def check(self) -> None:
        super().check()
        check_page_name(self.out)

    def run(self) -> Outcome:
        result = report.run(self)
        result.write(self.out)
        return Outcome(Message([*result.blocks(), Lines(f"Wrote {self.out}.")], result.summary()))
