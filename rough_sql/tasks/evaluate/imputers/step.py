"""The `evaluate imputers` command."""

from rough_sql.tasks.evaluate.imputers import evaluate_imputers
from rough_sql.tasks.evaluate.imputers.settings import EvaluateImputersSettings
from rough_sql.tasks.step import Outcome, SourceStep


class EvaluateImputersStep(SourceStep, EvaluateImputersSettings):
    def run(self) -> Outcome:
        return Outcome(evaluate_imputers.run(self))
