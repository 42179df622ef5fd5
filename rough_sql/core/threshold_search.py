"""Finding λ from the pairs of the few rows that can set it."""

import math

from rough_sql.core.join import around
from rough_sql.core.related_pairs import RelatedPairs
from rough_sql.core.threshold import EXTREMES, Threshold, automatic_threshold
from rough_sql.engine.shards import WHOLE

# A contender is a profile that may yet set the first or the second term of Eq. 20. They are tried
# in batches that grow. The first term's are nearly empty rows, which have far more pairs.
_FIRST_BATCHES = {"first": 32, "second": 128}
_GROWTH = {"first": 2, "second": 4}
_MOST_CONTENDERS = 4096
_GUESS_SHARE = 0.15
"""The share of a full pass over the pairs that a guess may cost."""
_SCANS_PER_PAIR = 300
"""Testing this many pairs for tolerance takes as long as one degree."""
_FEW_PAIRS_PER_PROFILE = 0.25
"""Below this, a pass works out fewer degrees than the search, which needs every P(x,x)."""


def threshold_alone(related_pairs: RelatedPairs) -> Threshold:
    """Eq. 20, for a job that needs no classes. If no contender is left, the guess is exact."""
    if related_pairs.parts.expected_pairs < _FEW_PAIRS_PER_PROFILE * related_pairs.profiles.count:
        return automatic_threshold(related_pairs)
    found = likely_threshold(related_pairs, share=1)
    return automatic_threshold(related_pairs) if found.is_guess else found


def likely_threshold(related_pairs: RelatedPairs, share: float | None = None) -> Threshold:
    """A guess at λ that spares a pass over many pairs when it is right. It must be checked.

    The pairs seen so far bound every row's highest degree from below and its lowest from above.
    Each round finds all the pairs of the rows that are likeliest to set a term of Eq. 20, until
    no row is left that could, or the search has cost `share` of a pass.
    """
    profiles = related_pairs.profiles
    engine, terms = profiles.engine, {"first": 0.0, "second": -math.inf}
    batches = dict(_FIRST_BATCHES)
    budget = (share or _GUESS_SHARE) * related_pairs.parts.expected_pairs
    with engine.progress.stage("threshold"), engine.scratch():
        with engine.progress.stage("bounding"):
            search = _Search(related_pairs)
        while batches and budget > 0:
            for term, count in list(batches.items()):
                # λ is the smaller term, and the second can only rise.
                is_settled = term == "second" and terms["second"] >= terms["first"]
                if is_settled or not (cost := search.try_contenders(term, terms[term], count)):
                    del batches[term]
                    continue
                budget -= cost
                [found] = engine.fetch("mdvt/fast/threshold/terms", tried=search.tried)
                terms = dict(zip(terms, found, strict=True))
                batches[term] = min(count * _GROWTH[term], _MOST_CONTENDERS)
    best = min(term for term in terms.values() if term > -math.inf)
    return Threshold(best, min(math.exp(best), 1.0), is_guess=bool(batches))


class _Search:
    def __init__(self, related_pairs: RelatedPairs) -> None:
        profiles = self._profiles = related_pairs.profiles
        engine, matcher = self._engine, self._matcher = profiles.engine, related_pairs.matcher
        self.tried = engine.empty({**EXTREMES, "class_id": "bigint"})
        """The extremes of the contenders so far."""
        [self._bounds] = engine.map(
            profiles.shards,
            lambda _: [
                engine.view("core/threshold/extremes", pairs=matcher.selves(profiles.rowset))
            ],
            [profiles.shards],
        )

    def try_contenders(self, term: str, best: float, count: int) -> float:
        """Find the pairs of up to `count` more. Returns the cost, in pairs: 0 if none is left."""
        engine, profiles, matcher, bounds = (
            self._engine,
            self._profiles,
            self._matcher,
            self._bounds,
        )
        choice = {"tried": self.tried, "term": term, "best": best, "count": count}

        def with_contenders(_: int) -> list[str]:
            degrees = matcher.match(around(profiles, chosen))
            more = engine.view("core/threshold/extremes", pairs=degrees)
            return [
                engine.view("mdvt/fast/threshold/bounds", bounds=bounds, more=more),
                engine.view("mdvt/fast/threshold/contended", degrees=degrees),
            ]

        with engine.progress.stage("this round"), engine.scratch() as kept:
            template = "mdvt/fast/threshold/contenders"
            listed = engine.gather(
                profiles.shards, template, bounds=bounds, profiles=profiles.rowset, **choice
            )
            contenders = engine.create(template, bounds=listed, profiles=None, **choice)
            if not (found := engine.count(contenders)):
                return 0
            chosen = engine.create("mdvt/fast/threshold/as_profiles", contenders=contenders)
            self._bounds, contended = engine.map(
                profiles.shards, with_contenders, [profiles.shards, WHOLE]
            )
            kept.append(self._bounds)
            [(pairs,)] = engine.fetch("core/regions/total", profiles=contended)
            engine.append(
                self.tried, "mdvt/fast/threshold/bounds", bounds=contenders, more=contended
            )
        engine.drop(bounds)
        return int(pairs) + found * profiles.count / _SCANS_PER_PAIR
