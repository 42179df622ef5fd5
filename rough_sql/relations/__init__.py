"""The relations: which tolerant pairs each one keeps, and with what degree."""

from collections.abc import Callable
from dataclasses import dataclass

from rough_sql.counts import Counts
from rough_sql.errors import check_choice
from rough_sql.profiles import Profiles
from rough_sql.relations import matching
from rough_sql.relations.matching import Matcher, by_template
from rough_sql.relations.mdvt import MdvtDegrees

__all__ = ["RELATIONS", "Relation", "relation_named"]


@dataclass(frozen=True)
class Relation:
    name: str
    prepare: Callable[[Profiles, Counts], Matcher] | None
    """None for equivalence, whose classes are found by grouping, with no pairs."""
    symmetric: bool = True
    graded: bool = False
    """Whether pairs have degrees, to be cut at a threshold."""
    fuzzy: bool = False
    """Whether it also defines lower and upper degrees."""
    kinds: bool = False
    """Whether it tells the kinds of missing cell apart."""


RELATIONS = {
    relation.name: relation
    for relation in (
        Relation("equivalence", None),
        Relation("tolerance", matching.tolerance),
        Relation("limited", by_template("relations/limited")),
        Relation("similarity", by_template("relations/similarity"), symmetric=False),
        Relation("characteristic", matching.characteristic, symmetric=False, kinds=True),
        Relation("valued", by_template("degrees/valued"), graded=True, fuzzy=True),
        Relation("dvt", matching.dvt, graded=True),
        Relation("mdvt", MdvtDegrees, graded=True),
    )
}


def relation_named(name: str) -> Relation:
    check_choice("--relation", name, RELATIONS)
    return RELATIONS[name]
