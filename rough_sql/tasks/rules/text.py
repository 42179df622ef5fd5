"""Rules as people read them."""

from collections import Counter
from dataclasses import replace
from itertools import groupby

from rough_sql.display import Block, Grid, Lines, Note
from rough_sql.table.discretize import cut_labels
from rough_sql.tasks.rules.model import APPROXIMATE, KINDS, Condition, Model, Rule
from rough_sql.wording import counted

_SHOWN_PER_KIND = 20


def value_text(model: Model, condition: Condition) -> str:
    place, _, value = condition
    if isinstance(value, str):
        return value
    column = replace(model.attributes[place].column(0), cuts=(value,))
    return cut_labels(column)[0] if condition.has_value else ""


def rule_text(model: Model, rule: Rule) -> str:
    return f"if {conditions_text(model, rule)} then {model.decision} = {model.labels[rule.concept]}"


def conditions_text(model: Model, rule: Rule) -> str:
    parts = []
    for place, conditions in groupby(sorted(rule.conditions), key=lambda c: c.attribute):
        name = model.attributes[place].name
        tests = [(c.operator, value_text(model, c)) for c in conditions]
        if [operator for operator, _ in tests] == ["<=", ">"]:
            parts.append(f"{tests[1][1]} < {name} <= {tests[0][1]}")
        else:
            parts += [f"{name} {operator} {value}".rstrip() for operator, value in tests]
    return " and ".join(parts)


def model_blocks(model: Model, *, every_rule: bool = False) -> list[Block]:
    if model.method == "additive":
        return _additive_blocks(model)
    return _mlem2_blocks(model, None if every_rule else _SHOWN_PER_KIND)


def _accuracy_lines(model: Model) -> list[str]:
    if (held := model.held_out) is None:
        return []
    how = "by cross-validation" if held.is_cross_validated else f"on {counted(held.rows, 'row')}"
    lines = [
        f"Held-out accuracy {held.accuracy:.3f} {how}. Always predicting "
        f"{model.labels[model.by_size[0]]} scores {held.majority_accuracy:.3f}."
    ]
    if model.rules and held.accuracy <= held.majority_accuracy:
        lines.append("So on new rows, the rules are right no more often than that guess.")
    return lines


def _additive_blocks(model: Model) -> list[Block]:
    rows = counted(model.rows, "row")
    if not model.rules:
        commonest, why = model.by_size[0], f"nothing predicts {model.decision} better than chance"
        if model.min_support > 1:
            why += f" with the support of {counted(model.min_support, 'row')}"
        return [
            Lines(
                f"No rules from {rows}: {why}.",
                f"Every row will get the commonest decision, {model.labels[commonest]}, "
                f"which is right for {model.sizes[commonest] / model.rows:.3f} of them.",
            ),
            Note(
                "More rows may show a weak pattern. "
                "--method mlem2 describes any table exactly, chance and all."
            ),
        ]
    is_estimate = model.held_out is not None and model.held_out.is_cross_validated
    lines = [
        (
            number,
            rule.matched,
            rule.confidence,
            model.sizes[rule.concept] / model.rows,
            rule.held_out_precision,
            rule.weight / model.temperature,
            rule_text(model, rule),
        )
        for number, rule in enumerate(model.rules, start=1)
    ]
    on_new_rows = "expected" if is_estimate else "held out"
    meaning = (
        "is an estimate for new rows, since the table is too small to hold any out"
        if is_estimate
        else "counts only rows that the rule was not fitted to"
    )
    return [
        Lines(f"{counted(len(model.rules), 'rule')} from {rows}.", *_accuracy_lines(model)),
        Grid(["rule", "rows", "rate", "in table", on_new_rows, "weight", ""], lines),
        Note(
            f"The rate is how often the decision holds in the rule's rows; '{on_new_rows}' "
            f"{meaning}. Each rule that a row meets adds its weight to that decision's log odds."
        ),
    ]


def _mlem2_blocks(model: Model, most: int | None) -> list[Block]:
    """The concepts and the rules: all of them, or the first `most` of each kind."""
    kinds = Counter(rule.kind for rule in model.rules)
    tally = ", ".join(f"{kinds[kind]:,} {kind}" for kind in KINDS if kinds[kind])
    rows = counted(model.rows, "row")
    header = f"{counted(len(model.rules), 'rule')} from {rows}{f': {tally}' if tally else ''}."
    concepts = Grid(
        [model.decision, "size", "lower", "covered", "upper", "covered"],
        [[model.labels[c], size, *model.coverage[c]] for c, size in model.sizes.items()],
    )
    lines, seen = [], Counter[str]()
    for number, rule in enumerate(model.rules, start=1):
        seen[rule.kind] += 1
        if most is None or seen[rule.kind] <= most:
            figures = rule.support, rule.confidence, rule.support / model.sizes[rule.concept]
            lines.append((number, rule.kind, *figures, rule_text(model, rule)))
    blocks: list[Block] = [Lines(header, *_accuracy_lines(model)), concepts]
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
