"""The options of `plan`."""

from typing import Annotated

from rough_sql.core.relations import relation_named
from rough_sql.table import LoadSettings
from rough_sql.tasks.settings import RelationName

PlanOnly = Annotated[bool, "Only estimate the pairs, the time and the disk space."]


class PlanSettings(LoadSettings):
    relation: RelationName = "mdvt"

    def check(self) -> None:
        super().check()
        relation_named(self.relation)
