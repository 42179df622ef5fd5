"""A model as one SQL expression, which predicts what `classify` does."""

from rough_sql.engine import templates
from rough_sql.errors import InputError, check_choice
from rough_sql.tasks.rules.coding import CodedModel
from rough_sql.tasks.rules.mlem2.voting import HALVINGS
from rough_sql.tasks.rules.model import Model
from rough_sql.tasks.rules.text import value_text
from rough_sql.wording import listed

DIALECTS = ("duckdb", "standard")


def sql_expression(model: Model, dialect: str) -> str:
    check_choice("--sql-dialect", dialect, DIALECTS)
    names = [attribute.name for attribute in model.attributes]
    folded = [name.lower() for name in names]
    if alike := [name for name in names if folded.count(name.lower()) > 1]:
        raise InputError(f"SQL cannot tell the columns {listed(alike)} apart. Rename one.")
    coded = CodedModel(model)
    columns = coded.codebook.attributes
    conditions = sorted({condition for rule in model.rules for condition in rule.conditions})
    numbers = {condition: number for number, condition in enumerate(conditions, start=1)}
    return templates.render(
        "tasks/rules/expression",
        {
            "model": model,
            "is_standard": dialect == "standard",
            "codebook": coded.codebook,
            "column_labels": coded.labels,
            "conditions": [
                (
                    condition,
                    coded.condition(condition, columns),
                    value_text(model, condition),
                )
                for condition in conditions
            ],
            "rules": [
                (rule, [f"factor_{numbers[condition]}" for condition in rule.conditions])
                for rule in model.rules
            ],
            "halvings": HALVINGS if model.method == "mlem2" else None,
        },
    )
