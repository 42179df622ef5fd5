"""A reduct, and what else is known of the attributes."""

from dataclasses import dataclass
from typing import Any

from rough_sql.core.evidence import Evidence
from rough_sql.display import Block, Displayed, Grid, Lines, Notices
from rough_sql.table import Table
from rough_sql.wording import counted, percent

_MOST_LINES = 30


@dataclass(frozen=True, repr=False, eq=False)
class Reduct(Displayed):
    """Every list of names is in the order of the table's columns."""

    table: Table
    relation: str
    threshold: float | None
    epsilon: float
    is_monotone: bool
    reduct: list[str]
    core: list[str]
    """The attributes that cannot be dropped from the whole table."""
    reducts: list[list[str]] | None
    positive: int
    """The rows that are positive with all the attributes."""
    lost: int
    """The positive rows that are not positive under the reduct: 0 unless epsilon is given."""
    evidence: Evidence
    """Of the table cut down to the reduct."""
    full_quality: float
    significance: dict[str, float] | None
    """For each attribute, the share of the positive rows that the table loses without it."""
    significance_in_reduct: dict[str, float] | None
    """The same, where the attribute is dropped from the reduct."""

    @property
    def quality(self) -> float:
        return self.evidence.quality

    @property
    def only_tells_rows_apart(self) -> bool:
        """Whether shuffled decisions would earn at least half of the reduct's quality."""
        return bool(self.reduct) and 2 * (self.evidence.chance_quality or 0) >= self.quality

    @property
    def notices(self) -> list[str]:
        notices = list(self.table.notices)
        if not self.positive:
            notices.append(
                f"No row is positive under the {self.relation} relation, so there is nothing for "
                "a reduct to keep. Try another --relation, or more --bins."
            )
        if spared := [name for name in self.core if name not in self.reduct]:
            notices.append(
                f"The reduct does without {counted(len(spared), 'attribute')} of the core. The "
                f"{self.relation} relation is not monotone: an attribute that cannot be dropped "
                "alone can be dropped along with others."
            )
        return notices

    def summary(self) -> dict[str, Any]:
        return {
            "rows": self.table.rows,
            "attributes": [column.name for column in self.table.attributes],
            "relation": self.relation,
            "threshold": self.threshold,
            "monotone": self.is_monotone,
            "epsilon": self.epsilon,
            "reduct": self.reduct,
            "core": self.core,
            **self.evidence.summary(),
            "only_tells_rows_apart": self.only_tells_rows_apart,
            "full_quality": self.full_quality,
            "positive": self.positive,
            "lost": self.lost,
            "significance": self.significance,
            "significance_in_reduct": self.significance_in_reduct,
            "reducts": self.reducts,
            "notices": self.notices,
        }

    def blocks(self) -> list[Block]:
        attributes = counted(len(self.table.attributes), "attribute")
        blocks: list[Block] = [
            Lines(
                f"{self.table.source.name}: {counted(self.table.rows, 'row')}, {attributes}",
                f"Relation {self.relation}"
                + (f", threshold {self.threshold:.6g}" if self.threshold else "")
                + (f", epsilon {self.epsilon:g}" if self.epsilon else ""),
            ),
            Lines(
                f"Reduct ({len(self.reduct)}): {_joined(self.reduct)}",
                f"Core ({len(self.core)}): {_joined(self.core)}",
            ),
            Lines(
                f"The reduct keeps {self.positive - self.lost:,} of "
                f"{counted(self.positive, 'positive row')}. Its quality is {self.quality:.4f} "
                f"(by chance {self.evidence.chance_quality:.4f})."
            ),
        ]
        if self.only_tells_rows_apart:
            blocks.append(
                "These columns mostly just tell rows apart: with them, "
                f"{percent(self.evidence.alone / self.evidence.labelled)} of the rows are alone, "
                "and shuffled decisions would earn most of that quality. For the columns that "
                "predict the decision, run rough-sql predictors."
            )
        if self.significance and self.significance_in_reduct is not None:
            lines = [
                (name, share, self.significance_in_reduct.get(name))
                for name, share in sorted(self.significance.items(), key=lambda item: -item[1])
            ]
            blocks.append(Grid(("attribute", "significance", "in the reduct"), lines))
        if self.reducts:
            listing = Grid(
                [f"All reducts ({len(self.reducts):,}):"],
                [[f"  {_joined(names)}"] for names in self.reducts],
                hint="--json lists them all.",
            )
            blocks.append(listing.shortened(_MOST_LINES))
        return [*blocks, Notices(self.notices)]


def _joined(names: list[str]) -> str:
    return ", ".join(names) or "no attribute"
