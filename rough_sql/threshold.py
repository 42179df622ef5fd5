"""The threshold λ that cuts a graded relation: given, or found by Eq. 20."""

import math
from dataclasses import dataclass
from decimal import Decimal

from rough_sql.errors import InputError
from rough_sql.links import Links
from rough_sql.relations import Relation

SLACK = -math.log1p(-1e-9)
"""λ is itself a degree, so ties are the normal case: P reaches λ when P >= λ (1 - 1e-9)."""

_GUESS_BATCH, _GUESS_ROUNDS = 24, 4


@dataclass(frozen=True)
class Threshold:
    log: float
    """ln λ. On a wide table λ itself is too small for a double."""
    value: float
    row: int | None = None
    """The first row whose degree set an automatic threshold."""

    @property
    def cut(self) -> float:
        """The lowest log_degree that is related."""
        return self.log - SLACK

    def __str__(self) -> str:
        return f"{self.value if self.value > 1e-300 else Decimal(self.log).exp():.6g}"


def given_threshold(threshold: float | str, relation: Relation) -> Threshold | None:
    """The threshold that the user asked for; None for auto."""
    if threshold == "auto":
        return None
    if not relation.graded:
        raise InputError(
            f"The {relation.name} relation has no degrees, so it takes no --threshold. "
            "Leave it out, or use mdvt, dvt or valued."
        )
    try:
        value = float(threshold)
    except (TypeError, ValueError):
        value = math.nan
    if not 0 < value <= 1:
        raise InputError(f"--threshold must be auto or a number in (0, 1], not {threshold}.")
    return Threshold(math.log(value), value)


def automatic_threshold(links: Links) -> Threshold:
    """Eq. 20, in one pass over the pairs."""
    engine = links.profiles.engine
    with engine.progress.stage("pairing"):
        extremes = engine.create("threshold/own_extremes", selves=links.selves)
        for chunk in links.chunks(again=True):
            engine.append(extremes, "threshold/extremes", pairs=chunk.pairs)
        threshold = threshold_from(links, extremes)
    engine.drop(extremes)
    return threshold


def threshold_from(links: Links, extremes: str) -> Threshold:
    """Eq. 20, from each profile's highest and lowest degrees."""
    found = links.profiles.engine.fetch(
        "threshold/automatic", extremes=extremes, profiles=links.profiles.relation, slack=SLACK
    )
    log, row = found[0] if found else (0.0, None)
    return Threshold(log, min(math.exp(log), 1.0), row)


def likely_threshold(links: Links) -> Threshold:
    """A guess at λ that spares a pass over many pairs when it is right. It must be checked.

    Eq. 20's first term nearly always decides. A row's best match is at least its degree with
    itself, so that term is set by one of the rows whose own degree is lowest.
    """
    engine, best, tried = links.profiles.engine, 0.0, list[int]()
    with engine.progress.stage("threshold"):
        for _ in range(_GUESS_ROUNDS):
            weakest = engine.fetch(
                "threshold/weakest", degrees=links.selves, tried=tried, count=_GUESS_BATCH
            )
            suspects = {profile: own for profile, own in weakest if own < best}
            if not suspects:
                break
            with engine.scratch():
                degrees = links.matcher.match(links.join.around(list(suspects)))
                matches = dict(engine.fetch("threshold/best_matches", degrees=degrees))
            best = min(best, *(max(own, matches.get(y, own)) for y, own in suspects.items()))
            tried += suspects
    return Threshold(best, math.exp(best))
