"""What a relation is. docs/architecture.md has the recipe for adding one."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from rough_sql.core.counts import Counts
from rough_sql.core.join import PAIRS, Chunk
from rough_sql.core.profiles import Field, Profiles
from rough_sql.engine import Engine

DEGREES = {**PAIRS, "log_degree": "double"}


@dataclass(frozen=True)
class Relation:
    """A part of the tolerance relation. Its fields say which macros its SQL file must have."""

    name: str
    symmetric: bool = True
    by_attribute: bool = False
    """Whether y is kept out of x's class just when some one attribute keeps it out.

    Such a crisp relation has the macro `compared`; any other has `condition`.
    """
    kinds: bool = False
    """Whether it tells the kinds of missing cell apart, with the macros of characteristic.sql."""
    graded: bool = False
    """Whether pairs have degrees, to be cut at a threshold. Such a relation is symmetric."""
    data_driven: bool = False
    """Whether its degree is Eq. 17, from the macro `probabilities`.

    Any other graded relation's degree is the product of the macro `factor` over the attributes.
    """
    monotone: bool = False
    """Whether dropping an attribute can only raise a degree."""
    fuzzy: bool = False
    """Whether it also defines lower and upper degrees."""
    needs_pairs: bool = True
    """False for the equivalence, whose classes are found by grouping."""
    fast_matcher: "type[Matcher] | None" = None
    """A faster way to the same pairs than running the macros as they stand."""
    has_cues: bool = False
    """Whether a missing cell's probabilities depend on its row, which --plan allows for."""

    @property
    def file(self) -> str:
        return f"core/relations/{self.name}.sql"

    def view(self, engine: Engine, macro: str, **arguments: object) -> str:
        """A query that one of its macros holds."""
        return engine.view("core/matching/macro", relation=self, macro=macro, arguments=arguments)


class Matcher(ABC):
    """Takes tolerant pairs of profiles to the pairs of one relation."""

    def __init__(self, relation: Relation, profiles: Profiles, counts: Counts) -> None:
        self.relation, self.profiles, self.engine = relation, profiles, profiles.engine

    @abstractmethod
    def match(self, chunk: Chunk) -> str:
        """x, y and, if the relation is graded, log_degree. Pairs of degree 0 are left out."""

    def selves(self, profiles: str) -> str:
        """As `match`, for some profiles paired with themselves. A crisp relation keeps them all."""
        pairs = self.engine.view("core/join/selves", profiles=profiles)
        if not self.relation.graded:
            return pairs
        return self.engine.store(self.match(Chunk(pairs, profiles)))

    def expect(self, pairs: float) -> None:  # noqa: B027
        """Prepare whatever pays off over about so many pairs."""

    def self_floors(self) -> dict[Field, float] | None:
        """For each incomplete attribute, a floor under ln of a missing cell's factor with itself.

        None if the profiles' degrees with themselves cost too little to be worth avoiding.
        """
        return None
