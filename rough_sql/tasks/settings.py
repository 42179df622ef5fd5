"""The settings that several tasks share."""

from typing import Annotated, ClassVar

from rough_sql.core.relations import RELATIONS, Relation, relation_named
from rough_sql.core.threshold import Threshold, given_threshold
from rough_sql.engine import wants_spark
from rough_sql.errors import InputError
from rough_sql.options import Names
from rough_sql.settings import Settings, Share
from rough_sql.table import LoadSettings, SourceSettings, Table

Concept = Annotated[str | None, "A SQL condition whose rows are the concept."]
RelationName = Annotated[str, f"One of {', '.join(RELATIONS)}."]
MaxDrift = Annotated[
    Share | None, "Exit with 3 if a column has drifted further from the model's table, such as 0.2."
]

ON_SPARK = ("analyze", "pairs", "impute", "classify")


class TaskSettings(SourceSettings):
    command: ClassVar[str]

    def check(self) -> None:
        super().check()
        source = self.source
        is_loaded_on_spark = isinstance(source, Table) and wants_spark(source.engine.options, None)
        if self.command not in ON_SPARK and (is_loaded_on_spark or wants_spark(self, self.source)):
            raise InputError(
                f"Spark runs only {', '.join(ON_SPARK)}, and not {self.command}. "
                "Run it on the default engine, over a file or a Polars or pandas frame."
            )


class TableSettings(TaskSettings, LoadSettings):
    """For a task that works on a coded table."""


class DriftSettings(Settings):
    """For a task that applies a saved model."""

    drift_ignore: Annotated[
        Names, "Columns that are expected to move, and are not compared for drift (a,b)."
    ] = ()
    measure_drift: bool = True
    """Whether the batch is compared with the fitted table. If not, the result's `drift` is None."""


class RelationSettings(TableSettings):
    """For a task that needs each row's class."""

    relation: RelationName = "mdvt"
    threshold: Annotated[
        float | str, "For a relation with degrees: auto, or the least degree, in (0, 1]."
    ] = "auto"

    def check(self) -> None:
        super().check()
        self.relation_and_threshold()

    def relation_and_threshold(self) -> tuple[Relation, Threshold | None]:
        """The threshold is None unless one is given."""
        relation = relation_named(self.relation)
        return relation, given_threshold(self.threshold, relation)
