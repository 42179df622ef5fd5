"""Which of the surveyed columns are fit for their roles. Each function adds to `notices`."""

from rough_sql.engine import Engine
from rough_sql.errors import InputError
from rough_sql.io.read import Source, SourceColumn
from rough_sql.table.discretize import is_continuous
from rough_sql.table.identifiers import is_identifier, row_names
from rough_sql.table.model import CONTINUOUS_ABOVE, Column
from rough_sql.table.roles import Roles
from rough_sql.table.survey import Survey

_HOW_TO_KEEP = "Name it in --id to copy it to the results, or in --attributes to use it."


def usable_attributes(
    engine: Engine, source: Source, roles: Roles, found: Survey, notices: list[str]
) -> list[Column]:
    notices += [
        f"Column {column.name!r} is pandas' saved index, so it is left out. {_HOW_TO_KEEP}"
        for column in roles.saved_index
    ]
    notices += map(_identifier_notice, roles.long_identifiers)
    identifiers = _identifiers(engine, source, roles, found)
    attributes = []
    for column in (found.columns[candidate.index] for candidate in roles.candidates):
        if not column.size:
            notices.append(f"Column {column.name!r} has no known value, so it is left out.")
            continue
        if column.index in identifiers:
            notices.append(_identifier_notice(column))
        else:
            attributes.append(column)
            is_code = column.is_nominal and column.index not in roles.categorical
            if is_code and column.size > CONTINUOUS_ABOVE:
                notices.append(
                    f"Column {column.name!r} is named as a code, so its {column.size:,} values are "
                    "labels and it is not cut. If they are quantities, give it --cuts."
                )
        # An identifier's too: one stray cell among measurements makes them text, and all distinct.
        notices += found.notices[column.index]
    if not attributes:
        raise InputError(" ".join([f"{source.name} has no usable attribute.", *notices]))
    return attributes


def usable_decision(roles: Roles, found: Survey, notices: list[str]) -> Column | None:
    if roles.decision is None:
        return None
    decision = found.columns[roles.decision.index]
    if not decision.size:
        raise InputError(f"The decision {decision.name!r} has no known value. Check --decision.")
    notices += found.notices[decision.index]
    if is_continuous(decision):
        notices.append(
            f"Each of the {decision.size:,} values of the decision {decision.name!r} is a concept. "
            "To study a range of them, pass --concept to analyze."
        )
    return decision


def _identifier_notice(column: SourceColumn) -> str:
    return f"Column {column.name!r} looks like an identifier, so it is left out. {_HOW_TO_KEEP}"


def _identifiers(engine: Engine, source: Source, roles: Roles, found: Survey) -> set[int]:
    if roles.explicit:
        return set()
    by_values = {
        index
        for index, column in found.columns.items()
        if is_identifier(column, source.rows, found.integer_spans.get(index))
    }
    return (by_values | row_names(engine, source)) - roles.cuts.keys()
