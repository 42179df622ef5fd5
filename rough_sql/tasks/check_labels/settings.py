"""The options of `check-labels`."""

from typing import Annotated

from rough_sql.settings import Count
from rough_sql.tasks.settings import TableSettings


class CheckLabelsSettings(TableSettings):
    command = "check-labels"

    limit: Annotated[Count, "The most doubtful rows to list, with the evidence against each."] = 10
