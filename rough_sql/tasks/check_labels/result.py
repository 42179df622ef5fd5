"""What `check_labels` returns."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from rough_sql.display import Block, Displayed, Grid, Lines, Note, Notices
from rough_sql.io.results import ResultTable
from rough_sql.options import PathLike
from rough_sql.table import Table
from rough_sql.wording import counted, listed, percent

if TYPE_CHECKING:
    import polars as pl

CAUTION = (
    "The probability is that of the row's own decision, from rules that did not see the row. "
    "A doubtful label may be a true exception: check it before you change it."
)


@dataclass(frozen=True)
class Reason:
    """Something that is true of a doubtful row, counted on the whole table."""

    conditions: str
    rows: int
    rows_with_decision: int
    rows_with_suggested: int


@dataclass(frozen=True)
class Doubt:
    row: int
    id: str | None
    decision: str
    suggested: str
    probability: float
    evidence: list[Reason]

    def sentences(self) -> list[str]:
        return [
            f"{reason.conditions}: {reason.rows_with_suggested:,} of {reason.rows:,} are "
            f"{self.suggested}, {reason.rows_with_decision:,} {self.decision}"
            for reason in self.evidence
        ]


@dataclass(frozen=True, repr=False, eq=False)
class LabelCheck(Displayed):
    table: Table
    rows: int
    """Those that have a decision."""
    has_pattern: bool
    unjudged: list[str]
    """The decisions that are predicted too weakly for any of their rows to be doubted."""
    doubtful: int
    doubts: list[Doubt]
    """The most doubtful rows, worst first."""
    _output: ResultTable

    @property
    def labels(self) -> "pl.LazyFrame":
        """row, the id if any, decision, suggested, probability, doubtful: in input order."""
        return self._output.frame()

    @property
    def verdict(self) -> str:
        decision = self.table.require_decision()
        if not self.has_pattern:
            return f"No label can be judged: nothing was found that predicts “{decision.name}”."
        if len(self.unjudged) == decision.size:
            return f"No label can be judged: “{decision.name}” is too weakly predictable."
        verdict = "No label looks doubtful."
        if self.doubtful:
            verdict = (
                f"{self.doubtful:,} of {counted(self.rows, 'label')} "
                f"({percent(self.doubtful / self.rows)}) look{'s' * (self.doubtful == 1)} doubtful."
            )
        if self.unjudged:
            verdict += f" Too weakly predictable to be judged: {listed(self.unjudged)}."
        return verdict

    def summary(self) -> dict[str, Any]:
        return {
            "rows": self.rows,
            "decision": self.table.require_decision().name,
            "doubtful": self.doubtful,
            "unjudged": self.unjudged,
            "doubts": [asdict(doubt) for doubt in self.doubts],
            "verdict": self.verdict,
            "notices": list(self.table.notices),
        }

    def write(self, out: PathLike) -> None:
        self._output.publish(out, self.table.source.paths)

    def grid(self) -> Grid:
        """A line for each reason."""
        id, lines = self.table.id, list[list[object]]()
        for doubt in self.doubts:
            name = [doubt.row, doubt.id] if id else [doubt.row]
            cells: list[object] = [*name, doubt.decision, doubt.suggested, doubt.probability]
            first, *others = doubt.sentences() or ["many small signs"]
            lines.append([*cells, first])
            lines += [[*[None] * len(cells), other] for other in others]
        header = ["row", *([id.name] if id else []), self.table.require_decision().name]
        return Grid([*header, "suggested", "probability", "evidence"], lines)

    def blocks(self) -> list[Block]:
        blocks: list[Block] = [Lines(f"{self.table.source.name}: {self.verdict}")]
        if self.doubts:
            rest = " --out FILE has every row." * (self.doubtful > len(self.doubts))
            blocks += [self.grid(), Note(CAUTION + rest)]
        return [*blocks, Notices(self.table.notices)]
