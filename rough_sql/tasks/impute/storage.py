"""An imputer model's file: a zip archive of a JSON manifest and Parquet tables."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec import Struct, field

from rough_sql.engine import Engine
from rough_sql.errors import InputError
from rough_sql.io.models import ModelFormat
from rough_sql.io.write import write_table
from rough_sql.options import DateOrder, DecimalMark
from rough_sql.table import Column, Table
from rough_sql.table.codebook import Codebook
from rough_sql.table.durations import duration_unit
from rough_sql.table.notation import notation_options
from rough_sql.table.tokens import LOST, MissingTokens, SavedTokens
from rough_sql.tasks.impute.ensemble.fitting import TABLES
from rough_sql.tasks.impute.ensemble.predictor import Predictor

_MANIFEST = "manifest.json"
_FILES = {part: f"{part}.parquet" for part in ("values", *TABLES)}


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


class _Manifest(Struct):
    codebook: _Codebook
    predictors: Sequence[Predictor] = field(name="plans")

    def __post_init__(self) -> None:
        attributes = len(self.codebook.attributes)
        columns = attributes + bool(self.codebook.decision)
        saved = (*self.codebook.attributes, self.codebook.decision)
        if not all(0 <= n < 2**30 for c in saved if c for n in (c.index, c.size)):
            raise ValueError("a column has an impossible index or size")
        for predictor in self.predictors:
            if not predictor.links:
                raise ValueError("a predictor has no links")
            used = (feature.column for link in predictor.links for feature in link.chain)
            if predictor.target.column >= attributes or max(used, default=0) >= columns:
                raise ValueError("a predictor uses a column that the model does not have")


FORMAT = ModelFormat(
    "rough-sql imputer",
    version=2,
    schema=_Manifest,
    noun="an imputer model",
    advice="Make one with --save-model.",
)


def pack(table: Table, predictors: Sequence[Predictor], tables: Mapping[str, str]) -> bytes:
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
    manifest = _Manifest(_Codebook(attributes, table.decision, options), predictors)
    with TemporaryDirectory(dir=engine.folder) as folder, zipfile.ZipFile(content, "w") as archive:
        _add(archive, _MANIFEST, FORMAT.encode(manifest).encode())
        for part, name in _FILES.items():
            rowset = engine.view("tasks/impute/in_order", table=tables[part])
            write_table(engine, [rowset], Path(folder, name))
            _add(archive, name, Path(folder, name).read_bytes())
    return content.getvalue()


def read_manifest(content: bytes, path: Path | None) -> tuple[Codebook, Sequence[Predictor]]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            manifest = FORMAT.decode(archive.read(_MANIFEST), path)
            if archive.testzip() or not {*_FILES.values()} <= {*archive.namelist()}:
                raise FORMAT.damaged(path, "a table is missing or cannot be read")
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
    return codebook, manifest.predictors


def unpack_tables(engine: Engine, content: bytes, path: Path | None) -> dict[str, str]:
    with (
        TemporaryDirectory(dir=engine.folder) as folder,
        zipfile.ZipFile(io.BytesIO(content)) as archive,
    ):
        files = {part: Path(archive.extract(name, folder)) for part, name in _FILES.items()}
        unreadable: tuple[type[Exception], ...] = (*engine.query_errors, UnicodeError)
        try:
            return {part: engine.store(engine.read(file)) for part, file in files.items()}
        except unreadable as error:
            raise FORMAT.damaged(path, "a table cannot be read") from error


def _add(archive: zipfile.ZipFile, name: str, content: bytes) -> None:
    # A bare ZipInfo has a fixed date.
    archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
