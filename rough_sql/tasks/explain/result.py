"""What `explain` returns."""

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from rough_sql.display import Block, Displayed, Grid, Heading, Note, Notices
from rough_sql.tasks.explain.context import Context
from rough_sql.tasks.explain.fills import Fill
from rough_sql.tasks.explain.neighbourhood import ComparedRow, MissingCell
from rough_sql.tasks.explain.text import legend, missing_cell_blocks, name_of, side_by_side
from rough_sql.wording import counted, first_of

if TYPE_CHECKING:
    import polars as pl

_MOST_DECISIONS = 10


@dataclass(repr=False, eq=False)
class Explanation(Displayed):
    context: Context
    neighbours: str
    """The table that `members` reads, so it must outlive the rest of the work."""
    own: ComparedRow
    """The row itself."""
    compared: list[ComparedRow]
    """The rows that say the most about it."""
    class_decisions: dict[str | None, int]
    """The number of rows in its class with each decision, or with none."""
    first_members: list[int]
    missing_cells: list[MissingCell]
    saved_region: str | None
    """Its region in a saved analysis whose approximation does not follow from the class alone."""
    notices: list[str]
    fills: list[Fill] = field(default_factory=list)

    @property
    def row(self) -> int:
        return self.own.row

    @property
    def class_size(self) -> int:
        return sum(self.class_decisions.values())

    @property
    def labelled(self) -> int:
        """The number of rows in its class that have a decision."""
        return self.class_size - self.class_decisions.get(None, 0)

    @property
    def conflicts(self) -> int:
        """The number of rows in its class that have another decision."""
        decision = self.own.decision
        return 0 if decision is None else self.labelled - self.class_decisions[decision]

    @property
    def region(self) -> str:
        if self.saved_region:
            return self.saved_region
        if self.own.decision is None:
            return "unlabelled"
        return "boundary" if self.conflicts else "positive"

    @property
    def evidence(self) -> str | None:
        """confirmed, conflict or alone, as in an analysis's regions."""
        if self.own.decision is None:
            return None
        if self.labelled == 1:
            return "alone"
        return "confirmed" if self.region == "positive" else "conflict"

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
            "evidence": self.evidence,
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
        context, own = self.context, self.own
        threshold = f" at threshold {context.threshold}" if context.threshold else ""
        method = f", {context.approximation}" if context.approximation else ""
        decisions = [
            ["(none)" if decision is None else decision, rows]
            for decision, rows in self.class_decisions.items()
        ]
        return [
            Heading(f"{name_of(own)} {self._verdict()}"),
            f"Its class is the rows that it cannot be told from under {context.relation.name}"
            f"{threshold}{method}: {'row' if self.class_size == 1 else 'rows'} "
            f"{first_of(self.first_members, self.class_size)}.",
            Grid([context.decision, "rows in its class"], decisions).shortened(_MOST_DECISIONS),
            side_by_side(context, [own, *self.compared]),
            *([Note(legend(context, has_roles=True))] if self.compared else []),
            *missing_cell_blocks(context, own, self.missing_cells, self.fills),
            Notices(self.notices),
        ]

    def _verdict(self) -> str:
        decision = f"“{self.context.decision}”"
        if self.region == "unlabelled":
            return f"is unlabelled: it has no {decision}."
        if self.evidence == "alone":
            return (
                f"is alone: no other row with a known {decision} is in its class. "
                "So it is positive whatever its decision, and shows nothing."
            )
        place = "is positive" if self.region == "positive" else "is in the boundary"
        if self.conflicts:
            verb = "has" if self.conflicts == 1 else "have"
            return (
                f"{place}: {self.conflicts:,} of the {counted(self.class_size, 'row')} "
                f"in its class {verb} another {decision}."
            )
        return f"{place}: no row in its class has another {decision}."
