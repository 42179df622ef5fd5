"""Classifying rows in SQL by the weights of the rules that they match."""

from rough_sql.table import Table
from rough_sql.tasks.rules.model import WEIGHT_SCALE, RuleSet


class Scores:
    """Each concept's score in a coded table's rows. It is a `methods.Scoring`."""

    def __init__(self, table: Table, rule_set: RuleSet) -> None:
        self._engine, self._rule_set = table.engine, rule_set
        self._scores = table.engine.view(
            "tasks/rules/additive/scores",
            coded=table.coded_with_kinds,
            columns={column.index: column for column in table.attributes},
            rule_set=rule_set,
            unit=WEIGHT_SCALE * rule_set.temperature,
        )

    def predictions(self) -> str:
        numbered = enumerate(self._rule_set.rules, start=1)
        heaviest = sorted(numbered, key=lambda entry: -entry[1].weight)
        return self._engine.view(
            "tasks/rules/additive/predictions",
            scores=self._scores,
            rule_set=self._rule_set,
            own_rules={
                concept: [number for number, rule in heaviest if rule.concept == concept]
                for concept in self._rule_set.sizes
            },
        )

    def probabilities(self) -> str:
        return self._engine.view(
            "tasks/rules/additive/probabilities", scores=self._scores, rule_set=self._rule_set
        )
