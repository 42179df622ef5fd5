"""All reducts, from a truth table over every subset of the attributes.

Subset number s holds attribute i when bit i of s is set.
"""

import numpy as np
from numpy.typing import NDArray

from rough_sql.core.profiles import Profiles
from rough_sql.core.relations import Relation
from rough_sql.errors import InputError
from rough_sql.tasks.reduct.positive import Subset
from rough_sql.tasks.reduct.search import Search
from rough_sql.tasks.reduct.witnesses import has_matrix

MOST_TESTED = 10
"""Attributes, where each subset needs a test of its own."""
MOST_IN_MATRIX, MOST_PROFILES = 24, 20_000
"""Attributes and distinct rows, where the discernibility matrix decides all subsets at once."""

TruthTable = NDArray[np.bool_]


def check_size(profiles: Profiles, relation: Relation, *, is_exact: bool) -> None:
    attributes = len(profiles.fields)
    if attributes > MOST_TESTED and not (is_exact and _fits_matrix(profiles, relation)):
        raise InputError(
            f"This table, with {attributes} attributes, is too large to list all its reducts. "
            f"The limit is {MOST_TESTED} attributes; or {MOST_IN_MATRIX} attributes and "
            f"{MOST_PROFILES:,} distinct rows, with no --epsilon, for a complete table or under "
            "tolerance, similarity or equivalence. Choose fewer with --attributes."
        )


def all_reducts(search: Search) -> list[Subset]:
    """Every subset that keeps the positive region and cannot spare an attribute, smallest first."""
    attributes = sorted(search.region.everything)

    def subset(number: int) -> Subset:
        return Subset(a for bit, a in enumerate(attributes) if number >> bit & 1)

    with search.progress.stage("testing every subset"):
        if not search.allowed and _fits_matrix(search.region.profiles, search.region.relation):
            keeps = _from_matrix(search)
        else:
            numbers = search.progress.each(range(2 ** len(attributes)))
            keeps = np.array([search.keeps(subset(number)) for number in numbers])
    minimal = keeps.copy()
    for bit in range(len(attributes)):
        _by_bit(minimal, bit)[:, 1] &= ~_by_bit(keeps, bit)[:, 0]
    reducts = map(subset, np.flatnonzero(minimal).tolist())
    return sorted(reducts, key=lambda reduct: (len(reduct), sorted(reduct)))


def _fits_matrix(profiles: Profiles, relation: Relation) -> bool:
    is_small = len(profiles.fields) <= MOST_IN_MATRIX and profiles.count <= MOST_PROFILES
    return is_small and has_matrix(profiles, relation)


def _from_matrix(search: Search) -> TruthTable:
    """A subset fails when the attributes that it leaves out hold a whole entry of the matrix."""
    profiles = search.region.profiles
    subsets = 2 ** len(profiles.fields)
    bitmap = np.zeros(subsets // 32 + 1, dtype="<u4")
    for place, bits in profiles.engine.fetch(
        "tasks/reduct/matrix", fields=profiles.fields, **search.witnesses.shape
    ):
        bitmap[place] = bits
    holds_entry = np.unpackbits(bitmap.view(np.uint8), count=subsets, bitorder="little").view(bool)
    for bit in range(len(profiles.fields)):
        halves = _by_bit(holds_entry, bit)
        halves[:, 1] |= halves[:, 0]
    return ~holds_entry[::-1]


def _by_bit(table: TruthTable, bit: int) -> TruthTable:
    """A view whose [:, 0] and [:, 1] are the same subsets without and with one attribute."""
    return table.reshape(-1, 2, 2**bit)
