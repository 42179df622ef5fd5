"""The positive region, and how much of it a subset of the attributes loses."""

from dataclasses import dataclass

from rough_sql.core.classes import Classes, find_classes
from rough_sql.core.evidence import Evidence
from rough_sql.core.profiles import Profiles, build_profiles
from rough_sql.core.regions import Approximation, Regions
from rough_sql.core.relations import RELATIONS, Relation
from rough_sql.core.threshold import Threshold
from rough_sql.table import Table

Subset = frozenset[int]
"""Attributes, by their columns' indexes."""


@dataclass(frozen=True)
class Loss:
    boundary: int
    """The labelled rows that are not positive under the subset."""
    lost: int
    """Those of them that are positive under all the attributes."""


class PositiveRegion:
    def __init__(self, profiles: Profiles, relation: Relation, threshold: Threshold | None) -> None:
        self.profiles, self.relation, self.threshold = profiles, relation, threshold
        self.everything = Subset(field.attribute for field in profiles.fields)
        self.incomplete = Subset(c.index for c in profiles.table.attributes if c.missing)
        engine = self._engine = profiles.engine
        with engine.progress.stage("analyzing"), engine.scratch() as kept:
            boundary = self.boundary(self.everything, relation)
            kept.append(
                engine.create("tasks/reduct/marked", profiles=profiles.rowset, boundary=boundary)
            )
        (self.marked,) = kept
        """The labelled profiles, with the column `positive`."""
        self.count, self.labelled, self.positive = self._totals(None)
        self._losses = {(self.everything, relation): Loss(self.labelled - self.positive, 0)}

    def loss(self, subset: Subset, relation: Relation | None = None) -> Loss:
        """What an analysis of the table cut down to `subset` would find."""
        key = subset, relation or self.relation
        if key not in self._losses:
            with self._engine.scratch():
                self._losses[key] = Loss(*self._totals(self.boundary(*key))[1:])
        return self._losses[key]

    def surely_lost(self, subset: Subset) -> int:
        """A lower bound on the rows lost, which is quick and holds under every relation."""
        return self._totals(self.sure_boundary(subset))[2]

    def needs_pairs(self, subset: Subset) -> bool:
        """Where no cell is missing, every relation is the equivalence."""
        return self.relation.needs_pairs and not subset.isdisjoint(self.incomplete)

    def boundary(self, subset: Subset, relation: Relation) -> str:
        """A view with the `first_row` of each labelled profile that `subset` leaves uncertain."""
        if not self.needs_pairs(subset):
            return self._alike(subset, known_only=False)
        classes = self._classes(subset, relation)
        conflicted = self._engine.create(
            "tasks/reduct/conflicted", tally=classes.tally, class_ids=classes.class_ids
        )
        return self._engine.view(
            "tasks/reduct/first_rows", members=classes.profiles.members(conflicted)
        )

    def sure_boundary(self, subset: Subset) -> str:
        """The part of `boundary` that can be found without pairs."""
        return self._alike(subset, known_only=self.needs_pairs(subset))

    def masks(self, subset: Subset) -> list[int]:
        """The bits of some attributes in each of the profiles' words."""
        return [sum(f.mask for f in word if f.attribute in subset) for word in self.profiles.words]

    def evidence(self, subset: Subset) -> Evidence:
        """What an analysis of the table cut down to `subset` would say of its quality."""
        if not subset:
            # All rows are then in one class, whatever their decisions.
            is_pure = self.profiles.table.require_decision().size == 1
            alone = int(self.labelled == 1)
            return Evidence(self.labelled, self.labelled * is_pure, alone, float(is_pure))
        relation = self.relation if self.needs_pairs(subset) else RELATIONS["equivalence"]
        with self._engine.scratch():
            return Regions(self._classes(subset, relation), Approximation()).evidence

    def cut_down(self, subset: Subset) -> Table:
        table = self.profiles.table
        return table.with_attributes(c for c in table.attributes if c.index in subset)

    def _classes(self, subset: Subset, relation: Relation) -> Classes:
        profiles = build_profiles(self.cut_down(subset), kinds=relation.kinds)
        return find_classes(profiles, relation, self.threshold if relation.graded else None)

    def _alike(self, subset: Subset, *, known_only: bool) -> str:
        masks = self.masks(subset)
        return self._engine.view(
            "tasks/reduct/alike",
            profiles=self.profiles.rowset,
            masks=masks,
            key=[f"v{word}" for word in range(len(masks))],
            known_only=known_only,
        )

    def _totals(self, boundary: str | None) -> tuple[int, int, int]:
        [(profiles, rows, positive)] = self._engine.fetch(
            "tasks/reduct/totals", marked=self.marked, boundary=boundary
        )
        return int(profiles), int(rows), int(positive)
