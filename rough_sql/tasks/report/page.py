"""Laying a report's findings out as a page."""

from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from rough_sql.display.charts import BLUE, GREY, ORANGE, Bar, bar_chart, curve_chart
from rough_sql.display.html import render
from rough_sql.table.provenance import fingerprint, versions
from rough_sql.tasks.explain.text import legend, side_by_side
from rough_sql.tasks.report.findings import Findings
from rough_sql.wording import counted, listed, percent

_MOST_BARS = 12
_MOST_COMPARED_ATTRIBUTES = 12
_MOSTLY_ALONE = 0.9
"""With this share of the rows alone in their classes, a high quality says little."""


@dataclass(frozen=True)
class Section:
    title: str
    finding: str
    chart: Markup | None = None
    note: str = ""
    has_legend: bool = False


def page(report: Findings) -> str:
    summary, context = report.analysis.summary(), report.context
    cells = summary["rows"] * len(summary["attributes"])
    sections = [_concepts(summary), _missing(report), _information(report)]
    return render(
        "report",
        name=context.name,
        verdict=report.verdict,
        introduction=_introduction(report, summary),
        figures=[
            (f"{summary['rows']:,}", "rows"),
            (f"{len(summary['attributes']):,}", "attributes"),
            (percent(summary["missing_cells"] / cells), "of cells missing"),
            (f"{summary['boundary']:,}", "rows in conflict"),
        ],
        summary=summary,
        colours={"certain": BLUE, "conflict": ORANGE},
        sections=[*sections, *filter(None, [_curve(report), _reduct(report)])],
        ranking="strongest" if context.relation.graded else "most contested",
        conflicts=[
            side_by_side(context, pair, _MOST_COMPARED_ATTRIBUTES) for pair in report.conflicts
        ],
        key=legend(context, has_roles=False),
        threshold=context.threshold,
        fingerprint=fingerprint(report.analysis.tables.table),
        version=versions()["rough-sql"],
    )


def _introduction(report: Findings, summary: dict[str, Any]) -> list[str]:
    decision, positive, boundary = (
        report.context.decision,
        summary["positive"],
        summary["boundary"],
    )
    lines = [
        f"A row is certain when every row that looks like it has the same {decision}. "
        f"That holds for {positive:,} of {counted(positive + boundary, 'row')}."
    ]
    if boundary:
        lines[0] += (
            f" The other {boundary:,} are in conflict: each looks like a row with a different "
            f"{decision}, because of a missing cell, a wrong label, or something that the table "
            "does not record."
        )
    if report.alone >= _MOSTLY_ALONE * summary["rows"]:
        lines.append(
            f"Read this with care: {percent(report.alone / summary['rows'])} of the rows look like "
            "no other row, and so are certain by default. It shows that the table does not "
            "contradict itself, not that new rows can be predicted."
        )
    if summary["unlabelled"]:
        lines.append(f"Left out for having no {decision}: {counted(summary['unlabelled'], 'row')}.")
    return lines


def _concepts(summary: dict[str, Any]) -> Section:
    concepts = sorted(summary["concepts"], key=lambda concept: -concept["size"])
    worst = max(concepts, key=lambda c: 1 - c["lower"] / c["size"])
    finding = "No concept has a row in conflict."
    if summary["boundary"]:
        share = percent(worst["lower"] / worst["size"])
        finding = f"The least clear is “{worst['decision']}”: {share} of its rows are certain."
    bars = [
        Bar(
            str(c["decision"]),
            f"{c['lower']:,} of {c['size']:,} certain",
            [c["lower"], c["size"] - c["lower"]],
        )
        for c in concepts[:_MOST_BARS]
    ]
    chart = bar_chart(bars, [BLUE, ORANGE])
    return Section("Regions by concept", finding, chart, _rest(concepts, "largest"), True)


def _missing(report: Findings) -> Section:
    table, title = report.analysis.tables.table, "Missing cells by column"
    counts = [(column.name, table.rows) for column in table.empty]
    counts += [(c.name, c.missing) for c in (*table.attributes, table.decision) if c and c.missing]
    if not counts:
        return Section(title, "No cell is missing.")
    counts.sort(key=lambda count: -count[1])
    name = counts[0][0]
    bars = [Bar(c, f"{n:,} ({percent(n / table.rows)})", [n]) for c, n in counts[:_MOST_BARS]]
    finding = f"Cells are missing in {counted(len(counts), 'column')}, most of all in “{name}”."
    return Section(title, finding, bar_chart(bars, [GREY]), _rest(counts, "emptiest"))


def _information(report: Findings) -> Section:
    ranked = sorted(report.information.items(), key=lambda item: -item[1])
    (best, most), decision = ranked[0], report.context.decision
    title = "Attributes that matter"
    if not most:
        return Section(title, f"No attribute says anything about {decision} on its own.")
    bars = [Bar(name, percent(share), [share]) for name, share in ranked[:_MOST_BARS]]
    note = f"The share of the uncertainty (entropy) about {decision} that each removes on its own."
    hint = "" if report.reduct else "To learn which can be dropped, run the report with --reduct."
    return Section(
        title,
        f"“{best}” says the most about {decision}.",
        bar_chart(bars, [BLUE]),
        f"{note} {_rest(ranked, 'strongest')} {hint}",
    )


def _curve(report: Findings) -> Section | None:
    threshold, title = report.context.threshold, "Quality against threshold"
    if not threshold:
        return None
    lowest, highest = percent(report.curve[0][1]), percent(report.curve[-1][1])
    finding = f"The share of certain rows runs from {lowest} to {highest} as the threshold rises."
    if lowest == highest:
        finding = f"The share of certain rows is {lowest} at every threshold."
    origin = f"chosen automatically (set by row {threshold.row})" if threshold.row else "given"
    return Section(
        title,
        finding,
        curve_chart(report.curve, threshold.log, report.analysis.quality),
        "Two rows look alike when their degree of similarity reaches the threshold. "
        f"Here it is {threshold}, {origin}.",
    )


def _reduct(report: Findings) -> Section | None:
    found, width = report.reduct, len(report.context.attributes)
    title = "What can be dropped"
    if not found or not found.significance:
        return None
    ranked = sorted(found.significance.items(), key=lambda item: -item[1])
    if len(found.reduct) == width:
        finding = "Every attribute is needed to keep all the certain rows certain."
    elif found.reduct:
        finding = (
            f"{len(found.reduct):,} of the {width:,} attributes keep every certain row certain: "
            f"{listed(found.reduct, _MOST_BARS)}."
        )
    else:
        finding = "No attribute is needed: dropping them all loses no certain row."
    bars = [Bar(name, percent(share), [share]) for name, share in ranked[:_MOST_BARS] if share]
    chart = bar_chart(bars, [ORANGE]) if bars else None
    note = "The share of the certain rows that fall into conflict without each." if bars else ""
    return Section(title, finding, chart, note)


def _rest(everything: list[Any], adjective: str) -> str:
    count = len(everything)
    return f"These are the {_MOST_BARS} {adjective} of {count:,}." if count > _MOST_BARS else ""
