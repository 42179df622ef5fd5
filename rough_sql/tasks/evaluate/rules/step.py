"""The `evaluate rules` command."""

from typing import Annotated

from rough_sql.settings import Share
from rough_sql.tasks.evaluate.rules import evaluate_rules
from rough_sql.tasks.evaluate.rules.settings import EvaluateRulesSettings
from rough_sql.tasks.step import Outcome, SourceStep


class EvaluateRulesStep(SourceStep, EvaluateRulesSettings):
    min_accuracy: Annotated[Share | None, "Exit with 3 if the accuracy is lower."] = None

    def run(self) -> Outcome:
        result, failed = evaluate_rules.run(self), []
        if self.min_accuracy is not None and result.accuracy < self.min_accuracy:
            failed.append(
                f"The accuracy {result.accuracy:.6g} is below --min-accuracy {self.min_accuracy:g}."
            )
        return Outcome(result, failed)
