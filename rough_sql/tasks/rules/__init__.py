"""Inducing a rule set from a table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast, get_args

from rough_sql.errors import InputError
from rough_sql.settings import task
from rough_sql.table import Column, Table
from rough_sql.table.codebook import FEW_LABELS
from rough_sql.tasks.rules.mlem2.cuts import with_rule_cuts
from rough_sql.tasks.rules.mlem2.examples import Examples
from rough_sql.tasks.rules.mlem2.search import find_rules
from rough_sql.tasks.rules.model import (
    MOST_CONCEPTS,
    Concept,
    Condition,
    DecisionType,
    Model,
    Rule,
    RuleColumn,
)
from rough_sql.tasks.rules.result import Rules
from rough_sql.tasks.rules.settings import RulesSettings


@task(RulesSettings)
def rules(settings: RulesSettings) -> Rules:
    """Induce certain rules from the lower approximations, and possible rules from the upper.

    >>> table = {"fever": [39.5, 38.5, 36.5], "flu": ["yes", "yes", "no"]}
    >>> rules(table, decision="flu").frame["text"].to_list()
    ['if fever > 37.5 then flu = yes', 'if fever <= 37.5 then flu = no']
    """
    table = settings.load()
    check_concepts(table)
    with table.engine.scratch():
        examples = Examples(with_rule_cuts(table))
        found = find_rules(examples, settings)
        with table.engine.progress.stage("counting"):
            model = _decoded(examples, found)
    return Rules(model, table.notices, table.source.paths)


def check_concepts(table: Table) -> None:
    decision = table.require_decision()
    if decision.size > MOST_CONCEPTS:
        raise InputError(
            f"The decision {decision.name!r} has {decision.size:,} values, and rules take at most "
            f"{MOST_CONCEPTS}. Group its values, or check --decision."
        )


def _decoded(examples: Examples, found: Sequence[Rule]) -> Model:
    """The rules in the user's names and values, with only the attributes that they use."""
    table, decision = examples.table, examples.table.require_decision()
    conditions = {condition for rule in found for condition in rule.conditions}
    used = {condition.attribute for condition in conditions}
    columns = [column for column in table.attributes if column.index in used]
    listed = [c for c in columns if c.kind == "text" and c.size <= FEW_LABELS]
    wanted = {(c.index, code) for c in (decision, *listed) for code in range(1, c.size + 1)}
    wanted |= {(c.attribute, int(c.value)) for c in conditions if c.operator == "="}
    labels, numbers = {}, {}
    for index, code, label, number in table.engine.fetch(
        "tasks/rules/labels",
        values=table.values,
        wanted=table.engine.constants({"attribute": "int", "code": "int"}, sorted(wanted)),
    ):
        labels[index, code], numbers[index, code] = label, number

    def all_labels(column: Column) -> tuple[str, ...]:
        return tuple(labels[column.index, code] for code in range(1, column.size + 1))

    places = {column.index: place for place, column in enumerate(columns)}

    def decoded(condition: Condition) -> Condition:
        place, code = places[condition.attribute], int(condition.value)
        if cuts := columns[place].cuts:
            return Condition(place, condition.operator, cuts[code - 1])
        is_text = columns[place].kind == "text"
        return Condition(place, "=", (labels if is_text else numbers)[condition.attribute, code])

    coverage, type = examples.coverage(found), decision.type.lower()
    return Model(
        decision=decision.name,
        decision_type=cast(DecisionType, type if type in get_args(DecisionType) else "string"),
        concepts=tuple(
            Concept(label, examples.sizes[code], *coverage[code])
            for code, label in enumerate(all_labels(decision), start=1)
        ),
        attributes=tuple(
            RuleColumn(
                c.name, c.kind, c.notation, c.has_kinds, all_labels(c) if c in listed else None
            )
            for c in columns
        ),
        rules=tuple(replace(r, conditions=tuple(map(decoded, r.conditions))) for r in found),
        tokens=table.tokens,
        ignore_case=table.options.ignore_case,
    )
