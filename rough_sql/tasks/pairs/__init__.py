"""A relation as a table of pairs of rows."""

from typing import Unpack

from rough_sql.core.classes import Classes, find_classes
from rough_sql.core.profiles import build_profiles
from rough_sql.core.relations import relation_named
from rough_sql.core.threshold import given_threshold
from rough_sql.io.read import SourceLike
from rough_sql.options import LoadOptions
from rough_sql.table import Table, load
from rough_sql.tasks.pairs.result import Pairs
from rough_sql.tasks.plan import check_room_ahead


def pairs(
    source: SourceLike | Table,
    *,
    relation: str = "mdvt",
    threshold: float | str = "auto",
    **options: Unpack[LoadOptions],
) -> Pairs:
    """Find the related pairs of rows, with their degrees."""
    chosen = relation_named(relation)
    given = given_threshold(threshold, chosen)
    table = load(source, **options)
    profiles = build_profiles(table, kinds=chosen.kinds)
    return row_pairs(find_classes(profiles, chosen, given, before_join=check_room_ahead))


def row_pairs(classes: Classes) -> Pairs:
    """Counts the related pairs. They are listed only when they are asked for."""
    table = classes.profiles.table
    [(ordered,)] = table.engine.fetch(
        "tasks/pairs/pair_count", tally=classes.tally, class_ids=classes.class_ids, rows=table.rows
    )
    return Pairs(classes, int(ordered) // (2 if classes.relation.symmetric else 1))
