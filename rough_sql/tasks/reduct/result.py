"""A reduct, and what else is known of the attributes."""

from typing import Any

from rough_sql.display import Displayed
from rough_sql.tasks.reduct.positive import Subset
from rough_sql.tasks.reduct.search import Search
from rough_sql.wording import counted, printable, text_table, with_notices

_MOST_LINES = 30


class Reduct(Displayed):
    """Every list of names is in the order of the table's columns."""

    def __init__(
        self, search: Search, epsilon: float, every: list[Subset] | None, *, significance: bool
    ) -> None:
        region = search.region
        self._table = region.profiles.table
        self._positive = region.positive
        self.relation, self.epsilon = region.relation.name, epsilon
        self.threshold = region.threshold and region.threshold.value
        self.is_monotone = search.is_monotone

        chosen = every[0] if every else search.reduct()
        self.reduct = self._names(chosen)
        self.core = self._names(search.core(chosen))
        """The attributes that cannot be dropped from the whole table."""
        self.reducts = None if every is None else [self._names(subset) for subset in every]
        self.lost = search.lost(chosen)
        """The positive rows that are not positive under the reduct: 0 unless epsilon is given."""
        self.quality = search.positive(chosen) / region.labelled
        """The quality of the table cut down to the reduct."""
        self.full_quality = region.positive / region.labelled

        def shares_lost(whole: Subset) -> dict[str, float]:
            return {
                column.name: search.lost(whole - {column.index}) / max(region.positive, 1)
                for column in self._table.attributes
                if column.index in whole
            }

        self.significance = shares_lost(region.everything) if significance else None
        """For each attribute, the share of the positive rows that the table loses without it."""
        self.significance_in_reduct = shares_lost(chosen) if significance else None
        """The same, where the attribute is dropped from the reduct."""

    @property
    def notices(self) -> list[str]:
        notices = list(self._table.notices)
        if not self._positive:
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
            "rows": self._table.rows,
            "attributes": [column.name for column in self._table.attributes],
            "relation": self.relation,
            "threshold": self.threshold,
            "monotone": self.is_monotone,
            "epsilon": self.epsilon,
            "reduct": self.reduct,
            "core": self.core,
            "quality": self.quality,
            "full_quality": self.full_quality,
            "positive": self._positive,
            "lost": self.lost,
            "significance": self.significance,
            "significance_in_reduct": self.significance_in_reduct,
            "reducts": self.reducts,
            "notices": self.notices,
        }

    def __str__(self) -> str:
        table = self._table
        attributes = counted(len(table.attributes), "attribute")
        blocks = [
            f"{table.source.name}: {counted(table.rows, 'row')}, {attributes}\n"
            f"Relation {self.relation}"
            + (f", threshold {self.threshold:.6g}" if self.threshold else "")
            + (f", epsilon {self.epsilon:g}" if self.epsilon else ""),
            f"Reduct ({len(self.reduct)}): {_joined(self.reduct)}\n"
            f"Core ({len(self.core)}): {_joined(self.core)}",
            f"The reduct keeps {self._positive - self.lost:,} of "
            f"{counted(self._positive, 'positive row')}. Its quality is {self.quality:.4f}, "
            f"against {self.full_quality:.4f} with {attributes}.",
        ]
        if self.significance and self.significance_in_reduct is not None:
            lines = [
                (name, share, self.significance_in_reduct.get(name))
                for name, share in sorted(self.significance.items(), key=lambda item: -item[1])
            ]
            blocks.append(text_table(("attribute", "significance", "in the reduct"), lines))
        if self.reducts:
            listing = [f"  {_joined(names)}" for names in self.reducts[:_MOST_LINES]]
            if more := len(self.reducts) - len(listing):
                listing.append(f"... and {more:,} more; --json lists them all.")
            blocks.append("\n".join([f"All reducts ({len(self.reducts):,}):", *listing]))
        return with_notices(blocks, self.notices)

    def _names(self, subset: Subset) -> list[str]:
        return [column.name for column in self._table.attributes if column.index in subset]


def _joined(names: list[str]) -> str:
    return printable(", ".join(names)) or "no attribute"
