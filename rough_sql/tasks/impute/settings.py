"""The options of `impute`."""

from typing import Annotated

from rough_sql.errors import InputError, check_choice
from rough_sql.options import Names, PathLike
from rough_sql.settings import Share
from rough_sql.tasks.impute.ensemble import ensemble_fills
from rough_sql.tasks.impute.mdvt import mdvt_fills
from rough_sql.tasks.impute.method import FillSettings, Method
from rough_sql.tasks.impute.model import ImputerModel
from rough_sql.tasks.impute.rough import rough_fills
from rough_sql.tasks.settings import DriftSettings, TableSettings

METHODS: dict[str, Method] = {
    "ensemble": ensemble_fills,
    "rough": rough_fills,
    "mdvt": mdvt_fills,
}


class ImputeSettings(DriftSettings, FillSettings, TableSettings):
    command = "impute"

    method: Annotated[str, "ensemble, rough or mdvt."] = "ensemble"
    min_confidence: Annotated[Share, "Leave a cell missing if its best degree is below this."] = 0.0
    fill: Annotated[
        Names | None, "Fill only these columns (a,b). The other attributes still predict."
    ] = None
    where: Annotated[str | None, "Fill only the rows that meet this SQL condition."] = None
    indicators: Annotated[bool, "Add a column NAME_missing, true where NAME had a hole."] = False
    model: Annotated[
        ImputerModel | PathLike | None, "Fill with this saved model, and fit nothing."
    ] = None

    def check(self) -> None:
        super().check()
        check_choice("--method", self.method, METHODS)
        if (self.weights == "uniform" or self.leave_rough) and self.method != "rough":
            raise InputError(
                "--weights and --leave-rough need --method rough. Add it, or drop them."
            )
        if self.model is not None and self.method != "ensemble":
            raise InputError(f"--method {self.method} has no saved model. Only the ensemble has.")
        if self.use_decision and self.method == "rough":
            raise InputError("--method rough always uses the decision. Leave out --use-decision.")
        if self.draws and self.method != "ensemble":
            raise InputError("--draws is for the ensemble. Leave out --method.")
        if self.draws and self.model is not None:
            raise InputError("--draws fits the ensemble anew for each draw. Leave out --model.")
        if self.draws and self.min_confidence:
            raise InputError("A draw is random, and has no degree. Leave out --min-confidence.")
