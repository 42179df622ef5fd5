"""The options of `report`."""

from typing import Annotated

from rough_sql.tasks.settings import RelationSettings


class ReportSettings(RelationSettings):
    command = "report"

    reduct: Annotated[
        bool | None, "Find a reduct and each attribute's significance (default: on a small table)."
    ] = None
