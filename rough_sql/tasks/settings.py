"""The settings that several tasks share."""

from typing import Annotated, ClassVar

from rough_sql.core.relations import RELATIONS, relation_named
from rough_sql.core.threshold import given_threshold
from rough_sql.engine import wants_spark
from rough_sql.errors import InputError
from rough_sql.table import LoadSettings, SourceSettings, Table

Concept = Annotated[str | None, "A SQL condition whose rows are the concept."]
RelationName = Annotated[str, f"One of {', '.join(RELATIONS)}."]

_ON_SPARK = ("analyze", "pairs", "impute")


class TaskSettings(SourceSettings):
    command: ClassVar[str]

    def check(self) -> None:
        super().check()
        is_loaded_on_spark = (
            isinstance(self.source, Table) and self.source.engine.dialect == "spark"
        )
        if self.command not in _ON_SPARK and (is_loaded_on_spark or wants_spark(self, self.source)):
            raise InputError(
                f"Spark runs only {', '.join(_ON_SPARK)}, and not {self.command}. "
                "Run it on the default engine, over a file or a Polars or pandas frame."
            )


class TableSettings(TaskSettings, LoadSettings):
    """For a task that works on a coded table."""


class RelationSettings(TableSettings):
    """For a task that needs each row's class."""

    relation: RelationName = "mdvt"
    threshold: Annotated[
        float | str, "For a relation with degrees: auto, or the least degree, in (0, 1]."
    ] = "auto"

    def check(self) -> None:
        super().check()
        given_threshold(self.threshold, relation_named(self.relation))
