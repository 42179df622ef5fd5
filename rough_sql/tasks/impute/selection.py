"""Which holes are to be filled: those of some columns, in some rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from rough_sql.core.concepts import rows_that_meet
from rough_sql.errors import InputError
from rough_sql.options import Names
from rough_sql.table import Table
from rough_sql.table.model import CONTINUOUS_ABOVE

MOST_MISSING_PERCENT = 95
_SENTENCE_WORDS, _FEWEST_SENTENCES = 4, 5

Reason = Literal["free text", "mostly missing"]
"""Why a column is left unfilled unless it is named."""


@dataclass(frozen=True)
class Selection:
    table: Table
    asked: Sequence[int]
    """The indexes of the columns that the user wants filled."""
    skipped: Mapping[int, Reason]
    """Those of them that are not fit to be."""
    rows: str | None
    """From `rows_that_meet`, if not all rows are wanted."""

    @property
    def wanted(self) -> list[int]:
        return [index for index in self.asked if index not in self.skipped]

    def of(self, candidates: Sequence[str]) -> str:
        """A view of the wanted holes' candidates."""
        return self.table.engine.view(
            "tasks/impute/selected", candidates=candidates, attributes=self.wanted, rows=self.rows
        )

    def asked_holes(self) -> dict[int, int]:
        """For each asked column, its missing cells in the wanted rows."""
        table = self.table
        rows, holes = table.rows, [column.missing for column in table.attributes]
        if self.rows:
            rows, *holes = table.engine.fetch_sums(
                table.shards,
                "tasks/impute/holes_among",
                coded=table.coded,
                attributes=table.attributes,
                rows=self.rows,
            )
        counts = {c.index: count for c, count in zip(table.attributes, holes, strict=True)}
        return {index: counts.get(index, rows) for index in self.asked}


def select(
    table: Table, fill: Names | None, where: str | None, unfit: Mapping[str, Reason] | None
) -> Selection:
    """`unfit` is a saved model's, by name: a batch may be too small to judge by."""
    rows = None if where is None else rows_that_meet(table, where, "--where")
    asked = sorted(column.index for column in (*table.attributes, *table.empty))
    if fill is None:
        unfit = unfit_columns(table) if unfit is None else unfit
        skipped = {c.index: unfit[c.name] for c in table.attributes if c.name in unfit}
        return Selection(table, asked, skipped, rows)
    named = table.source.named(fill, "--fill")
    if not named:
        raise InputError("--fill names no column. To fill them all, leave it out.")
    for column in named:
        if column.index not in asked:
            raise InputError(
                f"--fill names {column.name!r}, which is not an attribute. Only attributes are "
                "filled: name it in --attributes, and not in --decision, --id or --ignore."
            )
    return Selection(table, sorted(column.index for column in named), {}, rows)


def unfit_columns(table: Table) -> dict[str, Reason]:
    """By name, the attributes whose fills would mislead."""
    unfit: dict[str, Reason] = {
        column.name: "mostly missing"
        for column in table.attributes
        if 100 * column.missing > MOST_MISSING_PERCENT * table.rows
    }
    texts = {
        c.index: c for c in table.attributes if c.kind == "text" and c.size >= _FEWEST_SENTENCES
    }
    if not texts:
        return unfit
    for index, known, once, words in table.engine.fetch(
        "tasks/impute/text_variety", distinct_values=table.distinct_values, attributes=list(texts)
    ):
        # Names and addresses mostly occur once. Notes repeat more, but are longer than labels.
        is_varied = texts[index].size > CONTINUOUS_ABOVE and 2 * once > known
        is_prose = words >= _SENTENCE_WORDS * texts[index].size and 10 * once > known
        if is_varied or is_prose:
            unfit[texts[index].name] = "free text"
    return unfit
