"""An analysis's summary, for people."""

from collections.abc import Mapping
from typing import Any

from rough_sql.core.threshold import Threshold
from rough_sql.wording import counted, text_table, with_notices

_MOST_LINES = 30
_COLUMNS = ("decision", "size", "lower", "upper", "boundary", "accuracy")


def describe(name: str, summary: Mapping[str, Any], threshold: Threshold | None) -> str:
    cells = summary["rows"] * len(summary["attributes"])
    blocks = [
        f"{name}: {counted(summary['rows'], 'row')}, "
        f"{counted(len(summary['attributes']), 'attribute')}, "
        f"{counted(summary['missing_cells'], 'missing cell')} "
        f"({summary['missing_cells'] / cells:.1%})\n{_method(summary, threshold)}",
        _concepts(summary["concepts"]),
        _verdict(summary),
    ]
    if summary["cuts"]:
        cuts = [(f"  {column}", ", ".join(ends)) for column, ends in summary["cuts"].items()]
        blocks.append(_shortened(text_table(("Cut into intervals", "at"), cuts), "columns"))
    return with_notices(blocks, summary["notices"])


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


def _concepts(concepts: list[dict[str, Any]]) -> str:
    if len(concepts) > _MOST_LINES:
        concepts = sorted(concepts, key=lambda concept: -concept["size"])
    rows = [[str(c["decision"]), *(c[name] for name in _COLUMNS[1:])] for c in concepts]
    return _shortened(text_table(("concept", "rows", *_COLUMNS[2:]), rows), "concepts")


def _verdict(summary: Mapping[str, Any]) -> str:
    labelled = summary["positive"] + summary["boundary"]
    verdict = (
        f"Quality {summary['quality']:.4f}: {summary['positive']:,} of {counted(labelled, 'row')} "
        f"in the positive region, {summary['boundary']:,} in the boundary."
    )
    if summary["unlabelled"]:
        verdict += f" Left out for lack of a decision: {summary['unlabelled']:,}."
    return verdict


def _shortened(table: str, what: str) -> str:
    header, *lines = table.splitlines()
    left_out = len(lines) - _MOST_LINES
    more = [f"... and {left_out:,} more {what}; --json lists them all."] if left_out > 0 else []
    return "\n".join([header, *lines[:_MOST_LINES], *more])
