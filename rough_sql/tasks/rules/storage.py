"""A model as a JSON document."""

import json
import math
from collections.abc import Collection
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

from rough_sql.errors import InputError, check_version
from rough_sql.io.read import Kind
from rough_sql.table import notation
from rough_sql.table.model import MISSING_KINDS
from rough_sql.table.survey import tokens_from
from rough_sql.tasks.rules.model import (
    KINDS,
    MOST_CONCEPTS,
    OPERATORS,
    Concept,
    Condition,
    Model,
    Rule,
    RuleColumn,
)
from rough_sql.tasks.rules.text import rule_text

FORMAT, FORMAT_VERSION = "rough-sql rules", 1
DECISION_TYPES = (
    *("string", "boolean", "tinyint", "smallint", "integer", "bigint", "float", "double"),
    *("utinyint", "usmallint", "uinteger", "ubigint", "date", "timestamp"),
)
_COUNTS = ("size", "lower", "lower_covered", "upper", "upper_covered")
_MOST_ROWS = 2**40


def described_concepts(model: Model) -> list[dict[str, Any]]:
    return [
        {"decision": concept.label} | {name: getattr(concept, name) for name in _COUNTS}
        for concept in model.concepts
    ]


def described_rules(model: Model) -> list[dict[str, Any]]:
    return [
        {
            "rule": number,
            "kind": rule.kind,
            "decision": model.concepts[rule.concept - 1].label,
            "support": rule.support,
            "matched": rule.matched,
            "confidence": rule.confidence,
            "coverage": rule.support / model.concepts[rule.concept - 1].size,
            "text": rule_text(model, rule),
            "conditions": [
                {
                    "attribute": model.attributes[place].name,
                    "operator": operator,
                    # JSON has no infinity.
                    "value": str(value) if value in (math.inf, -math.inf) else value,
                }
                for place, operator, value in rule.conditions
            ],
        }
        for number, rule in enumerate(model.rules, start=1)
    ]


def to_json(model: Model) -> str:
    document = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "decision": model.decision,
        "decision_type": model.decision_type,
        "missing": {token: MISSING_KINDS[code] for token, code in model.tokens.codes.items()},
        "ignore_case": model.ignore_case,
        "concepts": described_concepts(model),
        "attributes": [asdict(attribute) for attribute in model.attributes],
        "rules": described_rules(model),
    }
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"


def read_model(path: Path) -> Model:
    advice = "Make one with: rough-sql rules SOURCE --decision COL --out MODEL.json"
    try:
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read the model {path}: {error.strerror}. {advice}") from error
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{path} is not a rule model. {advice}")
    version = document.get("format_version")
    if isinstance(version, int):
        check_version(path, version, FORMAT_VERSION)
    try:
        _one_of(version, [FORMAT_VERSION])
        return _model(document)
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"The model {path} is damaged: {cause}. {advice}") from error


def _model(document: dict[str, Any]) -> Model:
    """Every field is checked, since a model's parts go into SQL."""
    concepts = tuple(
        Concept(_text(entry["decision"]), *(_count(entry[name]) for name in _COUNTS))
        for entry in document["concepts"]
    )
    if not 0 < len(concepts) <= MOST_CONCEPTS or not all(concept.size for concept in concepts):
        raise ValueError(f"it must have from 1 to {MOST_CONCEPTS} concepts, each with rows")
    attributes = tuple(
        RuleColumn(
            _text(entry["name"]),
            _one_of(entry["kind"], get_args(Kind)),
            _one_of(entry["notation"], ["plain", *notation.KINDS]),
            bool(entry["has_kinds"]),
            None if entry["values"] is None else tuple(map(_text, entry["values"])),
        )
        for entry in document["attributes"]
    )
    codes = {concept.label: code for code, concept in enumerate(concepts, start=1)}
    places = {attribute.name: place for place, attribute in enumerate(attributes)}

    def condition(entry: dict[str, Any]) -> Condition:
        place = places[entry["attribute"]]
        if attributes[place].kind == "text":
            return Condition(place, _one_of(entry["operator"], ["="]), _text(entry["value"]))
        value = float(entry["value"])
        if math.isnan(value) or (attributes[place].kind == "time" and not -6e16 < value < 26e16):
            raise ValueError(f"{value} is no {attributes[place].kind}")
        return Condition(place, _one_of(entry["operator"], OPERATORS), value)

    def rule(entry: dict[str, Any]) -> Rule:
        conditions = tuple(dict.fromkeys(map(condition, entry["conditions"])))
        support, matched = _count(entry["support"]), _count(entry["matched"])
        if not conditions or not 0 < support <= matched:
            raise ValueError("a rule needs a condition, and support from 1 to its matched rows")
        kind = _one_of(entry["kind"], KINDS)
        return Rule(codes[entry["decision"]], conditions, kind, support, matched)

    kinds = {name: code for code, name in MISSING_KINDS.items()}
    return Model(
        decision=_text(document["decision"]),
        decision_type=_one_of(document["decision_type"], DECISION_TYPES),
        concepts=concepts,
        attributes=attributes,
        rules=tuple(map(rule, document["rules"])),
        tokens=tokens_from({t: kinds[name] for t, name in document["missing"].items()}),
        ignore_case=bool(document["ignore_case"]),
    )


def _one_of(value: Any, choices: Collection[Any]) -> Any:
    if value not in choices:
        raise ValueError(f"{value!r} is not one of {', '.join(map(str, choices))}")
    return value


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{value!r} is not text")
    return value


def _count(value: Any) -> int:
    if not isinstance(value, int) or not 0 <= value < _MOST_ROWS:
        raise TypeError(f"{value!r} is not a count of rows")
    return value
