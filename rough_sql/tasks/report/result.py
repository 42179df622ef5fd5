"""What `report` returns."""

from dataclasses import asdict
from functools import cached_property
from typing import Any

from rough_sql.display import Block, Displayed, Lines
from rough_sql.display.html import render
from rough_sql.errors import InputError
from rough_sql.io.outputs import drafted_file
from rough_sql.options import PathLike
from rough_sql.tasks.report.findings import Findings


def check_page_name(out: PathLike) -> None:
    if not str(out).lower().endswith((".html", ".htm")):
        raise InputError(f"A report is a web page, so {out} must end in .html.")


class Report(Findings, Displayed):
    @cached_property
    def html(self) -> str:
        # Imported here, because matplotlib is slow to load.
        from rough_sql.tasks.report.page import page

        with self.context.engine.progress.stage("drawing"):
            return page(self)

    def write(self, out: PathLike) -> None:
        check_page_name(out)
        content = self.html.encode(errors="replace")
        with drafted_file(out, self.analysis.tables.table.source.paths) as draft:
            draft.write_bytes(content)

    def summary(self) -> dict[str, Any]:
        """What `--json` prints: the fields of `analyze`, and the report's own."""
        found = self.forecast
        return {
            **self.analysis.summary(),
            "verdict": self.verdict,
            "predictors": found and found.predictors.summary(),
            "rules": [rule._asdict() for rule in found.rules] if found else [],
            "labels": found and found.labels and found.labels.summary(),
            "missing_together": [group.columns for group in self.missing_together],
            "information": self.information,
            "reduct": self.reduct and self.reduct.reduct,
            "significance": self.reduct and self.reduct.significance,
            "conflicts": [[asdict(row) for row in pair] for pair in self.conflicts],
        }

    def blocks(self) -> list[Block]:
        return [Lines(f"{self.context.name}: {self.predictability}", self.consistency)]

    def _repr_html_(self) -> str:
        return render("frame", page=self.html)
