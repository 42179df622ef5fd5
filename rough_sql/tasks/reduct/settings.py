"""The options of `reduct`."""

from typing import Annotated

from msgspec import Meta

from rough_sql.tasks.settings import RelationSettings


class ReductSettings(RelationSettings):
    command = "reduct"

    epsilon: Annotated[
        float,
        Meta(ge=0, lt=1),
        "The share of the positive rows that the reduct may lose.",
    ] = 0.0
    significance: Annotated[bool, "Measure what is lost without each attribute."] = False
    all_reducts: Annotated[bool, "List every reduct of a small table.", "--all"] = False
