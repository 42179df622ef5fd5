"""The concepts to approximate: the decision's values, or a condition and its opposite."""

import re
from collections import Counter
from dataclasses import dataclass

from rough_sql.errors import InputError
from rough_sql.table import Table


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
        return Concepts(engine.create("results/labels", values=table.values, decision=decision))

    coded = {c.index: (c, f"c{c.index}") for c in table.attributes}
    if table.decision:
        coded[table.decision.index] = (table.decision, "decision")
    # SQL cannot tell Age from age, so only the one that the condition spells is offered.
    alike = Counter(column.name.lower() for column in table.source.columns)
    columns = [
        coded.get(column.index, (column, None))
        for column in table.source.columns
        if alike[column.name.lower()] == 1 or column.name in condition
    ]
    if len({column.name.lower() for column, _ in columns}) < len(columns):
        raise InputError("--concept names two columns that differ only in case. Rename one.")
    try:
        of_rows = engine.create(
            "results/condition",
            source=table.source.relation,
            coded=table.coded,
            columns=columns,
            has_decision=table.decision is not None,
            condition=condition,
        )
    except engine.query_errors as error:
        cause = re.split("\n\nLINE| SQLSTATE", str(error))[0].strip()
        raise InputError(
            f"--concept must be a SQL condition, such as \"age > 60 and cough = 'yes'\". {cause}"
        ) from error
    labels = engine.constants({"code": "int", "label": "boolean"}, [(1, True), (2, False)])
    return Concepts(labels, of_rows)
