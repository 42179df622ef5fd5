"""The `impute` command."""

from dataclasses import replace
from typing import Annotated

from rough_sql.errors import InputError
from rough_sql.io.outputs import drafted
from rough_sql.options import PathLike
from rough_sql.settings import Amount
from rough_sql.tasks.impute import impute
from rough_sql.tasks.impute.model import fit_imputer
from rough_sql.tasks.impute.settings import ImputeSettings
from rough_sql.tasks.settings import MaxDrift
from rough_sql.tasks.step import Outcome, SourceStep, TableOutputs, Writes, exceeds
from rough_sql.wording import counted


class ImputeStep(SourceStep, TableOutputs, ImputeSettings):
    reads = Writes.IMPUTER_MODEL

    out: Annotated[PathLike, "Where to write the filled table.", Writes.TABLE]
    cells: Annotated[
        PathLike | None, "Where to write every candidate, with its degree and basis.", Writes.TABLE
    ] = None
    save_model: Annotated[
        PathLike | None, "Where to save the fitted ensemble, for --model.", Writes.IMPUTER_MODEL
    ] = None
    max_unfilled: Annotated[
        Amount | None, "Exit with 3 if more cells stay missing (below 1: a share of the missing)."
    ] = None
    max_drift: MaxDrift = None

    def check(self) -> None:
        super().check()
        if self.max_drift is not None and self.model is None:
            raise InputError("--max-drift compares with a saved model. Name one with --model.")
        if self.save_model and (self.model or self.method != "ensemble"):
            raise InputError("--save-model fits a new ensemble. Leave out --model and --method.")
        if self.draws and (self.cells or self.save_model):
            raise InputError(
                "Draws have no audit or one model. Leave out --cells and --save-model."
            )

    @property
    def needs_table(self) -> bool:
        return self.model is None

    @property
    def needs_rows(self) -> bool:
        return self.save_model is not None

    def run(self) -> Outcome:
        table = self.load() if self.save_model else None
        fitted = table and fit_imputer(table, seed=self.seed, use_decision=self.use_decision)
        model, audit = fitted or self.model, self.cells is not None
        settings = self.part(ImputeSettings)
        result = impute.run(replace(settings, model=model, audit=audit, measure_drift=not fitted))
        failed = result.drift.failed_gates(self.max_drift) if result.drift else []
        with drafted([self.save_model], table.source.paths if table else ()) as (draft,):
            if fitted and draft:
                draft.write_bytes(fitted.content)
            result.write(self.out, cells=self.cells)
        # A hole that --fill or --where leaves out was never meant to be filled.
        unfilled, asked = result.unfilled - result.excluded, result.missing - result.excluded
        if exceeds(unfilled, asked, self.max_unfilled):
            failed.append(
                f"Left {unfilled:,} of {counted(asked, 'missing cell')} unfilled, "
                f"which is more than --max-unfilled {self.max_unfilled:g}."
            )
        return Outcome(result, failed, result.inputs)
