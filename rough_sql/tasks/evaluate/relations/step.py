"""The `evaluate relations` command."""

from typing import Annotated

from rough_sql.options import PathLike
from rough_sql.tasks.evaluate.relations import evaluate_relations
from rough_sql.tasks.evaluate.relations.result import plot_format
from rough_sql.tasks.evaluate.relations.settings import EvaluateRelationsSettings
from rough_sql.tasks.step import Outcome, SourceStep, Writes


class EvaluateRelationsStep(SourceStep, EvaluateRelationsSettings):
    plot: Annotated[PathLike | None, "Draw the scores (.png, .svg or .pdf).", Writes.FILE] = None

    def check(self) -> None:
        super().check()
        if self.plot:
            plot_format(self.plot)

    def run(self) -> Outcome:
        result = evaluate_relations.run(self)
        if self.plot:
            result.plot(self.plot)
        return Outcome(result)
