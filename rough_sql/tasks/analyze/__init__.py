"""The main job: which rows can be classified with certainty."""

from rough_sql.core.classes import find_classes
from rough_sql.core.concepts import find_concepts
from rough_sql.core.profiles import build_profiles
from rough_sql.core.regions import Approximation, Regions
from rough_sql.settings import task
from rough_sql.tasks.analyze.result import Analysis
from rough_sql.tasks.analyze.settings import AnalyzeSettings
from rough_sql.tasks.analyze.tables import AnalysisTables
from rough_sql.tasks.plan import check_room_ahead

__all__ = ["Analysis", "analyze"]

_PASSES, _PASSES_FOR_UNIONS = 5, 7
"""Over the shards, for the progress bar."""
_CONCEPT_FIELDS = ("decision", "size", "lower", "upper", "boundary", "negative", "accuracy")


@task(AnalyzeSettings)
def analyze(settings: AnalyzeSettings) -> Analysis:
    """Approximate each concept from below and from above.

    A row is positive when all the rows that it cannot be told from share its decision.

    >>> table = {"fever": ["high", "high", "low"], "flu": ["yes", "no", "no"]}
    >>> analyze(table, decision="flu").regions.collect()["region"].to_list()
    ['boundary', 'boundary', 'positive']
    """
    relation, threshold = settings.relation_and_threshold()
    table = settings.load()
    method = Approximation.parse(settings.approximation, settings.alpha)
    concepts = find_concepts(table, settings.concept)
    profiles = build_profiles(table, kinds=relation.kinds, labels=concepts.of_rows, sharded=True)
    classes = find_classes(
        profiles, relation, threshold, check_room_ahead if settings.with_pairs else None
    )
    passes = _PASSES_FOR_UNIONS if method.kind != "singleton" and relation.needs_pairs else _PASSES
    with table.engine.progress.stage("approximating", passes=passes):
        regions = Regions(classes, method)
        tables = AnalysisTables(regions, concepts)
        rows = table.engine.fetch("engine/copy", rowset=tables.concepts.rows)
        counts = [dict(zip(_CONCEPT_FIELDS, row, strict=True)) for row in rows]
        return Analysis(tables, regions.evidence, counts)
