"""Striking columns out of a committee's rules, until each one that is left pays its way."""

import math
from collections.abc import Set

import numpy as np

from rough_sql.tasks.numeric import Floats
from rough_sql.tasks.predictors.committee import Committee, Member, Skill
from rough_sql.tasks.rules.additive.conditions import CandidateConditions, Coded, Conjunction
from rough_sql.tasks.rules.additive.learning import MILD
from rough_sql.tasks.rules.additive.weights import Fit
from rough_sql.tasks.rules.model import Condition
from rough_sql.wording import counted

LEAST_SHARE, LEAST_UNEXPLAINED = 0.01, 0.2
"""A column must contribute the first times explained * (1 - explained). So the bar is low for a
weak signal, and near a perfect score, where a little removes many of the errors that are left.
1 - explained counts as at least the second, or a column would stay for only adding confidence."""
STANDARD_ERRORS = 1.0
"""As in CART's pruning, a smaller set wins if its loss is this close to the lowest."""
LEAST_CORRELATION = 0.5
"""A condition must be this like another to stand in for it."""
_STEPS = 4


class Elimination:
    """Columns are places among the sample's."""

    def __init__(self, committee: Committee) -> None:
        self._committee = committee
        conditions = sorted({c for conjunction in committee.conjunctions for c in conjunction})
        self._surrogates = _surrogates(committee.sample.coded, conditions)
        self._weights: dict[tuple[int, tuple[Conjunction, ...]], Floats] = {}
        self._whole = committee.skill(committee.scores)
        self.contributions = self._pruned({condition.attribute for condition in conditions})
        """For each column that is kept, strongest first: the loss that returns without it."""

    @property
    def skill(self) -> Skill:
        """Of the columns that are kept, but never above that of the rules before any choice.

        The held-out rows chose the columns, so a gain from choosing could be luck.
        """
        chosen = self._committee.skill(self._scores(self.contributions.keys()))
        return Skill(*map(min, chosen, self._whole))

    def _pruned(self, kept: set[int]) -> dict[int, float]:
        lowest = losses = self._losses(kept)
        progress = self._committee.table.engine.progress
        while True:
            with progress.stage(f"trying {counted(len(kept), 'column')}"):
                without = {c: self._losses(kept - {c}) for c in progress.each(sorted(kept))}
            # Rounded, so that a tie falls in the same way on every machine.
            rises = {c: round(float((each - losses).sum()), 6) for c, each in without.items()}
            ranked = sorted(rises, key=lambda column: -rises[column])
            spare = [c for c in reversed(ranked) if self._is_as_good(without[c], losses, lowest)]
            if not spare:
                return {column: rises[column] for column in ranked}
            # One at a time: of two columns that say the same, one is needed once the other is gone.
            for column in spare:
                if self._is_as_good(fewer := self._losses(kept - {column}), losses, lowest):
                    kept.remove(column)
                    losses, lowest = fewer, min(lowest, fewer, key=np.sum)

    def _is_as_good(self, fewer: Floats, losses: Floats, lowest: Floats) -> bool:
        """Compares the rows' losses with a column less, as they are, and at their lowest so far."""
        explained, gaps = self._whole.explained, fewer - lowest
        return bool(
            (fewer - losses).sum()
            <= LEAST_SHARE * explained * max(1 - explained, LEAST_UNEXPLAINED)
            or gaps.sum() <= STANDARD_ERRORS * gaps.std() * math.sqrt(len(gaps))
        )

    def _losses(self, columns: Set[int]) -> Floats:
        return self._committee.losses(self._scores(columns))

    def _scores(self, columns: Set[int]) -> Floats:
        """Held-out scores from only these columns. Each member is weighed anew on its own rows."""
        committee, members = self._committee, []
        coded, counts = committee.sample.coded, committee.sample.counts
        for number, member in enumerate(committee.members):
            rules = tuple(dict.fromkeys(self._within(c, columns) for c in member.conjunctions))
            if (number, rules) not in self._weights:
                seen = ~member.held_out
                fit = Fit(
                    coded.take(seen).matches(rules), counts.compress(seen, axis=1), MILD.ridge
                )
                self._weights[number, rules] = fit.improve(_STEPS).weights
            members.append(Member(member.held_out, rules, self._weights[number, rules]))
        return committee.held_out_scores(members)

    def _within(self, conjunction: Conjunction, columns: Set[int]) -> Conjunction:
        """With each condition on another column replaced by its best surrogate, or dropped."""
        choices = (
            next((c for c in (own, *self._surrogates[own]) if c.attribute in columns), None)
            for own in conjunction
        )
        return tuple(sorted({condition for condition in choices if condition}))


def _surrogates(table: Coded, conditions: list[Condition]) -> dict[Condition, list[Condition]]:
    """For each condition, those that pick much the same rows, best first, as in CART.

    Without them, a column would get credit for what its near copy says as well.
    """
    candidates = CandidateConditions(table)
    matched = table.matches([(), *((c,) for c in conditions)])
    rows = matched.shape[1]
    blocks = candidates.sums(np.ones((1, rows), np.float32), matched)
    theirs, *shared = np.hstack([sums[:, 0] for sums in blocks]) / np.float64(rows)
    surrogates = {}
    for condition, own, both in zip(conditions, matched[1:].mean(axis=1), shared, strict=True):
        spread = np.sqrt(own * (1 - own) * theirs * (1 - theirs))
        correlations = (both - own * theirs) / np.maximum(spread, 1 / rows**2)
        alike = np.flatnonzero(correlations >= LEAST_CORRELATION)
        best_first = alike[np.argsort(-correlations[alike].round(9), kind="stable")]
        surrogates[condition] = [candidates.conditions[place] for place in best_first]
    return surrogates
