"""The options of `evaluate imputers`."""

from typing import Annotated

from rough_sql.options import Names
from rough_sql.tasks.evaluate.settings import HidingSettings, chosen_names
from rough_sql.tasks.impute import METHODS


class EvaluateImputersSettings(HidingSettings):
    command = "evaluate imputers"

    methods: Annotated[Names | None, "The methods to score (a,b; default: all)."] = None
    use_decision: Annotated[bool, "Let the ensemble and mdvt use the decision, as rough does."] = (
        False
    )

    def check(self) -> None:
        super().check()
        self.names()

    def names(self) -> list[str]:
        return chosen_names("--methods", self.methods, METHODS)
