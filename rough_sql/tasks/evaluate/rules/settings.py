"""The options of `evaluate rules`."""

from typing import Annotated

from msgspec import Meta

from rough_sql.tasks.rules.settings import InductionSettings


class EvaluateRulesSettings(InductionSettings):
    command = "evaluate rules"

    folds: Annotated[int, Meta(ge=2, le=100), "How many parts to split the rows into."] = 5
    hide: Annotated[float, Meta(ge=0, lt=1), "A share of the cells to hide first."] = 0.0
    seed: Annotated[int, "Seeds the folds and the hiding."] = 0
