"""Laying a report's findings out as a page."""

from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from rough_sql.display import Grid, Note
from rough_sql.display.charts import BLUE, GREY, ORANGE, PALE, Bar, bar_chart, curve_chart
from rough_sql.display.html import render
from rough_sql.table.provenance import fingerprint, versions
from rough_sql.tasks.check_labels.result import CAUTION
from rough_sql.tasks.explain.text import legend, side_by_side
from rough_sql.tasks.report.findings import Findings
from rough_sql.wording import counted, listed, part_of, percent

_MOST_BARS = 12
_MOST_COMPARED_ATTRIBUTES = 12
_LEAST_VISIBLE = 0.01
"""A curve that moves by less than this is left out."""


@dataclass(frozen=True)
class Section:
    title: str
    finding: str
    chart: Markup | None = None
    note: str = ""
    has_legend: bool = False
    grid: Grid | None = None


def page(report: Findings) -> str:
    summary, context = report.analysis.summary(), report.context
    cells = summary["rows"] * len(summary["attributes"])
    cards = [_predictors(report), _rules(report), _concepts(report, summary), _missing(report)]
    return render(
        "report",
        name=context.name,
        verdict=report.predictability,
        introduction=[report.consistency, Note(_explanation(report, summary))],
        figures=[
            (f"{summary['rows']:,}", "rows"),
            (f"{len(summary['attributes']):,}", "attributes"),
            (percent(summary["missing_cells"] / cells), "of cells missing"),
            (f"{summary['boundary']:,}", "rows in conflict"),
        ],
        summary=summary,
        meters=_meters(report),
        colours={"confirmed": BLUE, "conflict": ORANGE, "alone": GREY},
        sections=list(filter(None, [*cards, _curve(report), _reduct(report)])),
        labels=_labels(report),
        ranking="strongest" if context.relation.graded else "most contested",
        conflicts=[
            side_by_side(context, pair, _MOST_COMPARED_ATTRIBUTES) for pair in report.conflicts
        ],
        key=legend(context, has_roles=False),
        threshold=context.threshold,
        fingerprint=fingerprint(report.analysis.tables.table),
        version=versions()["rough-sql"],
    )


def _meters(report: Findings) -> dict[str, tuple[int, int, int]]:
    evidence = report.analysis.evidence
    return {"This table": evidence.counts, "If shuffled": evidence.counts_by_chance}


def _explanation(report: Findings, summary: dict[str, Any]) -> str:
    decision, evidence = report.context.decision, report.analysis.evidence
    text = (
        "A row is confirmed if all the rows that look like it share its label, in conflict if "
        "one differs, and alone if none looks like it. The quality is the share not in conflict."
    )
    if evidence.is_mostly_alone:
        text += " Here most rows are alone, whatever their label, so the quality shows little."
    if summary["unlabelled"]:
        text += f" Left out for having no {decision}: {counted(summary['unlabelled'], 'row')}."
    return text


def _predictors(report: Findings) -> Section | None:
    if not report.forecast:
        return None
    found, title = report.forecast.predictors, "Columns that predict"
    if not found.predictors:
        return Section(title, found.finding)
    ranked = list(found.contributions.items())
    bars = [Bar(name, percent(share), [share]) for name, share in ranked[:_MOST_BARS]]
    note = (
        "The share of the uncertainty (log loss) that returns without each, on held-out rows. "
        "Guessing always names the commonest value."
    )
    chart = bar_chart(bars, [BLUE])
    return Section(title, found.finding, chart, f"{note} {_rest(ranked, 'strongest')}")


def _rules(report: Findings) -> Section | None:
    if not report.forecast or not report.forecast.rules:
        return None
    lines = [
        (rule.text, rule.matched, percent(rule.confidence), percent(rule.base_rate))
        for rule in report.forecast.rules
    ]
    return Section(
        "Top rules",
        "How often each holds in this table, beside that value's share of all rows.",
        note="For a model to apply to new rows, run rough-sql rules.",
        grid=Grid(["rule", "rows", "holds", "share"], lines),
    )


def _labels(report: Findings) -> Section | None:
    checked = report.forecast and report.forecast.labels
    if not checked:
        return None
    if not checked.doubts:
        return Section("Doubtful labels", checked.verdict)
    note = f"{CAUTION} For every row, run rough-sql check-labels."
    return Section("Doubtful labels", checked.verdict, note=note, grid=checked.grid())


def _concepts(report: Findings, summary: dict[str, Any]) -> Section | None:
    if not summary["boundary"]:
        return None
    concepts = sorted(summary["concepts"], key=lambda concept: -concept["size"])
    bars = [
        Bar(
            str(c["decision"]),
            f"{c['size'] - c['lower']:,} of {c['size']:,} in conflict",
            [c["size"] - c["lower"], c["lower"]],
        )
        for c in concepts[:_MOST_BARS]
    ]
    _, by_chance, _ = report.analysis.evidence.counts_by_chance
    return Section(
        f"Conflicts by {report.context.decision}",
        f"{summary['boundary']:,} in all, where shuffled labels would give about {by_chance:,}.",
        bar_chart(bars, [ORANGE, PALE]),
        f"By chance alone, a rarer value is more often in conflict. {_rest(concepts, 'largest')}",
    )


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
    if len(counts) == 1:
        finding = f"Cells are missing only in “{name}”."
    for group in report.missing_together:
        names = listed(group.columns, _MOST_BARS)
        finding += f" Missing together in {counted(group.rows, 'row')}: {names}."
    return Section(title, finding, bar_chart(bars, [GREY]), _rest(counts, "emptiest"))


def _curve(report: Findings) -> Section | None:
    threshold, title = report.context.threshold, "Evidence against threshold"
    if not threshold:
        return None
    _, qualities, alone = zip(*report.curve, strict=True)
    if all(max(shares) - min(shares) < _LEAST_VISIBLE for shares in (qualities, alone)):
        return None
    origin = f"chosen automatically (set by row {threshold.row})" if threshold.row else "given"
    evidence = report.analysis.evidence
    used = threshold.log, evidence.quality, evidence.alone / evidence.labelled
    return Section(
        title,
        "A higher threshold removes conflicts by leaving fewer look-alikes. "
        "It would do so for shuffled labels too.",
        curve_chart(report.curve, used),
        "Two rows look alike when their degree of similarity reaches the threshold. "
        f"Here it is {threshold}, {origin}.",
        has_legend=True,
    )


def _reduct(report: Findings) -> Section | None:
    found, width = report.reduct, len(report.context.attributes)
    title = "Columns that keep rows apart"
    if not found or not found.significance:
        return None
    if found.only_tells_rows_apart or not report.has_predictors:
        return Section(
            title,
            f"A reduct keeps {part_of(len(found.reduct), width, 'attribute')}, with the "
            f"quality {found.quality:.4f} (by chance {found.evidence.chance_quality:.4f}). Here "
            "it tells rows apart, and is no guide to which columns matter.",
        )
    ranked = sorted(found.significance.items(), key=lambda item: -item[1])
    if len(found.reduct) == width:
        finding = "No attribute can be dropped without putting more rows in conflict."
    elif found.reduct:
        finding = (
            f"Keeping {part_of(len(found.reduct), width, 'attribute')} puts no further row "
            f"in conflict: {listed(found.reduct, _MOST_BARS)}."
        )
    else:
        finding = "Dropping every attribute would put no further row in conflict."
    bars = [Bar(name, percent(share), [share]) for name, share in ranked[:_MOST_BARS] if share]
    chart = bar_chart(bars, [ORANGE]) if bars else None
    note = (
        "The share of the other rows that fall into conflict without each. A column can earn "
        "this just by telling rows apart."
    )
    return Section(title, finding, chart, note if bars else "")


def _rest(everything: list[Any], adjective: str) -> str:
    count = len(everything)
    return f"These are the {_MOST_BARS} {adjective} of {count:,}." if count > _MOST_BARS else ""
