"""The threshold λ that cuts a graded relation: given, or found by Eq. 20."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from rough_sql.core.join import Chunk
from rough_sql.core.related_pairs import RelatedPairs
from rough_sql.core.relations import Relation, graded_names
from rough_sql.engine.shards import WHOLE
from rough_sql.errors import InputError
from rough_sql.wording import degree

SLACK = -math.log1p(-1e-9)
"""λ is itself a degree, so ties are the normal case: P reaches λ when P >= λ (1 - 1e-9)."""

EXTREMES = {"class_id": "int", "highest": "double", "lowest": "double"}
_ALL_SELVES_UP_TO, _FEWEST_ATTRIBUTES = 250, 20
"""With up to so many profiles for each incomplete attribute, counting at least so many attributes,
bounds on their degrees with themselves cost more than they save."""
_FIRST_SELVES = 16
"""For each term: the profiles that are tried first, to rule out the others."""


@dataclass(frozen=True)
class Threshold:
    log: float
    """ln λ. On a wide table λ itself is too small for a double."""
    value: float
    row: int | None = None
    """The first row whose degree set an automatic threshold."""
    is_guess: bool = False

    @property
    def cut(self) -> float:
        """The lowest log_degree that is related."""
        return self.log - SLACK

    def __str__(self) -> str:
        return degree(self.value, self.log, digits=6)


def given_threshold(threshold: float | str, relation: Relation) -> Threshold | None:
    """The threshold that the user asked for; None for auto."""
    if threshold == "auto":
        return None
    if not relation.graded:
        raise InputError(
            f"The {relation.name} relation has no degrees, so it takes no --threshold. "
            f"Leave it out, or use {graded_names()}."
        )
    try:
        value = float(threshold)
    except (TypeError, ValueError):
        value = math.nan
    if not 0 < value <= 1:
        raise InputError(f"--threshold must be auto or a number in (0, 1], not {threshold}.")
    return Threshold(math.log(value), value)


def automatic_threshold(related_pairs: RelatedPairs) -> Threshold:
    """Eq. 20, in one pass over the pairs."""
    engine = related_pairs.profiles.engine

    def extremes_of(chunks: Iterator[Chunk]) -> str:
        found = engine.empty(EXTREMES)
        for chunk in chunks:
            engine.append(found, "core/threshold/extremes", pairs=chunk.pairs)
        return found

    with engine.progress.stage("pairing"):
        extremes = related_pairs.map(extremes_of, ["class_id"], again=True)
    threshold = threshold_from(related_pairs, extremes)
    engine.drop(extremes)
    return threshold


def threshold_from(related_pairs: RelatedPairs, extremes: str) -> Threshold:
    """Eq. 20, from each profile's highest and lowest degrees with others.

    Its degree with itself counts too, but is worked out only where it could set a term.
    """
    profiles, matcher = related_pairs.profiles, related_pairs.matcher
    engine = profiles.engine

    def exact(bounds: str, chosen: str) -> str:
        selves = matcher.selves(chosen)
        return engine.create("core/threshold/with_selves", extremes=bounds, selves=selves)

    def decisive(_: int) -> list[str]:
        if floors is None:
            found = exact(extremes, profiles.rowset)
        else:
            shape = {"profiles": profiles.rowset, "slack": SLACK}
            bounds = engine.create(
                "mdvt/fast/threshold/self_bounds",
                extremes=extremes,
                profiles=profiles.rowset,
                words=profiles.words,
                attributes=len(profiles.fields),
                floors=floors,
            )
            shape |= {"bounds": bounds, "count": _FIRST_SELVES}
            found = exact(
                bounds, engine.create("mdvt/fast/threshold/doubtful", found=None, **shape)
            )
            rest = engine.create("mdvt/fast/threshold/doubtful", found=found, **shape)
            if engine.count(rest):
                engine.append(found, "engine/copy", rowset=exact(bounds, rest))
        given = {"extremes": found, "profiles": profiles.rowset, "slack": SLACK}
        return [engine.view("core/threshold/decisive", **given)]

    with engine.progress.stage("threshold"):
        few = _ALL_SELVES_UP_TO * max(len(profiles.incomplete), _FEWEST_ATTRIBUTES)
        # Outside any scratch, since it may be the first to need counts that are read again later.
        floors = matcher.self_floors() if profiles.count > few else None
        with engine.scratch():
            [rows] = engine.map(profiles.shards, decisive, [WHOLE])
            found = engine.fetch("mdvt/eq20_threshold", extremes=rows, slack=SLACK)
    log, row = found[0] if found else (0.0, None)
    return Threshold(log, min(math.exp(log), 1.0), row)
