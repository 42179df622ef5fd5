"""What a path or a URL means: a file, a folder of Parquet files, a database or a lake's table."""

import os
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from rough_sql.engine import Engine
from rough_sql.errors import InputError, check_choice
from rough_sql.io.read.formats import FORMATS, check_options, stage_any_file
from rough_sql.io.read.parquet.files import stage_folder
from rough_sql.io.read.parquet.folders import LOGS, parquet_files
from rough_sql.io.read.staging import Staged, new_file
from rough_sql.options import BatchOptions
from rough_sql.urls import POSTGRESQL, Url, scheme


def stage_path(engine: Engine, source: str | Path, options: BatchOptions) -> Staged:
    if options.format is not None:
        check_choice("--format", options.format, FORMATS)
    if source == "-":
        return stage_any_file(engine, None, options)
    if scheme(source):
        return _stage_url(engine, source if isinstance(source, Url) else Url(str(source)), options)
    path = Path(source)
    try:
        if str(source).startswith("~") and not path.exists():
            path = Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib raises for ~nobody)
        if lake := _lake(str(path), options, lambda pattern: any(path.glob(pattern))):
            return _stage_lake(engine, lake, path.absolute(), options)
        if path.exists() and not path.is_dir():
            return stage_any_file(engine, path, options)
        root, files = parquet_files(source, path)
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror or error}.") from error
    check_options(str(source), "parquet", options)
    return stage_folder(engine, str(source), files, root)


def is_store_url(source: object, options: BatchOptions) -> bool:
    """Whether it is a URL that we read. A table or a query makes any URL a database's."""
    known = scheme(source) in ("s3", "iceberg", *POSTGRESQL)
    return known or bool(scheme(source) and (options.table or options.select))


def _stage_url(engine: Engine, url: Url, options: BatchOptions) -> Staged:
    if not is_store_url(url, options):
        raise InputError(
            f"Cannot read {url}: files are read from this machine or from s3://. "
            "Download it first. If it is a database, pass --table or --select."
        )
    if scheme(url) == "iceberg":
        return _stage_lake(engine, "iceberg", url, options)
    if scheme(url) != "s3":
        from rough_sql.io.read.stores.adbc import stage_url

        check_options(url, "database", options)
        return stage_url(engine, url, options)
    from rough_sql.io.read.stores import s3

    # Reading one file takes no right to list the bucket.
    is_file = s3.is_file(url)
    if lake := _lake(url, options, lambda pattern: not is_file and s3.holds(url, pattern)):
        return _stage_lake(engine, lake, Url(url.rstrip("/")), options)
    folder = new_file(engine, "")
    copy, urls = s3.download(url, folder)
    try:
        staged = stage_path(engine, copy, options)
    except InputError as error:
        raise InputError(str(error).replace(f"{folder}/", "s3://")) from error
    return replace(staged, name=url, paths=[], linked=urls)


def _lake(place: str, options: BatchOptions, holds: Callable[[str], bool]) -> str | None:
    """The kind of table there, if any. `holds` says whether a pattern matches in the folder."""
    if options.format:
        return None
    if place.endswith(".metadata.json"):
        return "iceberg"
    return next((kind for kind in ("delta", "iceberg") if holds(LOGS[kind])), None)


def _stage_lake(engine: Engine, kind: str, place: Path | Url, options: BatchOptions) -> Staged:
    check_options(str(place), kind, options)
    reader = import_module(f"{__package__}.stores.{kind}")
    staged: Staged = reader.stage_table(engine, str(place), options)
    if isinstance(place, Url):
        return replace(staged, name=options.table or place, linked=[place])
    return replace(staged, name=place.name, linked=[place, *place.rglob("*")])
