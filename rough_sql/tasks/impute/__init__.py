"""Filling a table's missing cells."""

from typing import Unpack

from rough_sql.errors import InputError, check_choice
from rough_sql.io.outputs import PathLike
from rough_sql.io.read import SourceLike
from rough_sql.options import LoadOptions
from rough_sql.table import Table, load
from rough_sql.tasks.impute.compute import compute_imputation
from rough_sql.tasks.impute.ensemble import ensemble_candidates
from rough_sql.tasks.impute.mdvt import mdvt_candidates
from rough_sql.tasks.impute.method import Method, Request
from rough_sql.tasks.impute.model import ImputerModel
from rough_sql.tasks.impute.result import Imputation
from rough_sql.tasks.impute.rough import rough_candidates

__all__ = ["METHODS", "Imputation", "impute"]

METHODS: dict[str, Method] = {
    "ensemble": ensemble_candidates,
    "rough": rough_candidates,
    "mdvt": mdvt_candidates,
}


def impute(
    source: SourceLike | Table,
    *,
    method: str = "ensemble",
    min_confidence: float = 0.0,
    weights: str = "probabilistic",
    leave_rough: bool = False,
    audit: bool = True,
    seed: int = 0,
    model: ImputerModel | PathLike | None = None,
    **options: Unpack[LoadOptions],
) -> Imputation:
    """Fill the attributes' missing cells.

    A cell whose best candidate has a degree below `min_confidence` stays missing. Without
    `audit`, only the best candidate of each cell is kept, which is faster on a large table.
    A `model` from `fit_imputer`, or the path of a saved one, is applied in place of a new fit.
    Where the rough method's donors disagree, `weights` gives the candidates' degrees, and
    `leave_rough` leaves the cell missing.
    """
    check_choice("--method", method, METHODS)
    check_choice("--weights", weights, ("probabilistic", "uniform"))
    request = Request(audit, seed, uniform=weights == "uniform", leave_rough=leave_rough)
    if (request.uniform or leave_rough) and method != "rough":
        raise InputError("--weights and --leave-rough need --method rough. Add it, or drop them.")
    if not 0 <= min_confidence <= 1:
        raise InputError(f"--min-confidence must be from 0 to 1, not {min_confidence}.")
    if model is None:
        table = load(source, **options)
        candidates = METHODS[method](table, request)
    elif method == "ensemble":
        model = model if isinstance(model, ImputerModel) else ImputerModel.read(model)
        table, candidates = model.apply(source, options, audit)
    else:
        raise InputError(f"--method {method} has no saved model. Only the ensemble has.")
    return compute_imputation(table, method, candidates, min_confidence)
