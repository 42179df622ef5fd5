"""An ensemble that is fitted once, saved, and applied to later batches."""

import io
import json
import tempfile
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Self

from rough_sql.display import Block, Displayed
from rough_sql.engine import Engine
from rough_sql.errors import InputError, check_version
from rough_sql.io.outputs import staged_file
from rough_sql.io.read import Source
from rough_sql.io.write import write_table
from rough_sql.options import LoadOptions, PathLike
from rough_sql.settings import task
from rough_sql.table import LoadSettings, Table
from rough_sql.table.codebook import Codebook
from rough_sql.tasks.impute.ensemble.filling import fill
from rough_sql.tasks.impute.ensemble.fitting import TABLES, Ensemble, fit, sliced
from rough_sql.tasks.impute.ensemble.predictor import Feature, Link, Predictor
from rough_sql.wording import counted, listed

FORMAT, FORMAT_VERSION = "rough-sql imputer", 1
_MANIFEST = "manifest.json"
_SETTLED = ("attributes", "discretize", "bins", "cuts", "categorical")
_PARTS = ("values", *TABLES)


class ImputerModel(Displayed):
    """A fitted ensemble: a zip archive of a JSON manifest and Parquet tables. It holds no code."""

    def __init__(self, content: bytes, path: Path | None = None) -> None:
        self.content, self._path = content, path
        name = str(path or "The model")
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                manifest = json.loads(archive.read(_MANIFEST))
                if manifest["format"] != FORMAT:
                    raise ValueError(manifest["format"])
                check_version(name, manifest["format_version"], FORMAT_VERSION)
                if archive.testzip() or {f"{p}.parquet" for p in _PARTS} - {*archive.namelist()}:
                    raise zipfile.BadZipFile
            self.codebook = Codebook.from_json(manifest["codebook"])
            self._predictors = [_predictor(saved) for saved in manifest["plans"]]
        except InputError:
            raise
        except (zipfile.BadZipFile, zlib.error, LookupError, TypeError, ValueError) as error:
            raise InputError(
                f"{name} is not an imputer model, or is damaged. Make one with --save-model."
            ) from error

    @classmethod
    def read(cls, path: PathLike) -> Self:
        try:
            return cls(Path(path).read_bytes(), Path(path))
        except OSError as error:
            raise InputError(f"Cannot read the model {path}: {error.strerror}.") from error

    def write(self, out: PathLike) -> None:
        with staged_file(out) as draft:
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
        if settled := [f"--{name}" for name in _SETTLED if name in settings.given()]:
            raise InputError(f"The model settles {', '.join(settled)}. Leave that out.")
        tables: dict[str, str] = {}

        def encode(engine: Engine, batch: Source, options: LoadOptions) -> Table:
            tables.update(self._unpack(engine))
            return self.codebook.encode(engine, batch, options, tables.pop("values"))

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
            advice = f"One fitted with --ignore {decision.name} would fill such rows better."
            table = replace(table, notices=(*table.notices, f"{notice} {advice}"))
        sizes = [c.size for c in (*self.codebook.attributes, decision) if c]
        candidates = fill(table, Ensemble(self._predictors, sizes, tables), audit)
        return replace(table, distinct_values=table.values), candidates

    def _unpack(self, engine: Engine) -> dict[str, str]:
        folder = tempfile.mkdtemp(dir=engine.folder)
        with zipfile.ZipFile(io.BytesIO(self.content)) as archive:
            files = {part: Path(archive.extract(f"{part}.parquet", folder)) for part in _PARTS}
        try:
            return {part: engine.store(engine.read(file)) for part, file in files.items()}
        except engine.query_errors as error:
            raise InputError("The model's tables are damaged. Fit it again.") from error


class FitSettings(LoadSettings):
    seed: int = 0


@task(FitSettings)
def fit_imputer(settings: FitSettings) -> ImputerModel:
    """Fit the ensemble to every attribute, since any of them may have holes in a later batch."""
    whole = settings.load()
    engine, content = whole.engine, io.BytesIO()
    with engine.scratch(), zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        table = sliced(whole)
        ensemble = fit(table, whole.attributes, settings.seed)
        manifest = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "codebook": Codebook.of(table).to_json(),
            "plans": [asdict(predictor) for predictor in ensemble.predictors],
        }
        _add(archive, _MANIFEST, json.dumps(manifest).encode())
        values = engine.view(
            "tasks/impute/saved_values",
            values=table.values,
            numbers=ensemble.tables["numbers"],
            positions=engine.constants(
                {"target": "int", "attribute": "int"},
                list(enumerate(column.index for column in table.attributes)),
            ),
        )
        folder = Path(tempfile.mkdtemp(dir=engine.folder))
        for part, rowset in {"values": values, **ensemble.tables}.items():
            file = folder / f"{part}.parquet"
            write_table(engine, [engine.view("tasks/impute/in_order", table=rowset)], file)
            _add(archive, file.name, file.read_bytes())
    if whole is not settings.source:
        whole.close()
    return ImputerModel(content.getvalue())


def _add(archive: zipfile.ZipFile, name: str, content: bytes) -> None:
    # A bare ZipInfo has a fixed date.
    archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)


def _predictor(saved: Mapping[str, Any]) -> Predictor:
    def feature(fields: Mapping[str, Any]) -> Feature:
        return Feature(int(fields["column"]), int(fields["shift"]), int(fields["size"]))

    links = (
        Link(tuple(map(feature, link["chain"])), float(link["weight"]), float(link["smoothing"]))
        for link in saved["links"]
    )
    return Predictor(feature(saved["target"]), tuple(links))
