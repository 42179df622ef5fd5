"""The most doubtful rows, and the rules that speak against each one's label."""

import numpy as np

from rough_sql.tasks.check_labels.result import Doubt, Reason
from rough_sql.tasks.numeric import Flags, Floats, Integers
from rough_sql.tasks.predictors.committee import Committee
from rough_sql.tasks.rules.additive.conditions import Coded
from rough_sql.tasks.rules.additive.counting import count_rows
from rough_sql.tasks.rules.decoding import decoded
from rough_sql.tasks.rules.text import conditions_text

_MOST_REASONS = 2
_TRIED_RULES = 8
"""For each row, this many of the rules that weigh most against it are counted on the table."""
_LEAST_PUSH = 0.1
"""A rule is no reason if it weighs less than this share of the heaviest."""


def worst_doubts(committee: Committee, checked: str, limit: int) -> list[Doubt]:
    table, rule_set = committee.pooled
    model, conjunctions = decoded(committee.pooled), [rule.conditions for rule in rule_set.rules]
    worst = table.engine.fetch(
        "tasks/check_labels/worst",
        checked=checked,
        coded=table.coded_with_kinds,
        source=table.source.rowset,
        attributes=table.attributes,
        id=table.id,
        limit=limit,
    )
    # A condition on the table names its column by index.
    codes = np.zeros((len(table.source.columns), len(worst)), np.int64)
    codes[[column.index for column in table.attributes]] = np.array([row[5:] for row in worst]).T
    matched = Coded(codes, np.zeros(len(codes), bool)).matches(conjunctions).T
    heaviest = [
        _heaviest(committee, row, own, suggested, meets)
        for (row, _, own, suggested, *_), meets in zip(worst, matched, strict=True)
    ]
    tried = np.unique(np.concatenate(heaviest)).tolist()
    counts = dict(zip(tried, count_rows(table, [conjunctions[r] for r in tried]).T, strict=True))

    def reasons(own: int, suggested: int, meets: Flags, rules: Integers) -> list[Reason]:
        """Those whose rows favour the suggestion, on columns that no earlier one has."""
        found, used = list[Reason](), set[int]()
        for rule in rules.tolist():
            alike: Floats = counts[rule] if meets[rule] else committee.sizes - counts[rule]
            lift = alike / committee.sizes
            columns = {condition.attribute for condition in conjunctions[rule]}
            if lift[suggested - 1] > lift[own - 1] and not columns & used:
                text = conditions_text(model, model.rules[rule])
                figures = map(int, (alike.sum(), alike[own - 1], alike[suggested - 1]))
                found.append(Reason(text if meets[rule] else f"not ({text})", *figures))
                used |= columns
        return found[:_MOST_REASONS]

    return [
        Doubt(
            row,
            id,
            model.labels[own],
            model.labels[suggested],
            probability,
            reasons(own, suggested, meets, rules),
        )
        for (row, id, own, suggested, probability, *_), meets, rules in zip(
            worst, matched, heaviest, strict=True
        )
    ]


def _heaviest(committee: Committee, row: int, own: int, suggested: int, meets: Flags) -> Integers:
    """The rules that most move a row from its own decision, by being met or by not being met."""
    is_row, rule_set = committee.sample.row_ids == row, committee.pooled.rule_set
    unaware = [member for member in committee.members if member.held_out[is_row].all()]
    weights = committee.pooled_weights(unaware)[:, 1:]
    usually = np.array([rule.matched for rule in rule_set.rules]) / rule_set.rows
    pushes = (weights[suggested - 1] - weights[own - 1]) * (meets - usually)
    ranked = np.argsort(-pushes.round(9), kind="stable")[:_TRIED_RULES]
    return ranked.compress(pushes[ranked] > _LEAST_PUSH * max(pushes.max(), 0))
