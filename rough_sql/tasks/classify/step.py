"""The `classify` command."""

from typing import Annotated

from rough_sql.options import PathLike
from rough_sql.tasks.classify import classify
from rough_sql.tasks.classify.settings import ClassifySettings
from rough_sql.tasks.settings import MaxDrift
from rough_sql.tasks.step import Outcome, SourceStep, TableOutputs, Writes


class ClassifyStep(SourceStep, TableOutputs, ClassifySettings):
    reads = Writes.RULE_MODEL

    out: Annotated[PathLike, "Write each row's prediction.", Writes.TABLE]
    max_drift: MaxDrift = None

    @property
    def needs_table(self) -> bool:
        return False

    def run(self) -> Outcome:
        result = classify.run(self)
        failed = result.drift.failed_gates(self.max_drift) if result.drift else []
        result.write(self.out)
        return Outcome(result, failed, result.inputs)
