"""What `report` returns: the findings, each of a bounded size."""

from dataclasses import asdict
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any

from rough_sql.core.concepts import find_concepts
from rough_sql.display import Displayed
from rough_sql.errors import InputError
from rough_sql.io.outputs import PathLike, staged_file
from rough_sql.tasks.analyze import Analysis
from rough_sql.tasks.explain.context import table_context
from rough_sql.tasks.explain.neighbourhood import ComparedRow, Neighbourhood
from rough_sql.wording import counted, percent, printable

if TYPE_CHECKING:
    from rough_sql.tasks.reduct import Reduct

_CURVE_RANGES = 150
_SHOWN_CONFLICTS, _TRIED_CONFLICTS = 4, 16


def check_page_name(out: PathLike) -> None:
    if not str(out).lower().endswith((".html", ".htm")):
        raise InputError(f"A report is a web page, so {out} must end in .html.")


class Report(Displayed):
    def __init__(self, analysis: Analysis, reduct: "Reduct | None") -> None:
        self.analysis, self.reduct = analysis, reduct
        self._tables = analysis.tables
        table, classes = self._tables.table, self._tables.classes
        self.context = table_context(
            table, find_concepts(table), classes.counts, classes.relation, classes.threshold
        )
        with table.engine.progress.stage("reporting"):
            self.information = self._information()
            """For each attribute, the share of the decision's entropy that it removes."""
            self.curve = self._curve()
            """(ln threshold, quality) at some of the curve's steps."""
            self.conflicts = self._worst_conflicts()
            [(alone,)] = table.engine.fetch(
                "tasks/report/alone", tally=classes.tally, class_ids=classes.class_ids
            )
        self.alone = int(alone)
        """The number of rows whose class holds no other row."""

    @property
    def verdict(self) -> str:
        quality, decision = self.analysis.quality, f"“{self.context.decision}”"
        if quality == 1:
            return f"The attributes settle {decision} for every row."
        if quality == 0:
            return f"The attributes do not settle {decision} for any row."
        return f"The attributes settle {decision} for {percent(quality)} of rows."

    @cached_property
    def html(self) -> str:
        from rough_sql.tasks.report.page import page

        with self.context.engine.progress.stage("drawing"):
            return page(self)

    def write(self, out: PathLike) -> None:
        check_page_name(out)
        content = self.html.encode(errors="replace")
        with staged_file(out, self._tables.table.source.paths) as draft:
            draft.write_bytes(content)

    def summary(self) -> dict[str, Any]:
        """What `--json` prints: the fields of `analyze`, and the report's own."""
        return {
            **self.analysis.summary(),
            "verdict": self.verdict,
            "information": self.information,
            "reduct": self.reduct and self.reduct.reduct,
            "significance": self.reduct and self.reduct.significance,
            "conflicts": [[asdict(row) for row in pair] for pair in self.conflicts],
        }

    def __str__(self) -> str:
        rows = counted(self.context.rows, "row")
        return printable(f"{self.context.name}, {rows}. {self.verdict}")

    def _repr_html_(self) -> str:
        # In a frame, so that the page's styles and the notebook's stay apart.
        return (
            f'<iframe sandbox title="Report" srcdoc="{escape(self.html)}" '
            'style="width: 100%; height: 80vh; border: 0"></iframe>'
        )

    def _information(self) -> dict[str, float]:
        profiles, attributes = self._tables.classes.profiles, self.context.attributes
        shares: dict[int, float] = dict(
            profiles.engine.fetch(
                "tasks/report/information",
                profiles=profiles.rowset,
                fields=profiles.fields,
                stride=attributes[-1].index + 1,
                labelled=self._tables.labelled,
            )
        )
        return {attribute.name: shares.get(attribute.index, 0.0) for attribute in attributes}

    def _curve(self) -> list[tuple[float, float]]:
        if not self.context.relation.graded:
            return []
        curve = self._tables.quality_curve.rowset
        return self.context.engine.fetch("tasks/report/curve", curve=curve, points=_CURVE_RANGES)

    def _worst_conflicts(self) -> list[tuple[ComparedRow, ComparedRow]]:
        """Boundary rows, each with its strongest conflict. No row is shown twice."""
        engine, classes = self.context.engine, self._tables.classes
        pairs: list[tuple[ComparedRow, ComparedRow]] = []
        shown: set[int] = set()
        for (row,) in engine.fetch(
            "tasks/report/conflicts",
            tally=classes.tally,
            class_ids=classes.class_ids,
            conflicts=self._tables.approximated.conflicts,
            most=_TRIED_CONFLICTS,
        ):
            if row not in shown and len(pairs) < _SHOWN_CONFLICTS:
                with engine.scratch():
                    own, rival = Neighbourhood(self.context, row).closest(1)
                if rival.row not in shown:
                    pairs.append((own, rival))
                    shown |= {row, rival.row}
        return pairs
