"""An ensemble that is fitted once, saved, and applied to later batches."""

from collections.abc import Collection, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
import pyarrow.parquet as pq

from rough_sql.display import Block, Displayed
from rough_sql.engine import Engine
from rough_sql.errors import InputError
from rough_sql.io.outputs import drafted_file
from rough_sql.io.places import Input, path_or_url
from rough_sql.io.read import Source
from rough_sql.options import LoadOptions, PathLike
from rough_sql.settings import task
from rough_sql.table import LoadSettings, Table
from rough_sql.tasks.impute.ensemble import by_position, fit_ensemble, saved_fills
from rough_sql.tasks.impute.ensemble.model import Ensemble
from rough_sql.tasks.impute.method import Fills
from rough_sql.tasks.impute.selection import Reason, unfit_columns
from rough_sql.tasks.impute.storage import FORMAT, blaming_the_file, pack, stored_values, unpack
from rough_sql.urls import Url
from rough_sql.wording import counted, listed

_SETTLED = ("attributes", "discretize", "bins", "cuts", "categorical")


class ImputerModel(Displayed):
    """A fitted ensemble: a zip archive of a JSON manifest and arrays. It holds no code."""

    def __init__(
        self, content: bytes, path: Path | Url | None = None, inputs: Sequence[Input] = ()
    ) -> None:
        self.content, self.path, self._inputs = content, path, inputs
        self.codebook, self.ensemble, self._unfit, self.baseline = unpack(content, path)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.content, self.path, self._inputs)

    @classmethod
    def read(cls, path: PathLike) -> Self:
        place = path_or_url(path)
        return cls(FORMAT.read_bytes(place), place)

    def write(self, out: PathLike) -> None:
        with drafted_file(out, self._inputs) as draft:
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

    def coded(self, settings: LoadSettings) -> Table:
        """The batch, coded as the model's table was."""
        settled = [f"--{name}" for name in _SETTLED if name in settings.given()]
        # With --save-model, the source is the table that was loaded with these very options.
        if settled and not isinstance(settings.source, Table):
            raise InputError(f"The model settles {', '.join(settled)}. Leave that out.")

        def encode(engine: Engine, source: Source, options: LoadOptions) -> Table:
            if options.ignore_case and not self.codebook.ignore_case:
                raise InputError(
                    "The model was fitted without --ignore-case. Fit it again with it."
                )
            passed = {"--ignore": source.named(options.ignore, "--ignore")}
            for option, name in ("--decision", options.decision), ("--id", options.id):
                # A batch may lack the decision.
                with suppress(InputError):
                    passed[option] = [source.column(name, option)] if name else []
            values = stored_values(engine, self.content, self.path)
            batch = self.codebook.encode(engine, source, options, values)
            for option, columns in passed.items():
                indexes = {column.index for column in columns}
                if needed := [c.name for c in batch.attributes if c.index in indexes]:
                    raise InputError(
                        f"{option} names {listed(needed)}, which the model uses as an attribute. "
                        f"Leave it in, or fit the model again with that {option}."
                    )
            return batch

        table = settings.load(encode)
        if isinstance(settings.source, Table):
            loaded, table = table, encode(table.engine, table.source, table.options)
            if {c.index for c in loaded.attributes} == {c.index for c in table.attributes}:
                # The columns that loading left out are reported as they are without a model.
                notices = tuple(dict.fromkeys((*loaded.notices, *table.notices)))
                table = replace(table, empty=loaded.empty, notices=notices)
        if self.path:
            # No output may replace the model either.
            paths = (*table.source.paths, self.path)
            table = replace(table, source=replace(table.source, paths=paths))
        decision = self.codebook.decision
        if decision and not table.decision:
            notice = f"The model predicts from the decision {decision.name!r}, which is not here."
            advice = "One fitted without --use-decision would fill such rows better."
            table = replace(table, notices=(*table.notices, f"{notice} {advice}"))
        return table

    def unfit(self, batch: Table) -> dict[str, Reason]:
        """The columns that are filled only if they are named, under the batch's names."""
        pairs = zip(batch.attributes, self.codebook.attributes, strict=True)
        return {new.name: self._unfit[old.name] for new, old in pairs if old.name in self._unfit}

    def fills(self, batch: Table, wanted: Collection[int], audit: bool) -> Fills:
        saved, decision = self.codebook.attributes, self.codebook.decision
        own = dict(zip((*saved, decision), (*batch.attributes, batch.decision), strict=True))
        if isinstance(self.ensemble, Ensemble):
            order = by_position(saved, decision)
        else:
            order = [column for column in own if column]
        # A batch's column has one code more, for the values that the model never saw.
        columns = [(new := own[old]) and replace(new, size=old.size) for old in order]
        errors = batch.engine.query_errors
        with blaming_the_file(self.path, errors) if self.path else nullcontext():
            return saved_fills(batch, columns, self.ensemble, wanted, audit)


class FitSettings(LoadSettings):
    seed: int = 0
    use_decision: bool = False


@task(FitSettings)
def fit_imputer(settings: FitSettings) -> ImputerModel:
    """Fit the ensemble to every attribute, since any of them may have holes in a later batch."""
    table = settings.load()
    table = replace(table, decision=table.require_decision() if settings.use_decision else None)
    with table.engine.scratch():
        ensemble = fit_ensemble(table, settings.seed)
        content = pack(table, ensemble, _saved_values(table, ensemble), unfit_columns(table))
    if not isinstance(settings.source, Table):
        table.close()
    return ImputerModel(content, inputs=table.source.paths)


def _saved_values(table: Table, ensemble: Ensemble) -> str:
    engine, columns = table.engine, by_position(table.attributes, table.decision)
    path = engine.new_file("numbers.parquet")
    schema = pa.schema({"attribute": pa.int32(), "code": pa.int32(), "number": pa.float64()})
    with pq.ParquetWriter(path, schema) as file:
        for position, scale in ensemble.scales.items():
            if scale.is_cut:
                indexes = [columns[position].index] * len(scale.codes)
                file.write_table(pa.table([indexes, scale.codes, scale.numbers], schema=schema))
    numbers = engine.store_file(path)
    known = table.values_among(numbers)
    return engine.view(
        "tasks/impute/saved_values", values=table.values, known=known, numbers=numbers
    )
