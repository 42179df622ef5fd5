"""Filling a table's missing cells."""

from rough_sql.settings import task
from rough_sql.tasks.impute.compute import compute_imputation
from rough_sql.tasks.impute.model import ImputerModel
from rough_sql.tasks.impute.result import Imputation
from rough_sql.tasks.impute.settings import METHODS, ImputeSettings

__all__ = ["METHODS", "Imputation", "impute"]


@task(ImputeSettings)
def impute(settings: ImputeSettings) -> Imputation:
    """Fill the attributes' missing cells.

    A cell whose best candidate has a degree below `min_confidence` stays missing. Without
    `audit`, only the best candidate of each cell is kept, which is faster on a large table.
    A `model` from `fit_imputer`, or the path of a saved one, is applied in place of a new fit.
    Where the rough method's donors disagree, `weights` gives the candidates' degrees, and
    `leave_rough` leaves the cell missing.
    """
    method, min_confidence, model = settings.method, settings.min_confidence, settings.model
    if model is None:
        table = settings.load()
        candidates = METHODS[method](table, settings)
    else:
        model = model if isinstance(model, ImputerModel) else ImputerModel.read(model)
        table, candidates = model.apply(settings, settings.audit)
    return compute_imputation(table, method, candidates, min_confidence, is_batch=model is not None)
