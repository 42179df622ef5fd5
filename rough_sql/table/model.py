"""A loaded table: integer codes in the engine, and what they stand for."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

from rough_sql.display import Block, Displayed, Grid, Notices
from rough_sql.engine import Engine
from rough_sql.engine.shards import WHOLE, Shards
from rough_sql.engine.spread import Spread
from rough_sql.errors import InputError
from rough_sql.io.read import Source, SourceColumn
from rough_sql.io.types import DurationUnit
from rough_sql.options import LoadOptions
from rough_sql.table.spread import from_values, values_among
from rough_sql.table.tokens import CONCEPT_VALUE, DO_NOT_CARE, LOST, MissingTokens
from rough_sql.wording import counted

MissingKind = Literal["lost", "do-not-care", "attribute-concept"]
MISSING_KINDS: dict[int, MissingKind] = {
    LOST: "lost",
    DO_NOT_CARE: "do-not-care",
    CONCEPT_VALUE: "attribute-concept",
}
Notation = Literal["plain", "declared", "point", "comma", "day-first", "month-first", "clock"]
CONTINUOUS_ABOVE = 20
"""A numeric or time column with more distinct values than this is continuous."""


@dataclass(frozen=True)
class Column(SourceColumn):
    """A coded column. Its known values have the codes 1 to `size`."""

    size: int = 0
    missing: int = 0
    domain_size: int = 0
    """`size`, plus the declared values that never occur."""
    has_kinds: bool = False
    """Whether it has do-not-care or attribute-concept cells."""
    cuts: tuple[float, ...] | None = None
    """For a discretised column, the inclusive upper end of each interval but the last."""
    notation: Notation = "plain"
    """How its text spells numbers or times, if not plainly: see notation.py."""
    is_nominal: bool = False
    """Whether its numbers or times are only labels: it is a code, or is declared categorical."""
    unit: DurationUnit | None = None
    """In a saved model, what a column of durations counts."""

    @property
    def is_ordered(self) -> bool:
        """Whether its values have sizes. Only then may they be cut, compared or averaged."""
        return self.kind != "text" and not self.is_nominal

    @property
    def code_type(self) -> str:
        """The SQL type of its codes."""
        return "tinyint" if self.size < 2**7 else "int"

    def cut_at(self, cuts: tuple[float, ...]) -> Self:
        return replace(self, cuts=cuts, size=len(cuts) + 1, domain_size=len(cuts) + 1)


@dataclass(frozen=True, repr=False)
class Table(Displayed):
    """A table that is ready for any number of jobs. Get one from `rough_sql.load`."""

    engine: Engine
    source: Source
    options: LoadOptions
    attributes: tuple[Column, ...]
    decision: Column | None
    id: SourceColumn | None
    empty: tuple[SourceColumn, ...]
    """Columns that left the attributes because they have no known value."""
    tokens: MissingTokens
    coded_with_kinds: str
    """As `coded`, but a missing cell is LOST, DO_NOT_CARE or CONCEPT_VALUE."""
    values: str
    """attribute (a column's index), code, label, number: the attributes' and decision's values."""
    distinct_values: str
    """attribute, number, word, label, weight: the known values before any cutting."""
    notices: tuple[str, ...]
    spread_values: tuple[Spread, ...] = ()
    """The values that `distinct_values` lacks, because they stay on a cluster's workers."""
    shard_rows: range | None = None
    """Inside `map_shards`, the only rows that there are to read."""

    @property
    def rows(self) -> int:
        return self.source.rows

    @property
    def row_ids(self) -> range:
        return self.shard_rows or range(1, self.rows + 1)

    @property
    def shards(self) -> Shards:
        return self.source.shards

    def map_shards(self, work: Callable[[Self], str]) -> str:
        """A rowset that is cut as the source is. `work` makes it from a table's `row_ids`."""
        shards = self.shards
        if shards.is_whole:
            return work(self)
        one = replace(self, source=replace(self.source, shards=WHOLE))
        return self.engine.map(
            shards, lambda shard: [work(replace(one, shard_rows=shards.rows[shard]))], [shards]
        )[0]

    @cached_property
    def coded(self) -> str:
        """row_id, c{index} for each attribute, and decision. A missing cell is 0."""
        return self.engine.view(
            "table/without_kinds", coded=self.coded_with_kinds, attributes=self.attributes
        )

    def from_values(self, template: str, **parameters: Any) -> str:
        """A template's few rows from the distinct values, which it gets as a `Spread`."""
        values = self.distinct_values, self.spread_values
        return from_values(self.engine, *values, template, **parameters)

    def values_among(self, numbers: str, shards: Shards = WHOLE) -> str:
        """attribute, number, label: the distinct values whose attribute and number a table has."""
        return values_among(self.engine, self.distinct_values, self.spread_values, numbers, shards)

    def require_decision(self) -> Column:
        if self.decision is None:
            raise InputError("This job needs a decision column. Name it with --decision.")
        return self.decision

    def with_code_names(
        self, columns: Iterable[SourceColumn]
    ) -> list[tuple[SourceColumn, str | None]]:
        """Each column as it was read, and its name in `coded` if it is there."""
        coded = {c.index: (c, f"c{c.index}") for c in self.attributes}
        if self.decision:
            coded[self.decision.index] = (self.decision, "decision")
        return [coded.get(column.index, (column, None)) for column in columns]

    def with_attributes(self, attributes: Iterable[Column]) -> Self:
        return replace(self, attributes=tuple(sorted(attributes, key=lambda c: c.index)))

    def hide(self, rate: float, seed: int) -> Self:
        """A copy in which each attribute cell is hidden with probability `rate`.

        Only the codes change. An attribute that loses all its values leaves the copy.
        """
        coded = self.engine.create(
            "table/hide",
            coded=self.coded_with_kinds,
            attributes=self.attributes,
            rate=rate,
            seed=seed,
        )
        (counts,) = self.engine.fetch(
            "table/missing_cells", coded=coded, attributes=self.attributes
        )
        attributes = tuple(
            replace(column, missing=int(missing))
            for column, missing in zip(self.attributes, counts, strict=True)
            if missing < self.rows
        )
        return replace(self, coded_with_kinds=coded, attributes=attributes)

    def summary(self) -> dict[str, Any]:
        """How each column in use was read."""
        columns = [
            {
                "name": column.name,
                "role": "decision" if column is self.decision else "attribute",
                "kind": _described_kind(column),
                "values": column.size,
                "missing": column.missing,
            }
            for column in (*self.attributes, self.decision)
            if column
        ]
        return {
            "source": self.source.name,
            "rows": self.rows,
            "id": self.id.name if self.id else None,
            "columns": columns,
            "notices": list(self.notices),
        }

    def close(self) -> None:
        """Free the engine's memory and files now, and not when the last result is dropped."""
        self.engine.close()

    def __getstate__(self) -> dict[str, Any]:
        """What goes to a worker. `distinct_values` may be large, and only the driver reads it."""
        return {**vars(self), "distinct_values": "", "spread_values": ()}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def blocks(self) -> list[Block]:
        return [
            f"{self.source.name}: {counted(self.rows, 'row')}, "
            f"{counted(len(self.attributes), 'attribute')}",
            Grid(
                ["column", "role", "kind", "values", "missing"],
                [list(column.values()) for column in self.summary()["columns"]],
            ),
            Notices(self.notices),
        ]


def _described_kind(column: Column) -> str:
    if column.cuts is not None:
        return f"{column.kind}, in intervals"
    return f"{column.kind}, as labels" if column.is_nominal else column.kind
