"""Loading a source as a coded table."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import field, replace
from typing import Annotated

from rough_sql.engine import Engine, start_engine
from rough_sql.errors import InputError
from rough_sql.io.read import Source, SourceLike, open_source, reading_errors
from rough_sql.options import BatchOptions, LoadOptions
from rough_sql.settings import task
from rough_sql.table.encode import encode
from rough_sql.table.model import Column, Table

__all__ = ["Column", "LoadSettings", "SourceSettings", "Table", "load", "opened"]

Encoder = Callable[[Engine, Source, LoadOptions], Table]


class SourceSettings(BatchOptions):
    source: Annotated[SourceLike, "A file, a folder or glob, a database or s3:// URL, or -."] = (
        field(kw_only=False)
    )


class LoadSettings(SourceSettings, LoadOptions):
    def load(self, encoder: Encoder = encode) -> Table:
        """The source as a table. One that is loaded already gets a branch of its engine."""
        options = self.part(LoadOptions)
        if isinstance(self.source, Table):
            used = self.source.options
            if changed := [k for k, v in options.given().items() if v != getattr(used, k)]:
                raise InputError(
                    f"This table is already loaded. Pass {', '.join(changed)} to load()."
                )
            return replace(self.source, engine=self.source.engine.branch())
        with (
            opened(self.source, options) as (engine, read),
            engine.progress.stage("encoding"),
            reading_errors(read.name),
        ):
            return encoder(engine, read, options)


@task(LoadSettings)
def load(settings: LoadSettings) -> Table:
    """Read and encode a table once, for any number of tasks. A Table is returned as it is."""
    table = settings.load()
    return settings.source if isinstance(settings.source, Table) else table


@contextmanager
def opened(source: SourceLike, options: LoadOptions) -> Iterator[tuple[Engine, Source]]:
    """A new engine that has read a source. It outlives the block, unless the block fails."""
    engine = start_engine(options, source)
    try:
        with engine.progress.stage("reading"):
            read = open_source(engine, source, options)
        yield engine, read
    except BaseException:
        engine.close()
        raise
