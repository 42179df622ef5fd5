"""Counting the predictors' granules over the whole table, and turning the counts into evidence."""

import math
from collections.abc import Sequence

from rough_sql.table import Table
from rough_sql.tasks.impute.ensemble.predictor import (
    MOST_LINKS,
    MOST_VALUES,
    Feature,
    Link,
    Predictor,
)

SCALE = 2**16
"""Evidence is a whole number of 1 / SCALE nats, so that its sums do not depend on their order."""
_MOST_PATTERNS, _ROWS_PER_PATTERN = 2**16, 48
"""Limits on the combinations of codes in one grouping set, which keep its counts small."""
_GROUPINGS_PER_QUERY = 16
_ROWS_PER_AGGREGATE = 100_000
"""Setting up an aggregate costs as much as reading this many rows."""
_LINK_COLUMNS = {
    **dict.fromkeys(("grouping_set", "link", "parent", "depth", "last_bits", "code_bits"), "int"),
    **{"link_weight": "double", "smoothing": "double", "is_broad": "boolean"},
}

GroupingSet = dict[Feature, int]
"""Features that are counted together, each with the offset of its bits."""


def code_names(table: Table) -> list[str]:
    """The coded table's columns, in the order in which features number them."""
    return [*(f"c{column.index}" for column in table.attributes), "decision"]


def count_evidence(
    table: Table, predictors: Sequence[Predictor], priors: str, evidence: str
) -> None:
    """Add the predictors' rows to the tables `priors` and `evidence`."""
    engine = table.engine
    links = [
        (predictor, number, link)
        for predictor in predictors
        for number, link in enumerate(predictor.links)
    ]
    grouping_sets, places = _grouping_sets(
        [{predictor.target, *link.chain} for predictor, _, link in links], table.rows
    )
    depth = max(len(link.chain) for _, _, link in links)
    slots = range(depth + 1)
    moves = {f"{part}{slot}": "int" for slot in slots for part in ("from", "mask", "to")}
    described = [
        (
            place,
            *_link_row(predictor, number, link),
            *_slots(grouping_sets[place], predictor.target, link, len(slots)),
        )
        for (predictor, number, link), place in zip(links, places, strict=True)
    ]
    with engine.scratch():
        patterns = engine.empty({"grouping_set": "int", "pattern": "bigint", "weight": "bigint"})
        for first in range(0, len(grouping_sets), _GROUPINGS_PER_QUERY):
            engine.append(
                patterns,
                "tasks/impute/ensemble/patterns",
                coded=table.coded_with_kinds,
                names=code_names(table),
                grouping_sets=grouping_sets[first : first + _GROUPINGS_PER_QUERY],
                first=first,
            )
        stored = engine.store(engine.constants(_LINK_COLUMNS | moves, described))
        counts = engine.create(
            "tasks/impute/ensemble/counts", patterns=patterns, links=stored, slots=slots
        )
        smoothed = engine.create("tasks/impute/ensemble/roots", counts=counts, links=stored)
        shared = {"links": stored, "smoothed": smoothed, "most_links": MOST_LINKS, "scale": SCALE}
        for level in slots[1:]:
            engine.append(
                smoothed, "tasks/impute/ensemble/smoothed", counts=counts, depth=level, **shared
            )
        engine.append(priors, "tasks/impute/ensemble/priors", **shared)
        engine.append(evidence, "tasks/impute/ensemble/evidence", **shared)
        engine.append(
            evidence, "tasks/impute/ensemble/broad_evidence", most_values=MOST_VALUES, **shared
        )


def _link_row(predictor: Predictor, number: int, link: Link) -> tuple[float, ...]:
    """A link's values for _LINK_COLUMNS, after the first."""
    first = predictor.target.column * MOST_LINKS
    parent = [other.chain for other in predictor.links].index(link.chain[:-1])
    last_bits = link.chain[-1].bits if link.chain else 0
    shape = (len(link.chain), last_bits, predictor.target.bits)
    return first + number, first + parent, *shape, link.weight, link.smoothing, predictor.is_broad


def _slots(grouping_set: GroupingSet, target: Feature, link: Link, slots: int) -> list[int]:
    """How to move each feature's bits from a pattern into (granule, code)."""
    moves = [(f, to + target.bits) for f, to in zip(link.chain, link.offsets, strict=True)]
    # Spare slots repeat the target, which changes nothing.
    moves += [(target, 0)] * (slots - len(moves))
    return [part for f, to in moves for part in (grouping_set[f], 2**f.bits - 1, to)]


def _grouping_sets(
    wanted: Sequence[set[Feature]], rows: int
) -> tuple[list[GroupingSet], list[int]]:
    """Merge the wanted sets into fewer, larger ones, since each costs a pass over the rows.

    Returns those, and for each wanted set the position of the one that includes it.
    """
    most = min((rows + _ROWS_PER_AGGREGATE) // _ROWS_PER_PATTERN, _MOST_PATTERNS)
    if rows <= most:
        # No set has more patterns than the table has rows, so it need only fit in an integer.
        most = 2**30
    unions: list[set[Feature]] = []
    holders: dict[Feature, set[int]] = {}
    places = [0] * len(wanted)
    for index in sorted(range(len(wanted)), key=lambda i: -_patterns(wanted[i])):
        features = wanted[index]
        near = set[int]().union(*(holders.get(feature, ()) for feature in features))
        growths = ((_patterns(features - unions[i]), i) for i in near)
        fitting = [(g, i) for g, i in growths if g == 1 or g * _patterns(unions[i]) <= most]
        places[index] = min(fitting)[1] if fitting else len(unions)
        if not fitting:
            unions.append(set())
        unions[places[index]] |= features
        for feature in features:
            holders.setdefault(feature, set()).add(places[index])
    return [_layout(union) for union in unions], places


def _patterns(features: set[Feature]) -> int:
    return math.prod(feature.size + 1 for feature in features)


def _layout(features: set[Feature]) -> GroupingSet:
    ordered = sorted(features)
    return {f: sum(other.bits for other in ordered[:i]) for i, f in enumerate(ordered)}
