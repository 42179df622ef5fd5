"""An analysis's summary, for people."""

from collections.abc import Mapping
from typing import Any

from rough_sql.core.evidence import Evidence
from rough_sql.core.threshold import Threshold
from rough_sql.display import Block, Grid, Lines, Notices
from rough_sql.wording import counted, percent

_MOST_LINES, _HINT = 30, "--json lists them all."
_COLUMNS = ("decision", "size", "lower", "upper", "boundary", "accuracy")


def analysis_blocks(
    name: str, summary: Mapping[str, Any], threshold: Threshold | None, evidence: Evidence
) -> list[Block]:
    cells = summary["rows"] * len(summary["attributes"])
    shape = (
        f"{name}: {counted(summary['rows'], 'row')}, "
        f"{counted(len(summary['attributes']), 'attribute')}, "
        f"{counted(summary['missing_cells'], 'missing cell')} "
        f"({summary['missing_cells'] / cells:.1%})"
    )
    blocks: list[Block] = [
        Lines(shape, _method(summary, threshold)),
        _counts(evidence),
        _concepts(summary["concepts"]),
        Lines(_quality(summary, evidence)),
    ]
    if caveat := _caveat(evidence):
        blocks.append(caveat)
    if cuts := [(f"  {column}", ", ".join(ends)) for column, ends in summary["cuts"].items()]:
        blocks.append(Grid(("Cut into intervals", "at"), cuts, hint=_HINT).shortened(_MOST_LINES))
    return [*blocks, Notices(summary["notices"])]


def _method(summary: Mapping[str, Any], threshold: Threshold | None) -> str:
    parts = [f"Relation {summary['relation']}"]
    if threshold:
        origin = f" (automatic, set by row {threshold.row})" if threshold.row else ""
        parts.append(f"threshold {threshold}{origin}")
    if summary["approximation"] != "singleton":
        parts.append(f"{summary['approximation']} approximations")
    if summary["alpha"] < 1:
        parts.append(f"alpha {summary['alpha']:.4g}")
    return ", ".join(parts)


def _concepts(concepts: list[dict[str, Any]]) -> Grid:
    if len(concepts) > _MOST_LINES:
        concepts = sorted(concepts, key=lambda concept: -concept["size"])
    rows = [[str(c["decision"]), *(c[name] for name in _COLUMNS[1:])] for c in concepts]
    return Grid(("concept", "rows", *_COLUMNS[2:]), rows, hint=_HINT).shortened(_MOST_LINES)


def _counts(evidence: Evidence) -> Grid:
    rows = evidence.labelled
    lines: list[list[object]] = [
        ["confirmed", evidence.confirmed, "its look-alikes share its decision"],
        ["in conflict", rows - evidence.positive, "a look-alike has another decision"],
        ["alone", evidence.alone, "it has no look-alike, so it shows nothing"],
    ]
    if evidence.chance_quality is None:
        # With unions of classes or an alpha, a positive row may have look-alikes that differ.
        lines[0][2], lines[1][2] = "it is positive, and has a look-alike", "it is in the boundary"
        return Grid(["evidence", "rows", ""], lines)
    for line, expected in zip(lines, evidence.counts_by_chance, strict=True):
        line.insert(2, expected)
    return Grid(["evidence", "rows", "if shuffled", ""], lines)


def _quality(summary: Mapping[str, Any], evidence: Evidence) -> str:
    chance = evidence.chance_quality
    line = (
        f"Quality {evidence.quality:.4f}{'' if chance is None else f' (by chance {chance:.4f})'}: "
        f"{evidence.positive:,} of {counted(evidence.labelled, 'row')} in the positive region, "
        f"{summary['boundary']:,} in the boundary."
    )
    if summary["unlabelled"]:
        line += f" Left out for lack of a decision: {summary['unlabelled']:,}."
    return line


def _caveat(evidence: Evidence) -> str | None:
    advice = "To learn whether the decision can be predicted, run rough-sql predictors."
    if evidence.chance_quality is None:
        return "A chance level is defined only for singleton approximations without --alpha."
    if evidence.is_mostly_alone:
        share = percent(evidence.alone / evidence.labelled).capitalize()
        return (
            f"{share} of the rows are alone, and "
            f"would be positive whatever their decision. {advice}"
        )
    if evidence.is_near_chance:
        return f"The quality is not far above chance, if at all. {advice}"
    return None
