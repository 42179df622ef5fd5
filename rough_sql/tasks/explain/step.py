"""The `explain` command."""

from rough_sql.io.database import may_hold_results
from rough_sql.tasks.explain import explain
from rough_sql.tasks.explain.settings import ExplainSettings
from rough_sql.tasks.step import Outcome, SourceStep


class ExplainStep(SourceStep, ExplainSettings):
    @property
    def needs_table(self) -> bool:
        return not may_hold_results(self.source, self)

    def run(self) -> Outcome:
        return Outcome(explain.run(self))
