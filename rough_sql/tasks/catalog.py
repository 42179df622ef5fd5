"""The commands. Each is imported only when it is run, so that a process starts quickly."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rough_sql.tasks.step import Step

COMMANDS = {
    "analyze": "Say whether the table contradicts itself, and in which rows.",
    "pairs": "Write the related pairs of rows, with their degrees.",
    "impute": "Fill the missing cells, and say how sure each fill is.",
    "predictors": "Find the few columns that predict the decision, and say how well.",
    "check-labels": "Find the rows whose decision looks wrong, with the evidence against each.",
    "reduct": "Find the attributes that are enough to keep every positive row positive.",
    "rules": "Find a few weighted rules that predict the decision, or MLEM2's exact ones.",
    "classify": "Predict the decision of new rows, and give the rules behind each.",
    "explain": "Say why one row is in its region, from a table or a database of analyze --db.",
    "report": "Write the findings as one web page, which works offline.",
    "query": "Run SQL on saved results.",
    "evaluate relations": "Hide cells, and report how well each relation recovers the classes.",
    "evaluate imputers": "Hide known cells, and report how many each method gets back.",
    "evaluate rules": "Cross-validate the rules.",
}


def step_class(command: str) -> "type[Step]":
    """`evaluate rules` is EvaluateRulesStep, in tasks/evaluate/rules/step.py."""
    package = command.replace(" ", ".").replace("-", "_")
    name = command.title().replace(" ", "").replace("-", "")
    step: type[Step] = getattr(import_module(f"rough_sql.tasks.{package}.step"), f"{name}Step")
    return step
