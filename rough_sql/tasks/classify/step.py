"""The `classify` command."""

from typing import Annotated

from rough_sql.options import PathLike
from rough_sql.tasks.classify import classify
from rough_sql.tasks.classify.settings import ClassifySettings
from rough_sql.tasks.step import Outcome, SourceStep, Writes


class ClassifyStep(SourceStep, ClassifySettings):
    reads = Writes.RULE_MODEL

    out: Annotated[PathLike, "Write each row's prediction.", Writes.TABLE]

    @property
    def needs_table(self) -> bool:
        return False

    def run(self) -> Outcome:
        result = classify.run(self)
        result.write(self.out)
        return Outcome(result)
