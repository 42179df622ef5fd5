"""The options of `impute`."""

from typing import Annotated

from rough_sql.errors import InputError, check_choice
from rough_sql.options import PathLike
from rough_sql.settings import Share
from rough_sql.tasks.impute.ensemble import ensemble_candidates
from rough_sql.tasks.impute.mdvt import mdvt_candidates
from rough_sql.tasks.impute.method import FillSettings, Method
from rough_sql.tasks.impute.model import ImputerModel
from rough_sql.tasks.impute.rough import rough_candidates
from rough_sql.tasks.settings import TableSettings

METHODS: dict[str, Method] = {
    "ensemble": ensemble_candidates,
    "rough": rough_candidates,
    "mdvt": mdvt_candidates,
}


class ImputeSettings(FillSettings, TableSettings):
    command = "impute"

    method: Annotated[str, "ensemble, rough or mdvt."] = "ensemble"
    min_confidence: Annotated[Share, "Leave a cell missing if its best degree is below this."] = 0.0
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
