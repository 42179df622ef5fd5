"""What `explain` returns."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from rough_sql.display import Block, Displayed, as_text
from rough_sql.tasks.explain.context import Context
from rough_sql.tasks.explain.fills import Fill
from rough_sql.tasks.explain.neighbourhood import Neighbourhood
from rough_sql.tasks.explain.text import tell

if TYPE_CHECKING:
    import polars as pl

_LISTED_MEMBERS = 20


class Explanation(Displayed):
    def __init__(self, context: Context, row: int, limit: int) -> None:
        self.context, self.row = context, row
        engine = context.engine
        with engine.progress.stage("explaining"), engine.scratch() as kept:
            near = Neighbourhood(context, row)
            self.neighbours = near.neighbours
            """The one table that is read after this."""
            kept.append(near.neighbours)
            self.own, *self.compared = near.closest(limit)
            """The row itself, and the rows that say the most about it."""
            self.class_decisions: dict[str | None, int] = dict(
                engine.fetch("tasks/explain/tally", neighbours=near.neighbours)
            )
            first = engine.fetch(
                "tasks/explain/members", neighbours=near.neighbours, most=_LISTED_MEMBERS
            )
            self.first_members: list[int] = [member for member, *_ in first]
            self.missing_cells = near.missing_cells() if self.own.shared < self._width else []
        self.class_size = sum(self.class_decisions.values())
        self.labelled = self.class_size - self.class_decisions.get(None, 0)
        decision = self.own.decision
        self.conflicts = 0 if decision is None else self.labelled - self.class_decisions[decision]
        """The number of rows in its class that have another decision."""
        self.region = self._region()
        self.fills: list[Fill] = []
        self.notices = list(context.notices)

    @property
    def members(self) -> "pl.LazyFrame":
        """row, decision, degree: the whole class."""
        engine = self.context.engine
        view = engine.view("tasks/explain/members", neighbours=self.neighbours, most=None)
        return engine.frame(view, ["row", "decision", "degree"])

    def summary(self) -> dict[str, Any]:
        own, threshold = self.own, self.context.threshold
        return {
            "row": self.row,
            "id": own.id,
            "decision": own.decision,
            "region": self.region,
            "relation": self.context.relation.name,
            "threshold": threshold and threshold.value,
            "log_threshold": threshold and threshold.log,
            "class_size": self.class_size,
            "membership": None if own.decision is None else 1 - self.conflicts / self.labelled,
            "conflicts": self.conflicts,
            "class_decisions": [
                {"decision": decision, "rows": rows}
                for decision, rows in self.class_decisions.items()
            ],
            "first_members": self.first_members,
            "own": asdict(own),
            "compared": [asdict(row) for row in self.compared],
            "missing_cells": [asdict(cell) for cell in self.missing_cells],
            "fills": [asdict(fill) for fill in self.fills],
            "notices": self.notices,
        }

    def blocks(self) -> list[Block]:
        return tell(self)

    def __str__(self) -> str:
        return as_text(self.blocks())

    @property
    def _width(self) -> int:
        return len(self.context.attributes)

    def _region(self) -> str:
        if regions := self.context.regions:
            engine = self.context.engine
            return str(
                engine.fetch("tasks/explain/saved_decisions", regions=regions, row=self.row)[0][2]
            )
        if self.own.decision is None:
            return "unlabelled"
        return "boundary" if self.conflicts else "positive"
