"""The relations: which tolerant pairs each one keeps, and with what degree."""

from dataclasses import dataclass

from rough_sql.core.relations import matching
from rough_sql.core.relations.mdvt import Mdvt
from rough_sql.errors import check_choice

__all__ = ["RELATIONS", "Relation", "relation_named"]


@dataclass(frozen=True)
class Relation:
    name: str
    matcher: type[matching.Matcher] | None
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
        Relation("tolerance", matching.Matcher),
        Relation("limited", matching.Limited),
        Relation("similarity", matching.Similarity, symmetric=False),
        Relation("characteristic", matching.Characteristic, symmetric=False, kinds=True),
        Relation("valued", matching.Valued, graded=True, fuzzy=True),
        Relation("dvt", matching.Dvt, graded=True),
        Relation("mdvt", Mdvt, graded=True),
    )
}


def relation_named(name: str) -> Relation:
    check_choice("--relation", name, RELATIONS)
    return RELATIONS[name]
