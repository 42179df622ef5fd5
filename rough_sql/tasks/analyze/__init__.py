"""The main job: which rows can be classified with certainty."""

from fractions import Fraction
from typing import Unpack

from rough_sql.core.classes import find_classes
from rough_sql.core.concepts import find_concepts
from rough_sql.core.profiles import build_profiles
from rough_sql.core.regions import Approximation, Regions
from rough_sql.core.relations import relation_named
from rough_sql.core.threshold import given_threshold
from rough_sql.io.read import SourceLike
from rough_sql.options import LoadOptions
from rough_sql.table import Table, load
from rough_sql.tasks.analyze.compute import compute_analysis
from rough_sql.tasks.analyze.result import Analysis
from rough_sql.tasks.plan import check_room_ahead

__all__ = ["Analysis", "analyze"]


def analyze(
    source: SourceLike | Table,
    *,
    relation: str = "mdvt",
    threshold: float | str = "auto",
    approximation: str = "singleton",
    alpha: float | str | Fraction | None = None,
    concept: str | None = None,
    with_pairs: bool = False,
    **options: Unpack[LoadOptions],
) -> Analysis:
    """Approximate each concept from below and from above.

    A row is positive when all the rows that it cannot be told from share its decision.
    `with_pairs` says that the pairs will be wanted: if they cannot fit on disk, nothing is run.

    >>> table = {"fever": ["high", "high", "low"], "flu": ["yes", "no", "no"]}
    >>> analyze(table, decision="flu").regions.collect()["region"].to_list()
    ['boundary', 'boundary', 'positive']
    """
    chosen = relation_named(relation)
    given = given_threshold(threshold, chosen)
    method = Approximation.parse(approximation, alpha)
    table = load(source, **options)
    concepts = find_concepts(table, concept)
    profiles = build_profiles(table, kinds=chosen.kinds, labels=concepts.of_rows)
    classes = find_classes(profiles, chosen, given, check_room_ahead if with_pairs else None)
    with table.engine.progress.stage("approximating"):
        return compute_analysis(Regions(classes, method), concepts)
