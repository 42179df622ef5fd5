"""A job's estimated pairs, time and disk space."""

from dataclasses import asdict, dataclass
from typing import Any

from rough_sql.display import Block, Displayed, Grid, Notices
from rough_sql.wording import counted, size


@dataclass(frozen=True, repr=False)
class Plan(Displayed):
    rows: int
    distinct_rows: int
    """An estimate if there are several parts."""
    parts: int
    relation: str
    join: str
    tolerant_pairs: int
    """Estimated pairs of distinct rows that the join will find."""
    row_pairs: int
    """Estimated tolerant pairs of rows: the most that `pairs` would write under any threshold."""
    seconds: float
    spill_bytes: int
    pairs_bytes: int
    free_bytes: int
    notices: list[str]

    def summary(self) -> dict[str, Any]:
        return asdict(self)

    def blocks(self) -> list[Block]:
        about = "about " if self.parts > 1 else ""
        facts = [
            ["rows", f"{self.rows:,} ({about}{self.distinct_rows:,} distinct)"],
            ["join", f"{self.join}, in {counted(self.parts, 'part')}"],
            ["tolerant pairs", f"about {self.tolerant_pairs:,} between distinct rows"],
            ["time", f"about {_duration(self.seconds)}"],
            ["spill", f"about {size(self.spill_bytes)}" if self.spill_bytes else "none"],
            ["stored pairs", f"up to about {self.row_pairs:,}, or {size(self.pairs_bytes)}"],
            ["room on disk", size(self.free_bytes)],
        ]
        return [Grid(["plan", self.relation], facts), Notices(self.notices)]


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} minutes" if seconds < 7200 else f"{seconds / 3600:.0f} hours"
