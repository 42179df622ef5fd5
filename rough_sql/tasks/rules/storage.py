"""A rule model as a JSON document."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct, to_builtins

from rough_sql.io.models import ModelFormat
from rough_sql.settings import Share
from rough_sql.table.drift.baseline import Baseline
from rough_sql.table.model import MISSING_KINDS, MissingKind
from rough_sql.table.tokens import MissingTokens, SavedTokens
from rough_sql.tasks.rules.model import (
    ADDITIVE,
    MOST_CONCEPTS,
    WEIGHT_SCALE,
    Calibration,
    Condition,
    Coverage,
    DecisionType,
    HeldOut,
    Method,
    Model,
    Operator,
    Rule,
    RuleColumn,
    RuleKind,
)
from rough_sql.tasks.rules.text import rule_text
from rough_sql.urls import Url

# With more rows, a vote would overflow a 64-bit integer.
Rows = Annotated[int, Meta(ge=0, lt=2**40)]
SomeRows = Annotated[int, Meta(ge=1, lt=2**40)]
# Far beyond any that is fitted, and small enough for exact sums.
Weight = Annotated[float, Meta(ge=-1e4, le=1e4)]
# In microseconds from 1970. It is just past the year 9999.
_LATEST_TIME = 2.6e17


class _Concept(Struct, omit_defaults=True):
    decision: str
    size: SomeRows
    lower: Rows | None = None
    lower_covered: Rows | None = None
    upper: Rows | None = None
    upper_covered: Rows | None = None
    prior: Weight | None = None

    def coverage(self) -> Coverage:
        counts = self.lower, self.lower_covered, self.upper, self.upper_covered
        if None in counts:
            raise ValueError(f"the concept {self.decision!r} lacks its approximations")
        return Coverage(*(count or 0 for count in counts))


class _Condition(Struct):
    attribute: str
    operator: Operator
    value: float | str | None
    """JSON has no infinity, so that is the text "inf" or "-inf"."""

    def read(self, attributes: list[RuleColumn]) -> Condition:
        names = [attribute.name for attribute in attributes]
        if self.attribute not in names:
            raise ValueError(f"{self.attribute!r} is not among its attributes")
        place = names.index(self.attribute)
        kind, condition = attributes[place].kind, Condition(place, self.operator)
        if not condition.has_value:
            return condition
        if self.value is None:
            raise ValueError(f"a test of {self.attribute!r} has no value")
        value = self.value if kind == "text" else float(self.value)
        if isinstance(value, str):
            is_valid = self.operator in ("=", "!=")
        else:
            is_valid = kind != "text" and abs(value) <= (
                _LATEST_TIME if kind == "time" else math.inf
            )
        if not is_valid:
            raise ValueError(f"{self.attribute!r} cannot be {self.operator} {self.value!r}")
        return Condition(place, self.operator, value)


class _Rule(Struct, kw_only=True):
    """The fields of type Any are for people to read. They are worked out anew from the rest."""

    rule: Any = None
    kind: RuleKind
    decision: str
    support: SomeRows
    matched: SomeRows
    confidence: Any = None
    coverage: Any = None
    base_rate: Any = None
    held_out_precision: Share | None = None
    held_out_rows: Rows | None = None
    weight: Any = None
    text: Any = None
    conditions: Annotated[list[_Condition], Meta(min_length=1)]
    weights: list[Weight] | None = None


class _Document(Struct, kw_only=True):
    """Version 1 has none of the fields with defaults."""

    method: Method = "mlem2"
    decision: str
    decision_type: DecisionType
    missing: dict[str, MissingKind]
    ignore_case: bool
    held_out: HeldOut | None = None
    min_support: SomeRows = 1
    temperature: Annotated[float, Meta(ge=0.01, le=100)] = 1.0
    calibration: Calibration | None = None
    concepts: Annotated[list[_Concept], Meta(min_length=1, max_length=MOST_CONCEPTS)]
    attributes: list[RuleColumn]
    rules: list[_Rule]
    column_tokens: SavedTokens | None = None
    baseline: Baseline | None = None


FORMAT = ModelFormat(
    "rough-sql rules",
    version=2,
    schema=_Document,
    noun="a rule model",
    advice="Make one with: rough-sql rules SOURCE --decision COL --out MODEL.json",
)


def read_model(path: Path | Url) -> Model:
    saved = FORMAT.decode(FORMAT.read_bytes(path), path)
    try:
        return _read_model(saved)
    except ValueError as error:
        raise FORMAT.damaged(path, str(error)) from error


def _read_model(saved: _Document) -> Model:
    concepts, is_additive = dict(enumerate(saved.concepts, start=1)), saved.method == "additive"
    if not all(map(math.isfinite, vars(saved.calibration).values() if saved.calibration else ())):
        raise ValueError("its calibration is not finite")
    codes = {name: code for code, name in MISSING_KINDS.items()}
    return Model(
        decision=saved.decision,
        decision_type=saved.decision_type,
        method=saved.method,
        labels={code: concept.decision for code, concept in concepts.items()},
        sizes={code: concept.size for code, concept in concepts.items()},
        coverage={} if is_additive else {code: c.coverage() for code, c in concepts.items()},
        prior=_read_weights([c.prior for c in saved.concepts], saved) if is_additive else (),
        held_out=saved.held_out,
        min_support=saved.min_support,
        temperature=saved.temperature,
        calibration=saved.calibration,
        attributes=tuple(saved.attributes),
        rules=tuple(_read_rule(rule, saved) for rule in saved.rules),
        tokens=MissingTokens.restored(
            {token: codes[name] for token, name in saved.missing.items()}, saved.column_tokens
        ),
        ignore_case=saved.ignore_case,
        baseline=saved.baseline,
    )


def to_json(model: Model) -> str:
    document = _Document(
        decision=model.decision,
        decision_type=model.decision_type,
        missing={token: MISSING_KINDS[code] for token, code in model.tokens.codes.items()},
        ignore_case=model.ignore_case,
        method=model.method,
        held_out=model.held_out,
        min_support=model.min_support,
        temperature=model.temperature,
        calibration=model.calibration,
        concepts=_concepts(model),
        attributes=list(model.attributes),
        rules=_rules(model),
        column_tokens=model.tokens.saved(),
        baseline=model.baseline,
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
    is_additive = saved.method == "additive"
    if (rule.kind == ADDITIVE) != is_additive:
        raise ValueError(f"the method {saved.method} has no {rule.kind} rules")
    return Rule(
        concept,
        tuple(conditions),
        rule.kind,
        rule.support,
        rule.matched,
        _read_weights(rule.weights or (), saved) if is_additive else (),
        rule.held_out_precision,
        rule.held_out_rows,
    )


def _read_weights(weights: Sequence[float | None], saved: _Document) -> tuple[int, ...]:
    whole = tuple(round(weight * WEIGHT_SCALE) for weight in weights if weight is not None)
    if len(whole) != len(saved.concepts):
        raise ValueError("the prior and each rule need a weight for each concept")
    return whole


def _concepts(model: Model) -> list[_Concept]:
    return [
        _Concept(label, model.sizes[code], prior=model.prior[code - 1] / WEIGHT_SCALE)
        if model.prior
        else _Concept(label, model.sizes[code], *model.coverage[code])
        for code, label in model.labels.items()
    ]


def _rules(model: Model) -> list[_Rule]:
    return [
        _Rule(
            rule=number,
            kind=rule.kind,
            decision=model.labels[rule.concept],
            support=rule.support,
            matched=rule.matched,
            confidence=rule.confidence,
            coverage=rule.support / model.sizes[rule.concept],
            base_rate=model.sizes[rule.concept] / model.rows,
            held_out_precision=rule.held_out_precision,
            held_out_rows=rule.held_out_rows,
            weight=rule.weight / model.temperature if rule.weights else None,
            text=rule_text(model, rule),
            conditions=[_condition(model, condition) for condition in rule.conditions],
            weights=[weight / WEIGHT_SCALE for weight in rule.weights] or None,
        )
        for number, rule in enumerate(model.rules, start=1)
    ]


def _condition(model: Model, condition: Condition) -> _Condition:
    place, operator, value = condition
    spelt = str(value) if value in (math.inf, -math.inf) else value
    return _Condition(
        model.attributes[place].name, operator, spelt if condition.has_value else None
    )
