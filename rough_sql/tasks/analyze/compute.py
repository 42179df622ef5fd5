"""Counting each concept's rows, which completes an analysis."""

from rough_sql.core.concepts import Concepts
from rough_sql.core.regions import Regions
from rough_sql.tasks.analyze.result import Analysis
from rough_sql.tasks.analyze.tables import AnalysisTables

_CONCEPT_FIELDS = ("decision", "size", "lower", "upper", "boundary", "negative", "accuracy")


def compute_analysis(regions: Regions, concepts: Concepts) -> Analysis:
    tables = AnalysisTables(regions, concepts)
    rows = tables.table.engine.fetch("engine/copy", rowset=tables.concepts.rows)
    return Analysis(
        tables, regions.evidence, [dict(zip(_CONCEPT_FIELDS, row, strict=True)) for row in rows]
    )
