"""The threshold λ that cuts a graded relation: given, or found by Eq. 20."""

import math
from dataclasses import dataclass
from decimal import Decimal

from rough_sql.core.related_pairs import RelatedPairs
from rough_sql.core.relations import Relation, graded_names
from rough_sql.errors import InputError

SLACK = -math.log1p(-1e-9)
"""λ is itself a degree, so ties are the normal case: P reaches λ when P >= λ (1 - 1e-9)."""

# A contender is a profile that may yet set the first or the second term of Eq. 20. They are tried
# in batches that grow. The first term's are nearly empty rows, which have far more pairs.
_FIRST_BATCHES = {"first": 32, "second": 128}
_GROWTH = {"first": 2, "second": 4}
_MOST_CONTENDERS = 4096
_GUESS_SHARE = 0.15
"""The share of a full pass over the pairs that a guess may cost."""
_SCANS_PER_PAIR = 300
"""Testing this many pairs for tolerance takes as long as one degree."""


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
        return f"{self.value if self.value > 1e-300 else Decimal(self.log).exp():.6g}"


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
    with engine.progress.stage("pairing"):
        extremes = engine.create("core/threshold/own_extremes", selves=related_pairs.selves)
        for chunk in related_pairs.chunks(again=True):
            engine.append(extremes, "core/threshold/extremes", pairs=chunk.pairs)
        threshold = threshold_from(related_pairs, extremes)
    engine.drop(extremes)
    return threshold


def threshold_alone(related_pairs: RelatedPairs) -> Threshold:
    """Eq. 20, for a job that needs no classes. If no contender is left, the guess is exact."""
    found = likely_threshold(related_pairs, share=1)
    return automatic_threshold(related_pairs) if found.is_guess else found


def threshold_from(related_pairs: RelatedPairs, extremes: str) -> Threshold:
    """Eq. 20, from each profile's highest and lowest degrees."""
    found = related_pairs.profiles.engine.fetch(
        "mdvt/eq20_threshold",
        extremes=extremes,
        profiles=related_pairs.profiles.rowset,
        slack=SLACK,
    )
    log, row = found[0] if found else (0.0, None)
    return Threshold(log, min(math.exp(log), 1.0), row)


def likely_threshold(related_pairs: RelatedPairs, share: float | None = None) -> Threshold:
    """A guess at λ that spares a pass over many pairs when it is right. It must be checked.

    The pairs seen so far bound every row's highest degree from below and its lowest from above.
    Each round finds all the pairs of the rows that are likeliest to set a term of Eq. 20, until
    no row is left that could, or the search has cost `share` of a pass.
    """
    engine = related_pairs.profiles.engine
    terms = {"first": 0.0, "second": -math.inf}
    batches = dict(_FIRST_BATCHES)
    budget = (share or _GUESS_SHARE) * related_pairs.join.expected_pairs
    with engine.progress.stage("threshold"), engine.scratch():
        bounds = engine.create("core/threshold/own_extremes", selves=related_pairs.selves)
        tried = engine.empty({"profile": "int"})
        while batches and budget > 0:
            for term, count in list(batches.items()):
                with engine.scratch():
                    contenders = engine.create(
                        "mdvt/fast/threshold/contenders",
                        bounds=bounds,
                        tried=tried,
                        term=term,
                        best=terms[term],
                        count=count,
                    )
                    # λ is the smaller term, and the second can only rise.
                    is_settled = term == "second" and terms["second"] >= terms["first"]
                    if is_settled or not (found := engine.count(contenders)):
                        del batches[term]
                        continue
                    degrees = related_pairs.matcher.match(related_pairs.join.around(contenders))
                    budget -= (
                        engine.count(degrees)
                        + found * related_pairs.profiles.count / _SCANS_PER_PAIR
                    )
                    engine.replace(
                        bounds, "mdvt/fast/threshold/bounds", bounds=bounds, degrees=degrees
                    )
                    engine.append(tried, "engine/copy", rowset=contenders)
                [found_terms] = engine.fetch(
                    "mdvt/fast/threshold/terms", bounds=bounds, tried=tried
                )
                terms = dict(zip(terms, found_terms, strict=True))
                batches[term] = min(count * _GROWTH[term], _MOST_CONTENDERS)
    best = min(term for term in terms.values() if term > -math.inf)
    return Threshold(best, min(math.exp(best), 1.0), is_guess=bool(batches))
