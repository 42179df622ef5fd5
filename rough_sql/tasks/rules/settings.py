"""The options of `rules`."""

from typing import Annotated, Literal

from rough_sql.settings import Count
from rough_sql.tasks.settings import TableSettings


class InductionSettings(TableSettings):
    """Which rules to look for. `evaluate rules` takes these too."""

    kind: Annotated[
        Literal["all", "certain", "possible"], "Which rules to induce: all, certain or possible."
    ] = "all"
    min_support: Annotated[Count, "Leave out rules that fewer rows than this support."] = 1
    max_rules: Annotated[
        Count | None, "Keep only this many rules: those that explain the most."
    ] = None


class RulesSettings(InductionSettings):
    command = "rules"
