"""Each row's class R(x), summed up as its number of rows of each decision."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rough_sql.core.counts import Counts
from rough_sql.core.join import Chunk, Parts, cut_into_parts
from rough_sql.core.profiles import Profiles
from rough_sql.core.related_pairs import PairWork, RelatedPairs
from rough_sql.core.relations import Relation
from rough_sql.core.threshold import Threshold, automatic_threshold, threshold_from
from rough_sql.core.threshold_search import likely_threshold

# The tally's `strongest` and `log_apart` are integers, so the order of the pairs cannot matter.
PACKING = {
    "row_span": 2**40,  # Above any row's number.
    "scale": 10**15,  # Logarithms are whole multiples of 1 / scale.
    "log_of_zero": -50,  # Stands for ln 0: e^-50 is lost when a result is rounded.
}
_HUGE = "decimal(38, 0)"
_TALLY = {"class_id": "int", "decision": "int", "weight": "bigint"}
_GRADED = {"highest": "double", "lowest": "double", "strongest": _HUGE}
_SHARE_BEFORE_MERGE = {False: 0.97, True: 0.5}
"""Of a tally's time, by whether the pairs were stored."""


@dataclass(frozen=True)
class Classes:
    relation: Relation
    profiles: Profiles
    counts: Counts
    related_pairs: RelatedPairs | None
    """None for the equivalence, unless the profiles are in shards."""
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

    def map_related(self, work: PairWork, columns: Sequence[str], given: Sequence[str] = ()) -> str:
        """As `RelatedPairs.map`, with just the pairs that reach the threshold, and log_degree."""
        engine = self.profiles.engine
        cut = self.threshold.cut if self.threshold else None

        def on_related(chunks: Iterator[Chunk], *tables: str) -> str:
            related = (
                Chunk(engine.view("core/classes/related", pairs=c.pairs, cut=cut), c.profiles)
                for c in chunks
            )
            return work(related, *tables)

        if self.related_pairs:
            return self.related_pairs.map(on_related, columns, given, again=True)
        pairs = engine.view("core/classes/equivalent_pairs", class_ids=self.class_ids)
        return on_related(iter([Chunk(pairs, self.profiles.rowset)]), *given)


def find_classes(
    profiles: Profiles,
    relation: Relation,
    threshold: Threshold | None,
    before_join: Callable[[Parts, Relation, Threshold | None], None] | None = None,
) -> Classes:
    """The classes under a relation. A graded relation with no threshold gets the automatic one.

    `before_join` may refuse the job once it is planned.
    """
    if relation.needs_pairs or not profiles.shards.is_whole:
        parts = cut_into_parts(profiles, equal_only=not relation.needs_pairs)
        if before_join and relation.needs_pairs:
            before_join(parts, relation, threshold)
        return classes_on(parts, Counts(parts.profiles), relation, threshold)
    engine = profiles.engine
    with engine.progress.stage("grouping"):
        class_ids = engine.create(
            "core/classes/equivalent", profiles=profiles.rowset, words=profiles.words
        )
    return Classes(relation, profiles, Counts(profiles), None, None, class_ids, tally=class_ids)


def classes_on(
    parts: Parts,
    counts: Counts,
    relation: Relation,
    threshold: Threshold | None,
    *,
    own_only: bool = False,
) -> Classes:
    """As `find_classes`, so that several relations can share the parts and the counts.

    `own_only` tallies every decision but a row's own as 0, for when there are very many.
    """
    engine, related_pairs = parts.profiles.engine, RelatedPairs(parts, counts, relation)
    if not relation.graded or threshold:
        tally = _tally(related_pairs, threshold, own_only)
    elif related_pairs.are_few:
        threshold = automatic_threshold(related_pairs)
        tally = _tally(related_pairs, threshold, own_only)
    else:
        # The pass that tallies at a guess also finds the exact λ, so a right guess saves a pass.
        guess = likely_threshold(related_pairs)
        tally = _tally(related_pairs, guess, own_only)
        threshold = threshold_from(related_pairs, extremes=tally)
        if threshold.log != guess.log:
            engine.drop(tally)
            tally = _tally(related_pairs, threshold, own_only)
    class_ids = engine.view("core/classes/own_class_id", profiles=parts.profiles.rowset)
    return Classes(relation, parts.profiles, counts, related_pairs, threshold, class_ids, tally)


def _tally(related_pairs: RelatedPairs, threshold: Threshold | None, own_only: bool) -> str:
    profiles, relation = related_pairs.profiles, related_pairs.relation
    engine, most_profiles = profiles.engine, min(profiles.count, profiles.engine.shard_rows)
    columns = {
        **_TALLY,
        **(_GRADED if relation.graded else {}),
        **({"log_apart": _HUGE} if relation.fuzzy else {}),
    }
    shape = {"graded": relation.graded, "fuzzy": relation.fuzzy, **PACKING}

    def tally_of(chunks: Iterator[Chunk]) -> str:
        tally, merged_size = engine.empty(columns), most_profiles
        for chunk in chunks:
            # Merging now and then keeps the tally's size in step with the profiles, not the pairs.
            if engine.count(tally) > 3 * merged_size:
                engine.replace(tally, "core/classes/merged", tally=tally, own=None, **shape)
                merged_size = engine.count(tally)
            cut = threshold and threshold.cut
            engine.append(
                tally, "core/classes/tally", **vars(chunk), own_only=own_only, cut=cut, **shape
            )
        return tally

    with engine.progress.stage("tallying" if related_pairs.are_stored else "pairing"):
        share = _SHARE_BEFORE_MERGE[related_pairs.are_stored]
        with engine.progress.portion(0, share):
            pieces = related_pairs.map(tally_of, ["class_id"])
        with engine.progress.portion(share, 1):
            tally = engine.create_each(
                profiles.shards, "core/classes/merged", tally=pieces, own=profiles.rowset, **shape
            )
    engine.drop(pieces)
    return tally
