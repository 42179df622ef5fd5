"""A model's rules on codes, and the codebook that gives new rows those codes."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from rough_sql.engine import Engine
from rough_sql.io.read import Source
from rough_sql.options import LoadOptions
from rough_sql.table import Column, Table
from rough_sql.table.codebook import Codebook
from rough_sql.table.notation import notation_options
from rough_sql.tasks.rules.model import Condition, Model, RuleSet


class CodedModel:
    """A text column gets a code for each label. Any other is cut wherever a condition needs it."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self.labels: list[list[str]] = []
        """For each attribute, its labels in the order of their codes."""
        self._codes: dict[tuple[int, str], int] = {}
        conditions = sorted({c for rule in model.rules for c in rule.conditions if c.has_value})
        self.codebook = Codebook(
            attributes=tuple(
                self._column(place, [c for c in conditions if c.attribute == place])
                for place in range(len(model.attributes))
            ),
            decision=None,
            tokens=model.tokens,
            ignore_case=model.ignore_case,
            notations=notation_options(attribute.notation for attribute in model.attributes),
            partly_listed=frozenset(
                place
                for place, attribute in enumerate(model.attributes)
                if attribute.kind == "text" and attribute.values is None
            ),
        )

    def encode(self, engine: Engine, source: Source, options: LoadOptions) -> Table:
        labels = engine.constants(
            {"attribute": "int", "code": "int", "label": "string"},
            [
                (place, code, label)
                for place, labels in enumerate(self.labels)
                for code, label in enumerate(labels, start=1)
            ],
        )
        values = engine.view(
            "tasks/rules/values", labels=labels, ignore_case=self._model.ignore_case
        )
        return self.codebook.encode(engine, source, options, values)

    def rule_set(self, columns: Sequence[Column]) -> RuleSet:
        """The rules on the codes of these columns, which stand for the model's attributes."""
        rules = (
            replace(rule, conditions=tuple(self.condition(c, columns) for c in rule.conditions))
            for rule in self._model.rules
        )
        return replace(self._model, rules=tuple(rules))

    def condition(self, condition: Condition, columns: Sequence[Column]) -> Condition:
        place, operator, value = condition
        if not condition.has_value:
            code = 0
        elif isinstance(value, str):
            code = self._codes[place, self._folded(value)]
        else:
            code = bisect_left(columns[place].cuts or (), value) + 1
        return Condition(columns[place].index, operator, code)

    def _column(self, place: int, conditions: Sequence[Condition]) -> Column:
        attribute = self._model.attributes[place]
        self.labels.append(labels := [])
        if attribute.kind != "text":
            # A value that is tested with = or != gets an interval of its own.
            below = {
                math.nextafter(float(c.value), -math.inf)
                for c in conditions
                if c.operator in ("=", "!=")
            }
            cuts = sorted(below | {float(c.value) for c in conditions})
            return attribute.column(place).cut_at(tuple(cuts))
        for label in (*(attribute.values or ()), *(str(c.value) for c in conditions)):
            if (place, self._folded(label)) not in self._codes:
                labels.append(label)
                self._codes[place, self._folded(label)] = len(labels)
        return replace(attribute.column(place), size=len(labels), domain_size=len(labels))

    def _folded(self, label: str) -> str:
        # Letter by letter, as SQL's lower() does. Python's looks at a letter's neighbours.
        return "".join(letter.lower()[0] for letter in label) if self._model.ignore_case else label
