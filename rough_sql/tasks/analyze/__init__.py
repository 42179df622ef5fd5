"""The main job: which rows can be classified with certainty."""

from rough_sql.core.classes import find_classes
from rough_sql.core.concepts import find_concepts
from rough_sql.core.profiles import build_profiles
from rough_sql.core.regions import Approximation, Regions
from rough_sql.core.relations import relation_named
from rough_sql.core.threshold import given_threshold
from rough_sql.settings import task
from rough_sql.tasks.analyze.compute import compute_analysis
from rough_sql.tasks.analyze.result import Analysis
from rough_sql.tasks.analyze.settings import AnalyzeSettings
from rough_sql.tasks.plan import check_room_ahead

__all__ = ["Analysis", "analyze"]

_PASSES = {False: 5, True: 7}
"""Over the shards, by whether the approximations are unions of classes."""


@task(AnalyzeSettings)
def analyze(settings: AnalyzeSettings) -> Analysis:
    """Approximate each concept from below and from above.

    A row is positive when all the rows that it cannot be told from share its decision.

    >>> table = {"fever": ["high", "high", "low"], "flu": ["yes", "no", "no"]}
    >>> analyze(table, decision="flu").regions.collect()["region"].to_list()
    ['boundary', 'boundary', 'positive']
    """
    relation = relation_named(settings.relation)
    threshold = given_threshold(settings.threshold, relation)
    table = settings.load()
    method = Approximation.parse(settings.approximation, settings.alpha)
    concepts = find_concepts(table, settings.concept)
    profiles = build_profiles(table, kinds=relation.kinds, labels=concepts.of_rows, sharded=True)
    classes = find_classes(
        profiles, relation, threshold, check_room_ahead if settings.with_pairs else None
    )
    with table.engine.progress.stage(
        "approximating", passes=_PASSES[method.kind != "singleton" and relation.needs_pairs]
    ):
        return compute_analysis(Regions(classes, method), concepts)
