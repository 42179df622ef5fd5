"""Rules as people read them."""

from collections import Counter
from dataclasses import replace
from itertools import groupby

from rough_sql.display import Block, Grid
from rough_sql.table.discretize import cut_labels
from rough_sql.tasks.rules.model import APPROXIMATE, KINDS, Model, Rule, RuleColumn
from rough_sql.wording import counted


def value_text(attribute: RuleColumn, value: float | str) -> str:
    if isinstance(value, str):
        return value
    return cut_labels(replace(attribute.column(0), cuts=(value,)))[0]


def rule_text(model: Model, rule: Rule) -> str:
    parts = []
    for place, conditions in groupby(sorted(rule.conditions), key=lambda c: c.attribute):
        attribute = model.attributes[place]
        tests = [(c.operator, value_text(attribute, c.value)) for c in conditions]
        if [operator for operator, _ in tests] == ["<=", ">"]:
            parts.append(f"{tests[1][1]} < {attribute.name} <= {tests[0][1]}")
        else:
            parts += [f"{attribute.name} {operator} {value}" for operator, value in tests]
    decision = model.concepts[rule.concept - 1].label
    return f"if {' and '.join(parts)} then {model.decision} = {decision}"


def model_blocks(model: Model, most: int | None = None) -> list[Block]:
    """The concepts and the rules: all of them, or the first `most` of each kind."""
    kinds = Counter(rule.kind for rule in model.rules)
    tally = ", ".join(f"{kinds[kind]:,} {kind}" for kind in KINDS if kinds[kind])
    rows = counted(sum(model.sizes.values()), "row")
    header = f"{counted(len(model.rules), 'rule')} from {rows}{f': {tally}' if tally else ''}."
    concepts = Grid(
        [model.decision, "size", "lower", "covered", "upper", "covered"],
        [list(vars(concept).values()) for concept in model.concepts],
    )
    lines, seen = [], Counter[str]()
    for number, rule in enumerate(model.rules, start=1):
        seen[rule.kind] += 1
        if most is None or seen[rule.kind] <= most:
            coverage = rule.support / model.concepts[rule.concept - 1].size
            figures = rule.support, rule.confidence, coverage
            lines.append((number, rule.kind, *figures, rule_text(model, rule)))
    blocks: list[Block] = [header, concepts]
    if lines:
        blocks.append(Grid(["rule", "kind", "support", "confidence", "coverage", ""], lines))
    else:
        blocks.append("No rule qualifies, so every row will get the commonest decision.")
    if len(lines) < len(model.rules):
        blocks.append(f"These are the first {most} of each kind. --text FILE writes them all.")
    if kinds[APPROXIMATE]:
        blocks.append(
            "Exact rules would be too many to cover this table. "
            "An approximate rule also matches rows outside the upper approximation."
        )
    return blocks
