"""Lower and upper approximations of the concepts, and the regions that they make."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from rough_sql.core.classes import PACKING, Classes
from rough_sql.core.evidence import Evidence, chance_quality
from rough_sql.core.join import Chunk
from rough_sql.core.relations import graded_names
from rough_sql.core.threshold import SLACK
from rough_sql.engine.spread import Spread
from rough_sql.errors import InputError, check_choice

APPROXIMATIONS = ("singleton", "subset", "concept")
# What a label costs while it is put in a list and sorted, with room for the rest of the query.
_BYTES_PER_LISTED_LABEL = 400


@dataclass(frozen=True)
class Approximation:
    kind: str = "singleton"
    alpha: Fraction = Fraction(1)

    @classmethod
    def parse(cls, kind: str, alpha: float | str | Fraction | None) -> "Approximation":
        check_choice("--approximation", kind, APPROXIMATIONS)
        try:
            # A fraction, so that a membership of 7 in 10 is not lost to 0.7's rounding.
            exact = Fraction(1 if alpha is None else alpha).limit_denominator(10**8)
        except (ValueError, ArithmeticError):
            exact = Fraction(0)
        if not 0 < exact <= 1:
            raise InputError(f"--alpha must be in (0, 1], such as 0.8 or 2/3, not {alpha}.")
        return cls(kind, exact)


class Regions:
    """Each table here is made when it is first needed."""

    def __init__(self, classes: Classes, approximation: Approximation) -> None:
        self.classes, self.approximation = classes, approximation
        engine = self._engine = classes.profiles.engine
        shards = self._shards = classes.profiles.shards
        self._tables = {
            "tally": classes.tally,
            "class_ids": classes.class_ids,
            "profiles": classes.profiles.rowset,
            "class_sizes": engine.create_each(
                shards, "core/regions/class_sizes", tally=classes.tally
            ),
        }
        self.approximations = self._approximate()
        """profile, decision, weight, concept, in_lower: the members of each upper approximation."""
        self.positives = self._engine.view(
            "core/regions/positives",
            approximations=self.approximations,
            may_overlap=approximation.alpha < 1,
        )
        """profile, weight"""
        [self.positive] = engine.fetch_sums(shards, "core/regions/total", profiles=self.positives)
        """The number of rows in the positive region."""

    @cached_property
    def evidence(self) -> Evidence:
        by_class_size, by_concept = Counter[int](), Counter[int]()
        found = self._engine.fetch_each(self._shards, "core/regions/evidence", **self._tables)
        for size, decision, rows in found:
            by_class_size[size] += rows
            by_concept[decision] += rows
        has_chance = self.approximation == Approximation()
        chance = chance_quality(by_class_size, by_concept.values()) if has_chance else None
        return Evidence(by_concept.total(), self.positive, by_class_size[1], chance)

    def concepts(self, labels: str) -> str:
        sums = self._engine.gather(
            self._shards,
            "core/regions/concept_sums",
            approximations=self.approximations,
            **self._tables,
        )
        return self._engine.view("core/regions/concepts", sums=sums, labels=labels)

    def verdicts(self, labels: str) -> str:
        """A table of all that is reported about each profile: inside a `map`, those of a shard."""
        engine, verdicts = self._engine, None
        # Lists cannot spill, so the classes' possible decisions are gathered a slice at a time.
        further = engine.count(self.classes.tally) - engine.count(self._tables["class_sizes"])
        slices = 1 + further * _BYTES_PER_LISTED_LABEL // engine.memory
        for number in range(slices):
            verdicts = engine.append(
                verdicts,
                "core/regions/verdicts",
                key=self.classes.profiles.key,
                labels=labels,
                positives=self.positives,
                conflicts=self.conflicts,
                fuzzy=self._fuzzy,
                number=number,
                slices=slices,
                **self._tables,
            )
        assert verdicts is not None
        return verdicts

    def memberships(self, labels: str, rows: range) -> str:
        return self._engine.view(
            "core/regions/memberships",
            members=self.classes.profiles.members(rows=rows),
            approximations=self.approximations,
            labels=labels,
            fuzzy=self._fuzzy,
            **self._tables,
        )

    def curve(self, labelled: int) -> str:
        if not self.conflicts:
            raise InputError(
                f"The {self.classes.relation.name} relation has no threshold to draw a curve over. "
                f"Use {graded_names()}."
            )
        engine, given = self._engine, {"conflicts": self.conflicts, "slack": SLACK, **self._tables}
        lines = engine.view("core/regions/curve_steps", **given)
        with engine.scratch() as kept:
            steps = Spread(lines, sums=["in_conflict", "accompanied"])
            steps = steps.sorted_from(engine, self._shards)
            shards = steps.shards
            counts = steps.map(engine, "core/regions/curve_counts", shards, labelled=labelled)
            kept += [
                engine.create_each(shards, "core/regions/curve", counts=counts, labelled=labelled)
            ]
        return kept[0]

    @property
    def conflicts(self) -> str | None:
        """profile, weight, log_degree, conflict_row; only for a graded relation."""
        if not self.classes.relation.graded:
            return None
        return self._engine.view("core/regions/conflicts", **self._tables, **PACKING)

    @property
    def _fuzzy(self) -> str | None:
        if not self.classes.relation.fuzzy:
            return None
        return self._engine.view("core/regions/fuzzy", **self._tables, **PACKING)

    def _approximate(self) -> str:
        engine, kind = self._engine, self.approximation.kind
        singleton = engine.create_each(
            self._shards,
            "mdvt/eq22_23_approximations",
            alpha=self.approximation.alpha,
            **self._tables,
        )
        # Equivalence classes do not overlap, so their unions add nothing.
        if kind == "singleton" or not self.classes.relation.needs_pairs:
            return singleton
        own_only = kind == "concept"

        def unions_of(chunks: Iterator[Chunk], starts: str) -> str:
            unions = engine.empty({"profile": "int", "concept": "int", "in_lower": "boolean"})
            for chunk in chunks:
                given = {"pairs": chunk.pairs, "singleton": starts, "own_concept_only": own_only}
                engine.append(unions, "core/regions/class_unions", **given)
            return unions

        unions = self.classes.map_related(unions_of, ["profile"], given=[singleton])
        own = engine.view(
            "core/regions/class_unions", pairs=None, singleton=singleton, own_concept_only=own_only
        )
        merged = engine.create_each(
            self._shards, "core/regions/merged_unions", unions=unions, own=own, **self._tables
        )
        engine.drop(singleton, unions)
        return merged
