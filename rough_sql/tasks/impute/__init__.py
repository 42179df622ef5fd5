"""Filling a table's missing cells."""

from dataclasses import replace

from rough_sql.errors import InputError
from rough_sql.settings import task
from rough_sql.table.drift.comparison import measure_drift
from rough_sql.table.empty import encode_even_if_empty
from rough_sql.tasks.impute.compute import compute_imputation
from rough_sql.tasks.impute.filled import DRAW
from rough_sql.tasks.impute.method import CANDIDATE_COLUMNS, Fills
from rough_sql.tasks.impute.model import ImputerModel
from rough_sql.tasks.impute.result import Imputation
from rough_sql.tasks.impute.selection import select
from rough_sql.tasks.impute.settings import METHODS, ImputeSettings
from rough_sql.tasks.impute.widening import widened

__all__ = ["METHODS", "Imputation", "impute"]


@task(ImputeSettings)
def impute(settings: ImputeSettings) -> Imputation:
    """Fill the attributes' missing cells.

    `fill` and `where` pick the columns and rows. Free text and nearly empty columns are filled only
    if `fill` names them. With `draws`, the table comes that many times, each with random fills.
    A cell whose best candidate has a degree below `min_confidence` stays missing. Without
    `audit`, only the best candidate of each cell is kept, which is faster on a large table.
    A `model` from `fit_imputer`, or the path of a saved one, is applied in place of a new fit.
    The result's `drift` then says how far the table has moved from the fitted one.
    Where the rough method's donors disagree, `weights` gives the candidates' degrees, and
    `leave_rough` leaves the cell missing.
    """
    model = settings.model
    if model is None:
        table = settings.load(encode_even_if_empty)
        if settings.draws and any(column.name.lower() == DRAW for column in table.source.columns):
            raise InputError(f"--draws adds a column {DRAW!r}, and the table has one. Rename that.")
        selection = select(table, settings.fill, settings.where, unfit=None)
        if table.rows:
            fills = METHODS[settings.method](table, selection.wanted, settings)
        else:
            fills = Fills([table.engine.empty(CANDIDATE_COLUMNS)])
        return compute_imputation(selection, fills, settings)
    model = model if isinstance(model, ImputerModel) else ImputerModel.read(model)
    if settings.use_decision and not model.codebook.decision:
        raise InputError("The model was fitted without a decision. Leave out --use-decision.")
    batch = model.coded(settings)
    table = widened(batch, model.codebook.attributes)
    selection = select(table, settings.fill, settings.where, model.unfit(batch))
    drift = (
        measure_drift(batch, model.codebook, model.baseline, settings.drift_ignore)
        if settings.measure_drift
        else None
    )
    fills = model.fills(batch, selection.wanted, settings.audit)
    return replace(compute_imputation(selection, fills, settings), drift=drift)
