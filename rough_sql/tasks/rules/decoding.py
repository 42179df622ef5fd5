"""From rules on codes to a model in the user's names and values."""

from dataclasses import replace
from typing import cast, get_args

from rough_sql.table import Column, Table
from rough_sql.table.codebook import FEW_LABELS
from rough_sql.table.drift.fitting import fit_baseline
from rough_sql.table.durations import duration_unit
from rough_sql.tasks.rules.model import Condition, DecisionType, Fitted, Model, RuleColumn


def decoded(fitted: Fitted) -> Model:
    """The model keeps only the attributes that its rules use."""
    table, found = fitted
    decision = table.require_decision()
    conditions = {condition for rule in found.rules for condition in rule.conditions}
    used = {condition.attribute for condition in conditions}
    columns = [column for column in table.attributes if column.index in used]
    listed = [c for c in columns if c.kind == "text" and c.size <= FEW_LABELS]
    wanted = {(c.index, code) for c in (decision, *listed) for code in range(1, c.size + 1)}
    wanted |= {(c.attribute, int(c.value)) for c in conditions if c.operator in ("=", "!=")}
    labels, numbers = {}, {}
    for index, code, label, number in table.engine.fetch(
        "table/wanted_labels",
        values=table.values,
        wanted=table.engine.constants({"attribute": "int", "code": "int"}, sorted(wanted)),
    ):
        labels[index, code], numbers[index, code] = label, number

    def all_labels(column: Column) -> tuple[str, ...]:
        return tuple(labels[column.index, code] for code in range(1, column.size + 1))

    places = {column.index: place for place, column in enumerate(columns)}

    def with_value(condition: Condition) -> Condition:
        place, code = places[condition.attribute], int(condition.value)
        if not condition.has_value:
            return Condition(place, condition.operator)
        if cuts := columns[place].cuts:
            return Condition(place, condition.operator, cuts[code - 1])
        is_text = columns[place].kind == "text"
        value = (labels if is_text else numbers)[condition.attribute, code]
        return Condition(place, condition.operator, value)

    rules = (replace(r, conditions=tuple(map(with_value, r.conditions))) for r in found.rules)
    type = decision.type.lower()
    return Model(
        **vars(replace(found, rules=tuple(rules))),
        decision=decision.name,
        decision_type=cast(DecisionType, type if type in get_args(DecisionType) else "string"),
        labels=dict(enumerate(all_labels(decision), start=1)),
        attributes=tuple(
            RuleColumn(
                c.name,
                c.kind,
                c.notation,
                c.has_kinds,
                all_labels(c) if c in listed else None,
                duration_unit(table.source, c),
            )
            for c in columns
        ),
        tokens=table.tokens,
        ignore_case=table.options.ignore_case,
    )


def with_baseline(model: Model, table: Table) -> Model:
    """The model with what drift needs. That adds no label to those that it holds."""
    used = {attribute.name: attribute for attribute in model.attributes}
    listed = {c.index for c in table.attributes if c.name in used and used[c.name].values}
    # Only the durations that the rules use are converted to the fitted unit.
    unused = (column for column in table.attributes if column.name not in used)
    unknown = {column.index for column in unused if duration_unit(table.source, column)}
    return replace(model, baseline=fit_baseline(table, listed, unknown))
