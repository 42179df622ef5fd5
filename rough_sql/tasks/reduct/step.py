"""The `reduct` command."""

from rough_sql.tasks.reduct import reduct
from rough_sql.tasks.reduct.settings import ReductSettings
from rough_sql.tasks.step import Outcome, SourceStep


class ReductStep(SourceStep, ReductSettings):
    def run(self) -> Outcome:
        return Outcome(reduct.run(self))
