"""Several sets of additive rules, each learnt without some rows, so every row gets a fair test."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rough_sql.table import Table
from rough_sql.tasks.numeric import Flags, Floats, one_blas_thread, softmax
from rough_sql.tasks.rules.additive import as_rule_set, with_lost_cells
from rough_sql.tasks.rules.additive.conditions import Conjunction
from rough_sql.tasks.rules.additive.counting import count_rows
from rough_sql.tasks.rules.additive.learning import (
    MILD,
    MOST_RULES,
    Weighed,
    beats_shuffles,
    find_with,
)
from rough_sql.tasks.rules.additive.sample import Sample
from rough_sql.tasks.rules.additive.validation import best_temperature, deal
from rough_sql.tasks.rules.additive.weights import Fit
from rough_sql.tasks.rules.methods import rule_table
from rough_sql.tasks.rules.model import Fitted

_FEWEST_FOLDS, _MOST_FOLDS, _MOST_REPEATS = 2, 5, 4
_CELLS_IN_ALL_FOLDS = 120_000
"""A cell is a row and a decision. A sample with more of them gets fewer folds."""
_WORK, _LEAST_CELLS = 2_000_000, 8_000
"""The folds are dealt again until the rules times their cells reach this: a few seconds' work.
A rule of a small table costs as much as one of `_LEAST_CELLS` cells."""
_LEAST_PROBABILITY = 1e-6
"""So that no single row, such as the only one of its decision, can dominate a loss."""


@dataclass(frozen=True)
class Member:
    held_out: Flags
    conjunctions: tuple[Conjunction, ...]
    weights: Floats
    """Decision by conjunction."""


class Skill(NamedTuple):
    """On held-out rows."""

    accuracy: float
    explained: float
    """The share of the log loss of guessing that is removed."""


class Committee:
    """It has no members if the table holds no pattern that its own shuffles lack.

    Scores are decision by sampled row. A large table's sample favours the rare decisions, so all
    figures are weighted back to the table's shares.
    """

    def __init__(self, table: Table) -> None:
        progress = table.engine.progress
        with progress.stage("sampling"):
            self.table = with_lost_cells(rule_table(table))
            self.sizes = count_rows(self.table, [()])[:, 0]
            self.sample = sample = Sample(self.table)
        self.shares = self.sizes / self.sizes.sum()
        self.members: list[Member] = []
        with one_blas_thread():
            self._stands_for = self.sizes / sample.counts.sum(axis=1)
            """For each decision, the table's rows per sampled row."""
            self.row_weights = self._stands_for @ sample.counts / self.sizes.sum()
            if beats_shuffles(sample.coded, sample.counts, progress):
                self._learn()
            self.scores = self.held_out_scores(self.members)
        self.guessing_loss = float(-self.shares @ np.log(self.shares))
        self.temperature = best_temperature(self.scores, sample.counts) if self.members else 1.0
        if self.members and self.skill(self.scores).explained <= 0:
            self.members, self.scores, self.temperature = [], self.held_out_scores([]), 1.0

    def _learn(self) -> None:
        coded, counts, progress = self.sample.coded, self.sample.counts, self.table.engine.progress
        folds = int(np.clip(_CELLS_IN_ALL_FOLDS // counts.size, _FEWEST_FOLDS, _MOST_FOLDS))
        work = 0
        for repeat in range(_MOST_REPEATS):
            dealt = deal(counts, folds, seed=repeat)
            with progress.stage("searching again" if repeat else "searching"):
                for held_out in progress.each([dealt == fold for fold in np.unique(dealt)]):
                    seen, decisions = coded.take(~held_out), counts.compress(~held_out, axis=1)
                    found = find_with(MILD, seen, decisions, MOST_RULES, progress)
                    rules = tuple(found.conjunctions)
                    fit = Fit(seen.matches(rules), decisions, MILD.ridge).improve()
                    self.members.append(Member(held_out, rules, fit.weights))
                    work += len(rules) * max(decisions.size, _LEAST_CELLS)
            if work >= _WORK:
                break

    def held_out_scores(self, members: list[Member]) -> Floats:
        """Each row's mean score from those of the members that did not see it."""
        coded, counts = self.sample.coded, self.sample.counts
        if not members:
            return np.full(counts.shape, np.log(counts.sum(axis=1, keepdims=True)))
        scores = np.zeros_like(counts)
        for member in members:
            matched = coded.take(member.held_out).matches(member.conjunctions)
            scores[:, member.held_out] += member.weights @ matched
        return np.asarray(scores / sum(member.held_out for member in members))

    def probabilities(self, scores: Floats) -> Floats:
        return softmax(scores + np.log(self._stands_for)[:, None], axis=0)

    def losses(self, scores: Floats) -> Floats:
        """Each row's part of the log loss, as a share of the log loss of guessing."""
        own = (self.probabilities(scores) * self.sample.counts).sum(axis=0)
        losses = -np.log(np.maximum(own, _LEAST_PROBABILITY))
        return np.asarray(losses * self.row_weights / self.guessing_loss)

    def skill(self, scores: Floats) -> Skill:
        counts = self.sample.counts
        scores = scores / best_temperature(scores, counts)
        is_right = self.probabilities(scores).argmax(axis=0) == counts.argmax(axis=0)
        accuracy = np.average(is_right, weights=self.row_weights)
        return Skill(round(float(accuracy), 6), round(1 - float(self.losses(scores).sum()), 6))

    def pooled_weights(self, members: list[Member]) -> Floats:
        """Some members' mean weights, as decision by `conjunctions`."""
        places = {conjunction: place for place, conjunction in enumerate(self.conjunctions)}
        weights = np.zeros((len(self.sizes), len(places)))
        for member in members:
            for conjunction, own in zip(member.conjunctions, member.weights.T, strict=True):
                weights[:, places[tuple(sorted(conjunction))]] += own
        return weights / len(members)

    @property
    def conjunctions(self) -> list[Conjunction]:
        """Those of all the members, once each. The first is empty."""
        return sorted({tuple(sorted(c)) for member in self.members for c in member.conjunctions})

    @cached_property
    def pooled(self) -> Fitted:
        """All the members as one rule set on the table's codes, for the rows outside the sample.

        Its rules are in the order of `conjunctions`, and their counts are the sample's.
        """
        weights, counts = self.pooled_weights(self.members) / self.temperature, self.sample.counts
        weights[:, 0] += np.log(self._stands_for)
        support = counts @ self.sample.coded.matches(self.conjunctions).T
        excess = support - np.outer(counts.mean(axis=1), support.sum(axis=0))
        table, on_table = self.sample.on_table(self.conjunctions)
        weighed = Weighed(on_table, weights, support, excess.argmax(axis=0)[1:].tolist())
        return Fitted(table, as_rule_set(weighed))
