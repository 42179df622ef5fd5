"""Learning a short list of weighted rules from rows in memory.

`counts` is always decision by row, with a 1 for each row's own decision.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rough_sql.engine.progress import Progress
from rough_sql.tasks.numeric import Flags, Floats
from rough_sql.tasks.rules.additive.conditions import Coded, Conjunction, shorter
from rough_sql.tasks.rules.additive.search import Restraint, Search, rate_gaps
from rough_sql.tasks.rules.additive.weights import MANY_DECISIONS, Fit

MOST_RULES = 60
SHUFFLES = 199
"""Noise gets rules once in this many tables, plus one."""
_QUICK_SHUFFLES, _CLEAR_LEAD = 4, 3
"""A gain this many times the best of this many shuffles needs no more of them."""
_TEST = Restraint(ridge=1)
_TEST_LUCK_SHARE = 0.25
"""The test's stiffer penalty keeps long, lucky rules from drowning a short, true one."""
_WEAKNESS_POWER = 4
"""The penalty nears that of luck only where the rules left nearly all of the loss."""
_STEPS_PER_RULE = 2
_SHARE_TO_ADD = 0.4
"""Of a search's time. Revising the rules takes the rest."""

RowCounter = Callable[[Sequence[Conjunction]], Floats]
"""Gives the rows of each decision that match each conjunction."""


MILD = Restraint(ridge=0.5, surcharge=0.4)
STRICT = Restraint(ridge=3, surcharge=1)
"""Chosen, like the penalty, on the development half of benchmarks/public_tables.py."""


class Found(NamedTuple):
    conjunctions: list[Conjunction]
    """The first is empty, and carries the prior."""
    restraint: Restraint = MILD


@dataclass(frozen=True)
class Weighed:
    conjunctions: list[Conjunction]
    weights: Floats
    """Decision by conjunction."""
    support: Floats
    """The matching rows, as decision by conjunction."""
    conclusions: list[int]
    """The decision of each conjunction but the first."""

    def scores(self, table: Coded) -> Floats:
        return self.weights @ table.matches(self.conjunctions)


def find(table: Coded, counts: Floats, most: int, progress: Progress) -> Found:
    """The rules' conditions. There are none unless the table beats its own shuffles."""
    if not beats_shuffles(table, counts, progress):
        return Found([()])
    with progress.stage("searching"):
        boosting = _Boosting(MILD, table, counts, most, progress)
        if boosting.beats_luck:
            return boosting.revised()
    # This table must lean more on the prior.
    least_penalty = boosting.loss_left**_WEAKNESS_POWER
    strict = STRICT._replace(least_penalty=least_penalty)
    with progress.stage("searching again"):
        return find_with(strict, table, counts, most, progress)


def find_with(
    restraint: Restraint,
    table: Coded,
    counts: Floats,
    most: int,
    progress: Progress,
) -> Found:
    """Without the test against shuffles, so this finds rules in noise too."""
    return _Boosting(restraint, table, counts, most, progress).revised()


def beats_shuffles(table: Coded, counts: Floats, progress: Progress) -> bool:
    """A permutation test: is the best first rule better than any that shuffled decisions give?"""
    search, every_row = Search(table, len(counts), _TEST), table.matches([()])
    if not search.candidates.conditions or np.count_nonzero(counts.any(axis=1)) < 2:
        return False
    search.penalty = _TEST_LUCK_SHARE * search.luck

    def best_gain(decisions: Floats) -> float:
        return max(search.grow(Fit(every_row, decisions, _TEST.ridge)).values()) + search.penalty

    with progress.stage("shuffling"):
        random, gain, luck = np.random.default_rng(0), best_gain(counts), search.penalty
        for shuffles in progress.each(range(1, SHUFFLES + 1)):
            luck = max(luck, best_gain(counts.take(random.permutation(counts.shape[1]), axis=1)))
            if luck >= gain or (shuffles >= _QUICK_SHUFFLES and gain > _CLEAR_LEAD * luck):
                break
        progress.advance(1)
    return gain > luck


class _Boosting:
    """The best rule is added while one pays, up to `most` of them."""

    def __init__(
        self, restraint: Restraint, table: Coded, counts: Floats, most: int, progress: Progress
    ) -> None:
        self._search, self._rules = Search(table, len(counts), restraint), list[Conjunction]([()])
        self._fit = Fit(table.matches(self._rules), counts, restraint.ridge).improve()
        self._first_loss, self._progress = self._fit.loss, progress
        self._steps = 1 if len(counts) > MANY_DECISIONS else _STEPS_PER_RULE
        while self._search.candidates.conditions and len(self._rules) <= most:
            if not self._add_best() and not self._settle():
                break
            progress.advance(_SHARE_TO_ADD * (len(self._rules) - 1) / most)

    @property
    def loss_left(self) -> float:
        """The share of the prior's loss that the rules leave."""
        return self._fit.loss / self._first_loss

    @property
    def beats_luck(self) -> bool:
        """Whether the rules gain more than as many conditions could on noise."""
        return self._first_loss - self._fit.loss > self._search.luck * sum(map(len, self._rules))

    def revised(self) -> Found:
        """After taking out each rule in turn, and adding whichever is then best.

        Without a decisive rule the fit can diverge, and the search then misses that rule. So the
        first rules stay if the new ones have twice their loss, beyond what luck could explain.
        """
        first, restraint = list(self._rules), self._search.restraint
        most_loss = 2 * self._fit.loss + self._search.luck * sum(map(len, first))
        with self._progress.portion(_SHARE_TO_ADD, 1):
            for _ in self._progress.each(first[1:]):
                self._fit = self._fit.without(1).improve(self._steps)
                self._add_best(self._rules.pop(1))
        fit = self._fit
        if fit.loss > most_loss:
            fit = Fit(fit.matched, fit.counts, fit.ridge).improve()
        return Found(first if fit.loss > most_loss else self._rules, restraint)

    def _settle(self) -> bool:
        """Finish the fit if it is far from done, as the search then finds only old rules again."""
        fit = self._fit
        settled = Fit(fit.matched, fit.counts, fit.ridge, fit.weights).improve()
        if is_far := fit.loss - settled.loss > self._search.penalty:
            self._fit = settled
        return is_far

    def _add_best(self, *rivals: Conjunction) -> bool:
        rule = self._search.best(self._fit, [*rivals, *self._search.grow(self._fit)])
        if rule:
            self._rules.append(rule)
            matched = self._search.table.matches([rule])
            self._fit = self._fit.adding(matched).improve(self._steps)
        return bool(rule)


def weigh(
    found: Found, matched: Flags, counts: Floats, count: RowCounter, min_support: int
) -> Weighed:
    """Fit the weights, and drop each rule that has no decision to conclude.

    `matched` and `counts` may be grouped by the rules that rows match. A rule may conclude a
    decision that its weight favours, and that `count` finds commoner in its rows than in the
    table, than with a condition less, and than in any rule that holds all its rows.
    """
    rules = list(found.conjunctions)
    wanted = list(dict.fromkeys([*rules, *(each for rule in rules for each in shorter(rule))]))
    support = dict(zip(wanted, count(wanted).T, strict=True))
    shares = support[()] / support[()].sum()

    def conclusion(place: int, fit: Fit) -> int | None:
        rule, weights = rules[place], fit.weights[:, place]
        holding = np.flatnonzero(fit.matched.compress(fit.matched[place], axis=1).all(axis=1))
        wider = [*shorter(rule), *(rules[other] for other in holding if other != place)]
        own = support[rule]
        gaps = rate_gaps(own, np.column_stack([support[each] for each in wider]))
        may_conclude = (gaps > 0).all(axis=1) & (own >= min_support) & (weights > weights.mean())
        favour = (own - shares * own.sum()) * (weights - weights.mean()) * may_conclude
        return int(favour.argmax()) if favour.max() > 0 else None

    fit = Fit(matched, counts, found.restraint.ridge)
    while True:
        fit.improve()
        decisions = {place: conclusion(place, fit) for place in range(1, len(rules))}
        if not (failed := [place for place, decision in decisions.items() if decision is None]):
            break
        # One at a time, since the others' weights then change.
        del rules[failed[-1]]
        fit = fit.without(failed[-1])
    supports = np.column_stack([support[rule] for rule in rules])
    return Weighed(rules, fit.weights, supports, [d for d in decisions.values() if d is not None])


def weigh_rows(found: Found, table: Coded, counts: Floats, min_support: int) -> Weighed:
    """As `weigh`, on rows in memory."""
    matched = table.matches(found.conjunctions)
    return weigh(found, matched, counts, lambda each: counts @ table.matches(each).T, min_support)
