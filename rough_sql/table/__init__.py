"""Loading a source as a coded table."""

import difflib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Unpack, cast

from rough_sql.engine import Engine, start_engine
from rough_sql.errors import InputError
from rough_sql.io.read import Source, SourceLike, open_source, reading_errors
from rough_sql.options import LoadOptions
from rough_sql.table.discretize import check_discretization
from rough_sql.table.encode import encode
from rough_sql.table.model import Column, Table
from rough_sql.table.notation import check_notations

__all__ = ["Column", "Table", "load", "load_with", "opened"]


def load(source: SourceLike | Table, **options: Unpack[LoadOptions]) -> Table:
    """Read and encode a table once, for any number of jobs. A Table is returned as it is."""
    return load_with(encode, source, options)


def load_with(
    encoder: Callable[[Engine, Source, LoadOptions], Table],
    source: SourceLike | Table,
    options: LoadOptions,
) -> Table:
    options = cast(LoadOptions, {k: v for k, v in options.items() if v is not None})
    for name in options.keys() - LoadOptions.__annotations__.keys():
        near = difflib.get_close_matches(name, LoadOptions.__annotations__, n=1)
        raise InputError(
            f"There is no option {name!r}." + (f" Did you mean {near[0]!r}?" if near else "")
        )
    if isinstance(source, Table):
        if options:
            raise InputError(f"This table is already loaded. Pass {', '.join(options)} to load().")
        return source
    check_discretization(options)
    with (
        opened(source, options) as (engine, read),
        engine.progress.stage("encoding"),
        reading_errors(read.name),
    ):
        return encoder(engine, read, options)


@contextmanager
def opened(source: SourceLike, options: LoadOptions) -> Iterator[tuple[Engine, Source]]:
    """A new engine that has read a source. It outlives the block, unless the block fails."""
    check_notations(options)
    engine = start_engine(options, source)
    try:
        with engine.progress.stage("reading"):
            read = open_source(engine, source, options)
        yield engine, read
    except BaseException:
        engine.close()
        raise
