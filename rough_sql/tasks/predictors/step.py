"""The `predictors` command."""

from rough_sql.tasks.predictors import predictors
from rough_sql.tasks.predictors.settings import PredictorsSettings
from rough_sql.tasks.step import Outcome, SourceStep


class PredictorsStep(SourceStep, PredictorsSettings):
    def run(self) -> Outcome:
        return Outcome(predictors.run(self))
