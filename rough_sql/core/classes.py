"""Each row's class R(x), summed up as its number of rows of each decision."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

from rough_sql.core.counts import Counts
from rough_sql.core.join import Chunk, Join
from rough_sql.core.profiles import Profiles
from rough_sql.core.related_pairs import RelatedPairs
from rough_sql.core.relations import Relation
from rough_sql.core.threshold import (
    Threshold,
    automatic_threshold,
    likely_threshold,
    threshold_from,
)

# The tally's `strongest` and `log_apart` are integers, so the order of the pairs cannot matter.
PACKING = {
    "row_span": 2**40,  # Above any row's number.
    "scale": 10**15,  # Logarithms are whole multiples of 1 / scale.
    "log_of_zero": -50,  # Stands for ln 0: e^-50 is lost when a result is rounded.
}


@dataclass(frozen=True)
class Classes:
    relation: Relation
    profiles: Profiles
    counts: Counts
    related_pairs: RelatedPairs | None
    """None for the equivalence."""
    threshold: Threshold | None
    class_ids: str
    """The profiles, each with its `class_id`. Profiles that share one have the same class."""
    tally: str
    """class_id, decision, weight: a class's number of rows of each decision.

    tally.sql describes the further columns of a graded relation.
    """

    def summary(self) -> dict[str, Any]:
        table, threshold = self.profiles.table, self.threshold
        return {
            "rows": table.rows,
            "attributes": [column.name for column in table.attributes],
            "relation": self.relation.name,
            "threshold": threshold and threshold.value,
            "log_threshold": threshold and threshold.log,
            "threshold_row": threshold and threshold.row,
        }

    def related(self) -> Iterator[Chunk]:
        """Chunks of x, y and log_degree: every y in R(x), and x itself if its copies are."""
        engine = self.profiles.engine
        cut = self.threshold.cut if self.threshold else None
        if self.related_pairs:
            selves = Chunk(self.related_pairs.selves, self.profiles.rowset)
            chunks: Iterable[Chunk] = chain([selves], self.related_pairs.chunks(again=True))
        else:
            pairs = engine.view("core/classes/equivalent_pairs", class_ids=self.class_ids)
            chunks = [Chunk(pairs, self.profiles.rowset)]
        for chunk in chunks:
            yield Chunk(
                engine.view("core/classes/related", pairs=chunk.pairs, cut=cut), chunk.profiles
            )


def find_classes(
    profiles: Profiles,
    relation: Relation,
    threshold: Threshold | None,
    before_join: Callable[[Join, Relation, Threshold | None], None] | None = None,
) -> Classes:
    """The classes under a relation. A graded relation with no threshold gets the automatic one.

    `before_join` may refuse the job once it is planned.
    """
    if relation.needs_pairs:
        join = Join(profiles)
        if before_join:
            before_join(join, relation, threshold)
        return classes_on(join, Counts(join.profiles), relation, threshold)
    engine = profiles.engine
    with engine.progress.stage("grouping"):
        class_ids = engine.create(
            "core/classes/equivalent", profiles=profiles.rowset, words=profiles.words
        )
    return Classes(relation, profiles, Counts(profiles), None, None, class_ids, tally=class_ids)


def classes_on(
    join: Join,
    counts: Counts,
    relation: Relation,
    threshold: Threshold | None,
    *,
    own_only: bool = False,
) -> Classes:
    """As `find_classes`, so that several relations can share a join's plan and the counts.

    `own_only` tallies every decision but a row's own as 0, for when there are very many.
    """
    engine, related_pairs = join.profiles.engine, RelatedPairs(join, counts, relation)
    if not relation.graded or threshold:
        tally = _tally(related_pairs, threshold, own_only)
    elif related_pairs.are_few:
        threshold = automatic_threshold(related_pairs)
        tally = _tally(related_pairs, threshold, own_only)
    else:
        # The pass that tallies at a guess also finds the exact λ, so a right guess saves a pass.
        guess = likely_threshold(related_pairs)
        tally = _tally(related_pairs, guess, own_only)
        extremes = engine.view(
            "core/threshold/tally_extremes", tally=tally, selves=related_pairs.selves
        )
        threshold = threshold_from(related_pairs, extremes)
        if threshold.log != guess.log:
            engine.drop(tally)
            tally = _tally(related_pairs, threshold, own_only)
    class_ids = engine.view("core/classes/own_class_id", profiles=join.profiles.rowset)
    return Classes(relation, join.profiles, counts, related_pairs, threshold, class_ids, tally)


def _tally(related_pairs: RelatedPairs, threshold: Threshold | None, own_only: bool) -> str:
    engine, relation = related_pairs.profiles.engine, related_pairs.relation
    shape = {
        "graded": relation.graded,
        "fuzzy": relation.fuzzy,
        "cut": threshold and threshold.cut,
        **PACKING,
    }
    with engine.progress.stage("pairing"):
        tally = engine.create(
            "core/classes/own_rows",
            profiles=related_pairs.profiles.rowset,
            selves=related_pairs.selves,
            **shape,
        )
        merged_size = related_pairs.profiles.count
        for chunk in related_pairs.chunks():
            # Merging now and then keeps the tally's size in step with the profiles, not the pairs.
            if engine.count(tally) > 3 * merged_size:
                engine.replace(tally, "core/classes/merged", tally=tally, **shape)
                merged_size = engine.count(tally)
            engine.append(tally, "core/classes/tally", **vars(chunk), own_only=own_only, **shape)
        engine.replace(tally, "core/classes/merged", tally=tally, **shape)
    return tally
