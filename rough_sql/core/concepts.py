"""The concepts to approximate: the decision's values, or a condition and its opposite."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rough_sql.errors import InputError
from rough_sql.io.read import SourceColumn
from rough_sql.table import Table
from rough_sql.table.encode import encode
from rough_sql.wording import listed


@dataclass(frozen=True)
class Concepts:
    labels: str
    """code, label"""
    of_rows: str | None = None
    """row_id, decision; None where the table's own decision serves."""


def find_concepts(table: Table, condition: str | None = None) -> Concepts:
    engine = table.engine
    if condition is None:
        decision = table.require_decision()
        return Concepts(
            engine.create("core/concepts/labels", values=table.values, decision=decision)
        )

    of_rows = rows_that_meet(table, condition, "--concept", only_labelled=True)
    labels = engine.constants({"code": "int", "label": "boolean"}, [(1, True), (2, False)])
    return Concepts(labels, of_rows)


def rows_that_meet(
    table: Table, condition: str, option: str, *, only_labelled: bool = False
) -> str:
    """A table of row_id and decision: 1 if the row meets a user's condition, and 2 if not.

    With `only_labelled`, a row that lacks the table's decision gets 0.
    """
    named = _named_columns(table, condition, option)
    with table.engine.scratch() as kept:
        kept.append(_tested(_with_columns(table, named), named, condition, option, only_labelled))
    return kept[0]


def _named_columns(table: Table, condition: str, option: str) -> list[SourceColumn]:
    """The columns whose names occur in the condition."""
    # SQL cannot tell Age from age. Where a table has both, only an exact spelling counts.
    alike = Counter(column.name.lower() for column in table.source.columns)
    unquoted = condition.replace('""', '"')
    named = [
        column
        for column in table.source.columns
        if re.search(
            rf"(?<!\w){re.escape(column.name)}(?!\w)",
            unquoted,
            re.IGNORECASE if alike[column.name.lower()] == 1 else re.NOFLAG,
        )
    ]
    if len({column.name.lower() for column in named}) < len(named):
        raise InputError(f"{option} names two columns that differ only in case. Rename one.")
    return named


def _with_columns(table: Table, columns: Sequence[SourceColumn]) -> Table:
    """A table in which these columns are read as attributes are, even if they were left out."""
    read = {c.index for c in (*table.attributes, *table.empty, table.decision) if c}
    added = [c.name for c in columns if c.index not in read and not c.is_nested]
    if not added:
        return table
    ignored = table.source.named(table.options.ignore, "--ignore")
    options = replace(
        table.options,
        decision=table.decision.name if table.decision else None,
        attributes=[*(c.name for c in (*table.attributes, *table.empty)), *added],
        ignore=[c.name for c in ignored if c.name not in added],
    )
    return encode(table.engine, table.source, options)


def _tested(
    table: Table, named: Sequence[SourceColumn], condition: str, option: str, only_labelled: bool
) -> str:
    try:
        return table.engine.create_each(
            table.shards,
            "core/concepts/condition",
            source=table.source.rowset,
            coded=table.coded,
            columns=table.with_code_names(c for c in named if c not in table.empty),
            empty=[c for c in named if c in table.empty],
            has_decision=only_labelled and table.decision is not None,
            condition=condition,
            is_shard=not table.shards.is_whole,
        )
    except table.engine.query_errors as error:
        cause = re.split("\n\nLINE|\nCandidate", str(error))[0].strip()
        raise InputError(
            f"{option} must be a SQL condition, such as \"age > 60 and cough = 'yes'\". {cause} "
            f"The columns are {listed([c.name for c in table.source.columns], 12)}."
        ) from error
