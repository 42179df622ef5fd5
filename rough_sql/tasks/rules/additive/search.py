"""A beam search for the conjunction that would lower the loss most."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rough_sql.tasks.numeric import Flags, Floats
from rough_sql.tasks.rules.additive.conditions import (
    FEWEST_ROWS,
    CandidateConditions,
    Coded,
    Conjunction,
    shorter,
)
from rough_sql.tasks.rules.additive.weights import LEAST_OWN_CURVATURE, MANY_DECISIONS, Fit
from rough_sql.tasks.rules.model import IS_KNOWN, IS_MISSING, Condition, Operator

MOST_CONDITIONS = 4
BEAM_WORK = 1e7
"""The beam is as wide as this many products allow, so a small table tries nearly all pairs."""
NARROWEST_BEAM, WIDEST_BEAM, BEAM_OF_MANY_DECISIONS = 4, 24, 2
LUCK_SHARE, GROWTH, GROWTH_POWER = 0.08, 0.0045, 0.75
"""The penalty is mild on a small table, and keeps the rules few on a large one."""
EXCLUSION_COST = 1.5
"""`!=` a label says little to a reader, so it must gain this many times as much."""
FINALISTS = 8
"""Of each length, this many conjunctions get the costlier, closer estimate of their gain."""
_OPPOSITES: dict[Operator, Operator] = {"<=": ">", ">": "<=", "!=": "=", IS_KNOWN: IS_MISSING}
_SHORTLIST = 20
"""Extensions that are looked at for each place in the beam, since many are alike."""


class Restraint(NamedTuple):
    """How far the search trusts the rows. The last two are in units of `Search.luck`."""

    ridge: float
    surcharge: float = 0.0
    """What each condition after a rule's first must gain, beyond its penalty."""
    least_penalty: float = 0.0


class Search:
    def __init__(self, table: Coded, decisions: int, restraint: Restraint) -> None:
        self.restraint = restraint
        self.table, self.candidates = table, CandidateConditions(table)
        rows, choices = table.codes.shape[1], max(len(self.candidates.conditions), 1)
        self.luck = math.log(choices)
        """Roughly what the best condition gains on noise."""
        usual = LUCK_SHARE * self.luck + GROWTH * rows**GROWTH_POWER
        self.penalty = max(usual, restraint.least_penalty * self.luck)
        """What each condition must gain."""
        self._surcharge = restraint.surcharge * self.luck
        width = BEAM_WORK / (rows * choices * decisions)
        narrowest = BEAM_OF_MANY_DECISIONS if decisions > MANY_DECISIONS else NARROWEST_BEAM
        self._width = int(np.clip(width, narrowest, WIDEST_BEAM))

    def grow(self, fit: Fit) -> dict[Conjunction, float]:
        """The best few conjunctions of each length, each with its gain less its penalty."""
        terms = np.vstack([fit.residuals, fit.curvatures])
        # float32 sums integers below 2**24 exactly, so the order of summing cannot matter.
        scale = 2**23 / max(np.abs(terms).sum(axis=1).max(), 1)
        whole = np.rint(terms * scale).astype(np.float32)
        beam: dict[Conjunction, float] = {(): -np.inf}
        finalists: dict[Conjunction, float] = {}
        for length in range(1, MOST_CONDITIONS + 1):
            blocks = self.candidates.sums(whole, self.table.matches(list(beam)))
            gains = np.hstack([self._gain(fit, sums / scale) for sums in blocks])
            scores = gains - self.penalty * length - self._surcharge * (length - 1)
            # A second condition is always tried: an interaction gains nothing before it.
            if length > 2:
                scores[scores <= np.array(list(beam.values()))[:, None]] = -np.inf
            beam = self._next_beam(list(beam), scores)
            if not beam:
                break
            finalists |= list(beam.items())[:FINALISTS]
        return finalists

    @staticmethod
    def _gain(fit: Fit, sums: NDArray[Any]) -> Floats:
        """The gain from sums of residuals, then curvatures, allowing for the prior to move."""
        free = len(fit.residuals)
        residual, curvature = sums[..., :free, :], sums[..., free:, :]
        total = (fit.curvatures.sum(axis=1, keepdims=True) + 1e-9).astype(sums.dtype)
        return fit.gain(
            residual, curvature * np.maximum(1 - curvature / total, LEAST_OWN_CURVATURE)
        )

    def _next_beam(self, parents: list[Conjunction], scores: Floats) -> dict[Conjunction, float]:
        """The best extensions, but only one of those that tie or differ only in their cuts."""
        flat = scores.ravel()
        shortlist = min(len(flat), _SHORTLIST * self._width)
        places = np.flatnonzero(flat >= np.partition(flat, -shortlist)[-shortlist])
        places = places[np.argsort(-flat[places], kind="stable")][:shortlist]
        beam: dict[Conjunction, float] = {}
        shapes: set[frozenset[object]] = set()
        for place, score in zip(places.tolist(), flat[places].tolist(), strict=True):
            if len(beam) == self._width or score == -np.inf:
                break
            parent, added = divmod(place, scores.shape[1])
            grown = (*parents[parent], self.candidates.conditions[added])
            shape = frozenset(part[:2] if _is_cut(part) else part for part in grown)
            if len(shape) == len(grown) and shape not in shapes and score not in beam.values():
                shapes.add(shape)
                beam[grown] = score
        return beam

    def _tuned(self, fit: Fit, conjunction: Conjunction) -> Conjunction:
        """Move each cut to the best of all its column's codes."""
        terms, tuned = np.vstack([fit.residuals, fit.curvatures]), list(conjunction)
        for place, condition in enumerate(conjunction):
            if not _is_cut(condition):
                continue
            others = (
                *tuned[:place],
                *tuned[place + 1 :],
                Condition(condition.attribute, IS_KNOWN),
            )
            rows = np.flatnonzero(self.table.matches([others]))
            cells = self.table.codes[condition.attribute, rows].astype(np.intp)
            present = np.flatnonzero(np.bincount(cells))
            if len(present) < 2:
                continue
            below = np.cumsum([np.bincount(cells, term[rows])[present] for term in terms], axis=1)
            sums = below if condition.operator == "<=" else below[:, -1:] - below
            best = int(self._gain(fit, sums[:, :-1]).argmax())
            middle = int(present[best] + present[best + 1] - 1) // 2
            tuned[place] = condition._replace(value=middle)
        return tuple(tuned)

    def best(self, fit: Fit, finalists: list[Conjunction]) -> Conjunction | None:
        """The finalist that pays best, tuned and simplified. None if none pays."""
        first, _ = self._judge(fit, finalists)
        best = self._tuned(fit, first)
        rivals = [*_simpler(best), best, first]
        while True:
            winner, score = self._judge(fit, rivals)
            if winner == best or score == -np.inf:
                return self._plainer_side(best) if score > 0 else None
            best, rivals = winner, [*_simpler(winner), winner]

    def _plainer_side(self, conjunction: Conjunction) -> Conjunction:
        """A lone condition and its opposite say the same if they share out all the rows.

        A reader is best served by `=`, by "is missing", and by the smaller side of a cut.
        """
        condition, *others = conjunction
        if others or condition.operator not in _OPPOSITES:
            return conjunction
        opposite = condition._replace(operator=_OPPOSITES[condition.operator])
        rows, other_rows = self.table.matches([conjunction, (opposite,)])
        is_plainer = not _is_cut(condition) or other_rows.sum() < rows.sum()
        return (opposite,) if is_plainer and (rows | other_rows).all() else conjunction

    def _judge(self, fit: Fit, conjunctions: list[Conjunction]) -> tuple[Conjunction, float]:
        """The one that gains most beyond its penalty, among those that tell a reader something."""
        matched = self.table.matches(conjunctions)
        gains, weights = fit.gains(matched)
        scores = gains - np.array([self._price(each) for each in conjunctions])
        # Rounded, so that the first of equal conjunctions wins on every machine.
        for place in np.argsort(-scores.round(6), kind="stable"):
            if self._is_telling(fit, conjunctions[place], matched[place], weights[:, place]):
                return conjunctions[place], float(scores[place])
        return conjunctions[0], -np.inf

    def _price(self, conjunction: Conjunction) -> float:
        costs = (EXCLUSION_COST if condition.operator == "!=" else 1 for condition in conjunction)
        return self.penalty * sum(costs) + self._surcharge * (len(conjunction) - 1)

    def _is_telling(self, fit: Fit, conjunction: Conjunction, rows: Flags, weights: Floats) -> bool:
        """Whether it sets apart a decision that it favours, beyond what is already said.

        The decision must be commoner in its rows than with a condition less, and than on any side
        of a rule that holds them all. In the other rows, it must likewise be rarer. Without this
        test, the ridge would reward near-copies of a strong rule for sharing its weight.
        """
        if np.count_nonzero(rows) < FEWEST_ROWS:
            return False
        wider = np.vstack([_sides(fit, rows), self.table.matches(list(shorter(conjunction)))])
        inside = rate_gaps(fit.counts @ rows, fit.counts @ wider.T)
        outside = rate_gaps(fit.counts @ ~rows, fit.counts @ _sides(fit, ~rows).T)
        is_apart = (inside > 0).all(axis=1) & (outside < 0).all(axis=1)
        return bool((is_apart & (weights > weights.mean())).any())


def rate_gaps(counts: Floats, others: Floats) -> Floats:
    """Above 0 where a decision has a greater share of `counts` than of a column of `others`."""
    return np.asarray(counts[:, None] * others.sum(axis=0) - others * counts.sum())


def _sides(fit: Fit, rows: Flags) -> Flags:
    """Of each rule's rows and each rule's other rows, the sets that hold all of `rows`."""
    among = fit.matched.compress(rows, axis=1)
    return np.vstack([fit.matched[among.all(axis=1)], ~fit.matched[~among.any(axis=1)]])


def _simpler(conjunction: Conjunction) -> Iterator[Conjunction]:
    """The conjunction with one condition gone, or with `!=` a label eased to "is known"."""
    yield from filter(None, shorter(conjunction))
    for place, (attribute, operator, _) in enumerate(conjunction):
        if operator == "!=":
            yield (*conjunction[:place], Condition(attribute, IS_KNOWN), *conjunction[place + 1 :])


def _is_cut(condition: Condition) -> bool:
    return condition.operator in ("<=", ">")
