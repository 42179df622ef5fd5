"""The relations. Each is one entry here and one file in sql/core/relations/."""

from rough_sql.core.relations import fast
from rough_sql.core.relations.mdvt import Mdvt
from rough_sql.core.relations.relation import DEGREES, Relation
from rough_sql.errors import check_choice

__all__ = ["DEGREES", "RELATIONS", "Relation", "graded_names", "relation_named"]

RELATIONS = {
    relation.name: relation
    for relation in (
        Relation("equivalence", by_attribute=True, needs_pairs=False),
        Relation("tolerance", by_attribute=True, fast_matcher=fast.Tolerance),
        Relation("limited"),
        Relation("similarity", symmetric=False, by_attribute=True),
        Relation("characteristic", symmetric=False, by_attribute=True, kinds=True),
        Relation("valued", graded=True, monotone=True, fuzzy=True, fast_matcher=fast.Valued),
        Relation("dvt", graded=True, data_driven=True, fast_matcher=fast.Dvt),
        Relation("mdvt", graded=True, data_driven=True, fast_matcher=Mdvt, has_cues=True),
    )
}


def graded_names() -> str:
    """For a message: "mdvt, dvt or valued"."""
    *names, last = (name for name in reversed(RELATIONS) if RELATIONS[name].graded)
    return f"{', '.join(names)} or {last}"


def relation_named(name: str) -> Relation:
    check_choice("--relation", name, RELATIONS)
    return RELATIONS[name]
