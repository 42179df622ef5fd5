"""The types that a table's columns had in the input."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
import pyarrow.parquet as pq

from rough_sql.io.types import UNIT_DECIMALS, arrow
from rough_sql.io.types.column import InputType
from rough_sql.io.types.pandas_index import METADATA_KEY

ARROW_SCHEMA_KEY = b"ARROW:schema"
"""Under this key, a Parquet file may say which Arrow types its columns stand for."""


@dataclass(frozen=True)
class InputTypes:
    columns: Sequence[InputType]
    """By position. A folder's partition columns come after these."""
    metadata: Mapping[bytes, bytes] = field(default_factory=dict)
    """The Arrow schema's, where pandas describes its index and types."""
    pandas: Any = None
    """The input, if it was a pandas frame."""

    @classmethod
    def of_parquet(cls, files: Sequence[Path]) -> Self:
        """What the files say of their Arrow types, where they all say the same."""
        try:
            footers = (pq.read_metadata(file).metadata or {} for file in files)
            if not all(ARROW_SCHEMA_KEY in footer for footer in footers):
                return cls([])
            first, *others = (pq.read_schema(file) for file in files)
        except (pa.ArrowException, OSError):
            # Arrow does not know every type that Polars writes. The engine reports a lost file.
            return cls([])
        columns = [InputType.of(field) for field in first]
        unlike = []
        for position, own in enumerate(first):
            if any(other.field(own.name).type != own.type for other in others):
                unlike.append(position)
            elif columns[position].is_categorical:
                for array in _categories(files, own):
                    columns[position] = columns[position].including(array)
            elif columns[position].values is not None:
                # The engine has read these from the files, and not as `arrow.stored` gives them.
                columns[position] = InputType(own)
        return cls(columns, first.metadata or {}).without(unlike)

    def __getitem__(self, position: int) -> InputType:
        return self.columns[position] if position < len(self.columns) else InputType(None)

    @property
    def duration_decimals(self) -> dict[int, int]:
        """For each column of durations, the decimals of a second that its unit stands for."""
        units = enumerate(column.duration_unit for column in self.columns)
        return {position: UNIT_DECIMALS[unit] for position, unit in units if unit}

    def without(self, positions: Collection[int]) -> Self:
        """The types, with some columns left as the engine has them."""
        return self.changed({position: self[position].dropped() for position in positions})

    def changed(self, types: Mapping[int, InputType]) -> Self:
        columns = [types.get(position, old) for position, old in enumerate(self.columns)]
        pairs = zip(self.columns, columns, strict=True)
        dropped = {old.field.name for old, new in pairs if old.field and not new.field}
        if not dropped:
            return replace(self, columns=columns)
        # What other programs noted about the columns is no longer true.
        metadata = {}
        if METADATA_KEY in self.metadata:
            notes = json.loads(self.metadata[METADATA_KEY])
            for column in notes["columns"]:
                if column["field_name"] in dropped:
                    column.update(pandas_type="object", numpy_type="object", metadata=None)
            metadata[METADATA_KEY] = json.dumps(notes).encode()
        return replace(self, columns=columns, metadata=metadata)

    def for_file(self, is_parquet: bool) -> Self:
        """Parquet has categories only of text, and Arrow's files none of periods or intervals."""
        plain = {}
        for position, column in enumerate(self.columns):
            if column.field and column.values is not None:
                type = column.values.type
                if not arrow.is_text(type) if is_parquet else isinstance(type, pa.ExtensionType):
                    plain[position] = replace(column, field=column.field.with_type(type))
        return self.changed(plain)

    def schema(self, stored: pa.Schema) -> pa.Schema:
        """What the engine's schema becomes. Its names stay."""
        fields = [
            own.with_name(field.name) if (own := self[position].field) else field
            for position, field in enumerate(stored)
        ]
        return pa.schema(fields, self.metadata or None)

    def restore(self, rows: pa.RecordBatch) -> pa.Table:
        """The engine's rows, in these types."""
        arrays = [self[position].restore(cells) for position, cells in enumerate(rows.columns)]
        return pa.table(arrays, schema=self.schema(rows.schema))


def _categories(files: Sequence[Path], field: pa.Field) -> Iterable[pa.Array]:
    if any(key.startswith(b"_PL_ENUM") for key in field.metadata or {}):
        import polars as pl

        # Polars keeps an enum's categories in the metadata, and only the used ones in the rows.
        yield from pl.DataFrame(pa.schema([field]).empty_table()).to_arrow()[0].chunks
    for file in files:
        with pq.ParquetFile(file) as parquet:
            yield from (batch[0] for batch in parquet.iter_batches(columns=[field.name]))
