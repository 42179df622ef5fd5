"""An imputer model's file: a zip archive of a manifest, the table's values and the ensemble."""

import hashlib
import io
import json
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import Struct, field

from rough_sql.engine import Engine
from rough_sql.errors import InputError, cause
from rough_sql.io.models import ModelFormat
from rough_sql.io.write import write_table
from rough_sql.options import DateOrder, DecimalMark, PathLike
from rough_sql.table import Column, Table
from rough_sql.table.codebook import Codebook
from rough_sql.table.drift.baseline import Baseline
from rough_sql.table.drift.fitting import fit_baseline
from rough_sql.table.durations import duration_unit
from rough_sql.table.notation import notation_options
from rough_sql.table.tokens import LOST, MissingTokens, SavedTokens
from rough_sql.tasks.impute.ensemble.model import Ensemble
from rough_sql.tasks.impute.ensemble.predictor import Feature, Predictor
from rough_sql.tasks.impute.ensemble.version1 import TABLES, ChainModel
from rough_sql.tasks.impute.selection import Reason

_MANIFEST, _VALUES, _ENSEMBLE = "manifest.json", "values.parquet", "ensemble.msgpack"


class _Options(Struct, omit_defaults=True):
    missing: list[str]
    ignore_case: bool = False
    decimal: DecimalMark | None = None
    dates: DateOrder | None = None
    column_tokens: SavedTokens | None = None
    """From format version 2."""


class _Codebook(Struct):
    attributes: tuple[Column, ...]
    decision: Column | None
    options: _Options

    @property
    def columns(self) -> list[Column]:
        return [column for column in (*self.attributes, self.decision) if column]


class _Manifest(Struct, omit_defaults=True):
    codebook: _Codebook
    digest: str | None = None
    """Ties the ensemble to the columns. Version 1 has predictors instead."""
    unfit: dict[str, Reason] = {}
    baseline: Baseline | None = None
    predictors: Sequence[Predictor] = field(name="plans", default=())

    def __post_init__(self) -> None:
        columns = self.codebook.columns
        if not all(0 <= n < 2**30 for c in columns for n in (c.index, c.size)):
            raise ValueError("a column has an impossible index or size")
        if self.digest is None:
            targets = [predictor.target.column for predictor in self.predictors]
            if targets != list(range(len(self.codebook.attributes))):
                raise ValueError("not every column has its predictor")
        for predictor in self.predictors:
            if not predictor.links:
                raise ValueError("a predictor has no links")
            used = (feature for link in predictor.links for feature in link.chain)
            if not all(_fits(feature, columns) for feature in (predictor.target, *used)):
                raise ValueError("a predictor uses a column that the model does not have")


FORMAT = ModelFormat(
    "rough-sql imputer",
    version=2,
    schema=_Manifest,
    noun="an imputer model",
    advice="Make one with --save-model.",
)


class Saved(NamedTuple):
    codebook: Codebook
    ensemble: Ensemble | ChainModel
    unfit: dict[str, Reason]
    baseline: Baseline | None = None


def pack(table: Table, ensemble: Ensemble, values: str, unfit: dict[str, Reason]) -> bytes:
    """The file of a model that was fitted to a table. Equal models give equal bytes."""
    engine, content = table.engine, io.BytesIO()
    notations: dict[str, Any] = {"decimal": table.options.decimal, "dates": table.options.dates}
    options = _Options(
        list(table.tokens.codes),
        table.options.ignore_case,
        column_tokens=table.tokens.saved(),
        **notations | notation_options(column.notation for column in table.attributes),
    )
    attributes = tuple(replace(c, unit=duration_unit(table.source, c)) for c in table.attributes)
    codebook = _Codebook(attributes, table.decision, options)
    fitted = msgspec.msgpack.encode(ensemble, enc_hook=_array_bytes)
    baseline = fit_baseline(table, listed={column.index for column in table.attributes})
    manifest = _Manifest(codebook, _digest(codebook, fitted), dict(sorted(unfit.items())), baseline)
    with TemporaryDirectory(dir=engine.folder) as folder, zipfile.ZipFile(content, "w") as archive:
        write_table(engine, [values], Path(folder, _VALUES))
        _add(archive, _MANIFEST, FORMAT.encode(manifest).encode())
        _add(archive, _VALUES, Path(folder, _VALUES).read_bytes())
        _add(archive, _ENSEMBLE, fitted)
    return content.getvalue()


def unpack(content: bytes, path: PathLike | None) -> Saved:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            manifest = FORMAT.decode(archive.read(_MANIFEST), path)
            names = [_ENSEMBLE] if manifest.digest else [f"{table}.parquet" for table in TABLES]
            if archive.testzip() or not {_VALUES, *names} <= {*archive.namelist()}:
                raise FORMAT.damaged(path, "a part is missing or cannot be read")
            parts = [archive.read(name) for name in names]
    except (InputError, MemoryError):
        raise
    # For damaged offsets, flags and methods, zipfile raises errors of a dozen kinds.
    except Exception as error:
        raise FORMAT.unrecognised(path) from error
    saved, options = manifest.codebook, manifest.codebook.options
    notations = {"decimal": options.decimal, "dates": options.dates}
    codebook = Codebook(
        saved.attributes,
        saved.decision,
        # The imputer fills every kind of missing cell alike.
        MissingTokens.restored(dict.fromkeys(options.missing, LOST), options.column_tokens),
        options.ignore_case,
        {option: notation for option, notation in notations.items() if notation},
        is_exact=options.column_tokens is not None,
    )
    with blaming_the_file(path, (OSError, pa.ArrowException, msgspec.MsgspecError)):
        if not manifest.digest:
            tables = dict(zip(TABLES, map(_read_parquet, parts), strict=True))
            return Saved(codebook, ChainModel.of(manifest.predictors, tables), {})
        if manifest.digest != _digest(saved, parts[0]):
            raise ValueError("the ensemble is not the one that was saved")
        ensemble = msgspec.msgpack.decode(parts[0], type=Ensemble, dec_hook=_array)
        return Saved(codebook, ensemble, manifest.unfit, manifest.baseline)


def stored_values(engine: Engine, content: bytes, path: PathLike | None) -> str:
    """The saved values, as `Table.values` lists them, in an engine."""
    file = engine.new_file(_VALUES)
    file.write_bytes(_values_bytes(content))
    unreadable: tuple[type[Exception], ...] = (*engine.query_errors, UnicodeError)
    try:
        return engine.store_file(file)
    except unreadable as error:
        raise FORMAT.damaged(path, "a table cannot be read") from error


def read_values(content: bytes) -> pa.Table:
    return _read_parquet(_values_bytes(content))


@contextmanager
def blaming_the_file(path: PathLike | None, errors: tuple[type[Exception], ...]) -> Iterator[None]:
    """The schema cannot tell whether the manifest and the other parts belong together."""
    blamed: tuple[type[Exception], ...] = (ValueError, LookupError, *errors)
    try:
        yield
    except InputError:
        raise
    except blamed as error:
        raise FORMAT.damaged(path, f"its parts do not fit ({cause(error).rstrip('.')})") from error


def _fits(feature: Feature, columns: Sequence[Column]) -> bool:
    return feature.column < len(columns) and feature.size <= columns[feature.column].size


def _digest(codebook: _Codebook, ensemble: bytes) -> str:
    columns = json.dumps([(column.name, column.size) for column in codebook.columns])
    return hashlib.sha256(columns.encode() + ensemble).hexdigest()


def _array_bytes(array: Any) -> bytes:
    np.save(file := io.BytesIO(), array, allow_pickle=False)
    return file.getvalue()


def _array(_: type, content: bytes) -> Any:
    return np.load(io.BytesIO(content), allow_pickle=False)


def _values_bytes(content: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return archive.read(_VALUES)


def _read_parquet(content: bytes) -> pa.Table:
    return pq.ParquetFile(pa.BufferReader(content)).read(use_threads=False)


def _add(archive: zipfile.ZipFile, name: str, content: bytes) -> None:
    # A bare ZipInfo has a fixed date.
    archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
