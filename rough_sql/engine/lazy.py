"""Lazy frames, which may be collected long after they were made."""

from collections.abc import Iterator

import polars as pl
from polars.io.plugins import register_io_source

from rough_sql.engine.files import Stamps, check_unchanged


def guarded(frame: pl.LazyFrame, engine: object, stamps: Stamps) -> pl.LazyFrame:
    """A frame that keeps its engine's tables alive, and fails if a file behind it has changed."""

    def checked(batch: pl.DataFrame, _held: object = engine) -> pl.DataFrame:
        check_unchanged(stamps)
        return batch

    def no_rows(*_: object) -> Iterator[pl.DataFrame]:
        check_unchanged(stamps)
        yield from ()

    if stamps:
        # A filter may leave no batch to check, and that would be a wrong answer too.
        frame = pl.concat([register_io_source(no_rows, schema=frame.collect_schema()), frame])
    return frame.map_batches(
        checked,
        predicate_pushdown=True,
        projection_pushdown=True,
        slice_pushdown=True,
        streamable=True,
        validate_output_schema=False,
    )
