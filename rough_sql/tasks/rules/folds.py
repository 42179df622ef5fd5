"""Holding rows out of a coded table, and counting how predictions fare on them."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Literal

from rough_sql.table import Table
from rough_sql.tasks.rules.model import HeldOut, RuleSet


class Folds:
    """Each concept's rows, shuffled and dealt out in turn.

    The views apply to any table with the same rows, whatever cuts it has by then.
    """

    def __init__(self, table: Table, count: int, seed: int = 0) -> None:
        self._folds = table.engine.create(
            "tasks/rules/folds", coded=table.coded_with_kinds, folds=count, seed=seed
        )

    def training(self, table: Table, fold: int) -> Table:
        """Every row, but without this fold's decisions."""
        return self._view(table, "training", fold)

    def held_out(self, table: Table, fold: int) -> Table:
        """This fold's rows, with their decisions."""
        return self._view(table, "held_out", fold)

    def whole(self, table: Table) -> Table:
        """Every row, with its decision back."""
        return self._view(table, "whole", None)

    def _view(
        self, table: Table, part: Literal["training", "held_out", "whole"], fold: int | None
    ) -> Table:
        coded = table.engine.view(
            "tasks/rules/fold",
            coded=table.coded_with_kinds,
            attributes=table.attributes,
            folds=self._folds,
            part=part,
            fold=fold,
        )
        return replace(table, coded_with_kinds=coded)


@dataclass(frozen=True)
class Outcomes:
    """Held-out rows, and the right predictions among them, by how they matched the rules."""

    rows: Counter[str] = field(default_factory=Counter)
    right: Counter[str] = field(default_factory=Counter)
    commonest: int = 0
    """The rows that have the training rows' commonest decision."""

    def __add__(self, other: "Outcomes") -> "Outcomes":
        return Outcomes(
            self.rows + other.rows, self.right + other.right, self.commonest + other.commonest
        )

    @property
    def accuracy(self) -> float:
        return self.right.total() / self.rows.total()

    @property
    def majority_accuracy(self) -> float:
        return self.commonest / self.rows.total()

    def held_out(self, *, is_cross_validated: bool) -> HeldOut:
        return HeldOut(self.rows.total(), self.accuracy, self.majority_accuracy, is_cross_validated)


def outcomes(held: Table, predictions: str, rule_set: RuleSet) -> Outcomes:
    lines = held.engine.fetch(
        "tasks/rules/outcomes",
        predictions=predictions,
        coded=held.coded_with_kinds,
        commonest=rule_set.by_size[0],
    )
    return Outcomes(
        rows=Counter({match: rows for match, rows, _, _ in lines}),
        right=Counter({match: right for match, _, right, _ in lines}),
        commonest=sum(commonest for *_, commonest in lines),
    )
