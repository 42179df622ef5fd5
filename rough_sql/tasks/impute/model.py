"""An ensemble that is fitted once, saved, and applied to later batches."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from rough_sql.display import Block, Displayed
from rough_sql.engine import Engine
from rough_sql.errors import InputError
from rough_sql.io.outputs import staged_file
from rough_sql.io.read import Source
from rough_sql.options import LoadOptions, PathLike
from rough_sql.settings import task
from rough_sql.table import LoadSettings, Table
from rough_sql.tasks.impute.ensemble.filling import fill
from rough_sql.tasks.impute.ensemble.fitting import Ensemble, fit, sliced
from rough_sql.tasks.impute.storage import FORMAT, pack, read_manifest, unpack_tables
from rough_sql.tasks.impute.widening import widened
from rough_sql.wording import counted, listed

_SETTLED = ("attributes", "discretize", "bins", "cuts", "categorical")


class ImputerModel(Displayed):
    """A fitted ensemble: a zip archive of a JSON manifest and Parquet tables. It holds no code."""

    def __init__(
        self, content: bytes, path: Path | None = None, inputs: Sequence[Path] = ()
    ) -> None:
        self.content, self._path, self._inputs = content, path, inputs
        self.codebook, self._predictors = read_manifest(content, path)

    @classmethod
    def read(cls, path: PathLike) -> Self:
        return cls(FORMAT.read_bytes(Path(path)), Path(path))

    def write(self, out: PathLike) -> None:
        with staged_file(out, self._inputs) as draft:
            draft.write_bytes(self.content)

    @property
    def attributes(self) -> list[str]:
        """The columns that the model fills. A batch must have them all."""
        return [column.name for column in self.codebook.attributes]

    def summary(self) -> dict[str, Any]:
        decision = self.codebook.decision
        return {"attributes": self.attributes, "decision": decision.name if decision else None}

    def blocks(self) -> list[Block]:
        names = self.attributes
        return [f"An imputer for {counted(len(names), 'attribute')}: {listed(names)}."]

    def apply(self, settings: LoadSettings, audit: bool) -> tuple[Table, str]:
        """The batch, coded as the model's table was, and its candidates."""
        settled = [f"--{name}" for name in _SETTLED if name in settings.given()]
        # With --save-model, the source is the table that was loaded with these very options.
        if settled and not isinstance(settings.source, Table):
            raise InputError(f"The model settles {', '.join(settled)}. Leave that out.")
        tables: dict[str, str] = {}

        def encode(engine: Engine, source: Source, options: LoadOptions) -> Table:
            if options.ignore_case and not self.codebook.ignore_case:
                raise InputError(
                    "The model was fitted without --ignore-case. Fit it again with it."
                )
            ignored = [column.index for column in source.named(options.ignore, "--ignore")]
            tables.update(unpack_tables(engine, self.content, self._path))
            batch = self.codebook.encode(engine, source, options, tables.pop("values"))
            if needed := [column.name for column in batch.attributes if column.index in ignored]:
                raise InputError(
                    f"--ignore names {listed(needed)}, which the model uses. Leave it in."
                )
            return widened(batch, self.codebook.attributes)

        table = settings.load(encode)
        if isinstance(settings.source, Table):
            table = encode(table.engine, table.source, table.options)
        if self._path:
            # No output may replace the model either.
            paths = (*table.source.paths, self._path)
            table = replace(table, source=replace(table.source, paths=paths))
        decision = self.codebook.decision
        if decision and not table.decision:
            notice = f"The model predicts from the decision {decision.name!r}, which is not here."
            advice = "One fitted without --use-decision would fill such rows better."
            table = replace(table, notices=(*table.notices, f"{notice} {advice}"))
        sizes = [c.size for c in (*self.codebook.attributes, decision) if c]
        try:
            return table, fill(table, Ensemble(self._predictors, sizes, tables), audit)
        except table.engine.query_errors as error:
            if not self._path:
                raise
            # The schema cannot tell whether the manifest and the tables belong together.
            cause = str(error).partition("\n")[0]
            raise FORMAT.damaged(self._path, f"its parts do not fit ({cause})") from error


class FitSettings(LoadSettings):
    seed: int = 0
    use_decision: bool = False


@task(FitSettings)
def fit_imputer(settings: FitSettings) -> ImputerModel:
    """Fit the ensemble to every attribute, since any of them may have holes in a later batch."""
    whole = settings.load()
    engine = whole.engine
    with engine.scratch():
        table = sliced(whole if settings.use_decision else replace(whole, decision=None))
        ensemble = fit(table, whole.attributes, settings.seed)
        values = engine.view(
            "tasks/impute/saved_values",
            values=table.values,
            numbers=ensemble.tables["numbers"],
            positions=engine.constants(
                {"target": "int", "attribute": "int"},
                list(enumerate(column.index for column in table.attributes)),
            ),
        )
        content = pack(table, ensemble.predictors, {"values": values, **ensemble.tables})
    if not isinstance(settings.source, Table):
        whole.close()
    return ImputerModel(content, inputs=whole.source.paths)
