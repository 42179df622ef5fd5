"""A rule model as a JSON document."""

import math
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct, to_builtins
from msgspec.structs import astuple

from rough_sql.io.models import ModelFormat
from rough_sql.table.model import MISSING_KINDS, MissingKind
from rough_sql.table.tokens import MissingTokens, SavedTokens
from rough_sql.tasks.rules.model import (
    MOST_CONCEPTS,
    Concept,
    Condition,
    DecisionType,
    Model,
    Operator,
    Rule,
    RuleColumn,
    RuleKind,
)
from rough_sql.tasks.rules.text import rule_text

# With more rows, a vote would overflow a 64-bit integer.
Rows = Annotated[int, Meta(ge=0, lt=2**40)]
SomeRows = Annotated[int, Meta(ge=1, lt=2**40)]
# In microseconds from 1970. It is just past the year 9999.
_LATEST_TIME = 2.6e17


class _Concept(Struct):
    decision: str
    size: SomeRows
    lower: Rows
    lower_covered: Rows
    upper: Rows
    upper_covered: Rows


class _Condition(Struct):
    attribute: str
    operator: Operator
    value: float | str
    """JSON has no infinity, so that is the text "inf" or "-inf"."""

    def read(self, attributes: list[RuleColumn]) -> Condition:
        names = [attribute.name for attribute in attributes]
        if self.attribute not in names:
            raise ValueError(f"{self.attribute!r} is not among its attributes")
        place = names.index(self.attribute)
        kind = attributes[place].kind
        value = self.value if kind == "text" else float(self.value)
        if isinstance(value, str):
            is_valid = self.operator == "="
        else:
            is_valid = kind != "text" and abs(value) <= (
                _LATEST_TIME if kind == "time" else math.inf
            )
        if not is_valid:
            raise ValueError(f"{self.attribute!r} cannot be {self.operator} {self.value!r}")
        return Condition(place, self.operator, value)


class _Rule(Struct, kw_only=True):
    """The fields with defaults are for people to read. They are worked out anew from the rest."""

    rule: Any = None
    kind: RuleKind
    decision: str
    support: SomeRows
    matched: SomeRows
    confidence: Any = None
    coverage: Any = None
    text: Any = None
    conditions: Annotated[list[_Condition], Meta(min_length=1)]


class _Document(Struct):
    decision: str
    decision_type: DecisionType
    missing: dict[str, MissingKind]
    ignore_case: bool
    concepts: Annotated[list[_Concept], Meta(min_length=1, max_length=MOST_CONCEPTS)]
    attributes: list[RuleColumn]
    rules: list[_Rule]
    column_tokens: SavedTokens | None = None
    """From format version 2."""


FORMAT = ModelFormat(
    "rough-sql rules",
    version=2,
    schema=_Document,
    noun="a rule model",
    advice="Make one with: rough-sql rules SOURCE --decision COL --out MODEL.json",
)


def read_model(path: Path) -> Model:
    saved = FORMAT.decode(FORMAT.read_bytes(path), path)
    try:
        rules = tuple(_read_rule(rule, saved) for rule in saved.rules)
    except ValueError as error:
        raise FORMAT.damaged(path, str(error)) from error
    codes = {name: code for code, name in MISSING_KINDS.items()}
    return Model(
        decision=saved.decision,
        decision_type=saved.decision_type,
        concepts=tuple(Concept(*astuple(concept)) for concept in saved.concepts),
        attributes=tuple(saved.attributes),
        rules=rules,
        tokens=MissingTokens.restored(
            {token: codes[name] for token, name in saved.missing.items()}, saved.column_tokens
        ),
        ignore_case=saved.ignore_case,
    )


def to_json(model: Model) -> str:
    document = _Document(
        decision=model.decision,
        decision_type=model.decision_type,
        missing={token: MISSING_KINDS[code] for token, code in model.tokens.codes.items()},
        ignore_case=model.ignore_case,
        concepts=_concepts(model),
        attributes=list(model.attributes),
        rules=_rules(model),
        column_tokens=model.tokens.saved(),
    )
    return FORMAT.encode(document, indent=1) + "\n"


def described_concepts(model: Model) -> list[dict[str, Any]]:
    return list(to_builtins(_concepts(model)))


def described_rules(model: Model) -> list[dict[str, Any]]:
    return list(to_builtins(_rules(model)))


def _read_rule(rule: _Rule, saved: _Document) -> Rule:
    labels = [concept.decision for concept in saved.concepts]
    if rule.decision not in labels:
        raise ValueError(f"{rule.decision!r} is not among its concepts")
    if rule.support > rule.matched:
        raise ValueError("a rule has more support than matched rows")
    conditions = dict.fromkeys(condition.read(saved.attributes) for condition in rule.conditions)
    concept = labels.index(rule.decision) + 1
    return Rule(concept, tuple(conditions), rule.kind, rule.support, rule.matched)


def _concepts(model: Model) -> list[_Concept]:
    return [_Concept(*vars(concept).values()) for concept in model.concepts]


def _rules(model: Model) -> list[_Rule]:
    return [
        _Rule(
            rule=number,
            kind=rule.kind,
            decision=model.concepts[rule.concept - 1].label,
            support=rule.support,
            matched=rule.matched,
            confidence=rule.confidence,
            coverage=rule.support / model.concepts[rule.concept - 1].size,
            text=rule_text(model, rule),
            conditions=[
                _Condition(
                    model.attributes[place].name,
                    operator,
                    str(value) if value in (math.inf, -math.inf) else value,
                )
                for place, operator, value in rule.conditions
            ],
        )
        for number, rule in enumerate(model.rules, start=1)
    ]
