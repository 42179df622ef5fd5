"""The options of `evaluate relations`."""

from typing import Annotated

from rough_sql.core.relations import RELATIONS
from rough_sql.options import Names
from rough_sql.tasks.evaluate.settings import HidingSettings, Rates, Repeats, chosen_names


class EvaluateRelationsSettings(HidingSettings):
    command = "evaluate relations"

    relations: Annotated[
        Names | None, "The relations to score (a,b; default: all symmetric ones)."
    ] = None
    rates: Rates = "0.1,0.3,0.5"
    repeats: Repeats = 10

    def check(self) -> None:
        super().check()
        self.names()

    def names(self) -> list[str]:
        symmetric = [name for name, relation in RELATIONS.items() if relation.symmetric]
        return chosen_names("--relations", self.relations, symmetric)
