"""A relation as a table of pairs of rows."""

from rough_sql.core.classes import Classes, find_classes
from rough_sql.core.profiles import build_profiles
from rough_sql.settings import task
from rough_sql.tasks.pairs.result import Pairs
from rough_sql.tasks.pairs.settings import PairsSettings
from rough_sql.tasks.plan import check_room_ahead


@task(PairsSettings)
def pairs(settings: PairsSettings) -> Pairs:
    """Find the related pairs of rows, with their degrees."""
    relation, threshold = settings.relation_and_threshold()
    table = settings.load()
    profiles = build_profiles(table, kinds=relation.kinds, sharded=True)
    return row_pairs(find_classes(profiles, relation, threshold, before_join=check_room_ahead))


def row_pairs(classes: Classes) -> Pairs:
    """Counts the related pairs. They are listed only when they are asked for."""
    profiles = classes.profiles
    [class_rows] = profiles.engine.fetch_sums(
        profiles.shards, "tasks/pairs/class_rows", tally=classes.tally, class_ids=classes.class_ids
    )
    ordered = class_rows - profiles.table.rows
    return Pairs(classes, ordered // (2 if classes.relation.symmetric else 1))
