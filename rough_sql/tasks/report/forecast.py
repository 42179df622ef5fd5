"""What a report says about predicting the decision. One committee serves all of it."""

from dataclasses import dataclass
from typing import NamedTuple

from rough_sql.table import Table
from rough_sql.tasks.check_labels import LabelCheck, judge_labels
from rough_sql.tasks.predictors import Predictors, choose_predictors
from rough_sql.tasks.predictors.committee import Committee
from rough_sql.tasks.rules.additive import surprise
from rough_sql.tasks.rules.additive.counting import count_rows
from rough_sql.tasks.rules.decoding import decoded
from rough_sql.tasks.rules.model import Rule
from rough_sql.tasks.rules.text import rule_text

_SHOWN_RULES, _SHOWN_DOUBTS = 5, 5


class TopRule(NamedTuple):
    """Counted on the whole table."""

    text: str
    matched: int
    confidence: float
    base_rate: float


@dataclass(frozen=True)
class Forecast:
    predictors: Predictors
    rules: list[TopRule]
    labels: LabelCheck | None
    """None if there is no predictor."""


def forecast(table: Table) -> Forecast:
    committee = Committee(table)
    found = choose_predictors(committee)
    if not found.predictors:
        return Forecast(found, [], None)
    rules = _top_rules(committee, set(found.predictors))
    return Forecast(found, rules, judge_labels(table, committee, _SHOWN_DOUBTS))


def _top_rules(committee: Committee, predictors: set[str]) -> list[TopRule]:
    """The rules that depart most from the table's rates, and that use only the predictors.

    The members find many variants of a rule, so each must bring a new column for its decision.
    """
    table, rule_set = committee.pooled
    model = decoded(committee.pooled)
    chosen, said = list[tuple[Rule, str]](), set[tuple[int, str]]()
    for rule, named in sorted(
        zip(rule_set.rules, model.rules, strict=True), key=lambda pair: -surprise(pair[0], rule_set)
    ):
        names = {model.attributes[condition.attribute].name for condition in named.conditions}
        says = {(rule.concept, name) for name in names}
        if names <= predictors and not says & said and len(chosen) < _SHOWN_RULES:
            chosen.append((rule, rule_text(model, named)))
            said |= says
    counts = count_rows(table, [rule.conditions for rule, _ in chosen]).T
    return [
        TopRule(
            text,
            int(rows.sum()),
            float(rows[rule.concept - 1] / rows.sum()),
            float(committee.shares[rule.concept - 1]),
        )
        for (rule, text), rows in zip(chosen, counts, strict=True)
    ]
