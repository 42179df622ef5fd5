"""An analysis's summary, for people."""

from collections.abc import Mapping
from typing import Any

from rough_sql.core.threshold import Threshold
from rough_sql.display import Block, Grid, Lines, Notices
from rough_sql.wording import counted

_MOST_LINES, _HINT = 30, "--json lists them all."
_COLUMNS = ("decision", "size", "lower", "upper", "boundary", "accuracy")


def analysis_blocks(
    name: str, summary: Mapping[str, Any], threshold: Threshold | None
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
        _concepts(summary["concepts"]),
        Lines(_verdict(summary)),
    ]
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


def _verdict(summary: Mapping[str, Any]) -> str:
    labelled = summary["positive"] + summary["boundary"]
    verdict = (
        f"Quality {summary['quality']:.4f}: {summary['positive']:,} of {counted(labelled, 'row')} "
        f"in the positive region, {summary['boundary']:,} in the boundary."
    )
    if summary["unlabelled"]:
        verdict += f" Left out for lack of a decision: {summary['unlabelled']:,}."
    return verdict
