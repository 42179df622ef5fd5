"""Choosing a column's chains on a sample, with each row left out of its own granules."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from rough_sql.imputation.ensemble.plan import (
    LONGEST_CHAIN,
    MOST_VALUES,
    Chain,
    Feature,
    Link,
    Plan,
)
from rough_sql.imputation.ensemble.weights import Floats, Integers, fit_weights

SMOOTHING = 8.0
FIRST_LINKS = 20
ROUNDS, LINKS_PER_ROUND, TRIALS_PER_ROUND = 3, 15, 150
_RESIDUAL_AXES = 3
# Both bound what a link costs: its counts over the whole table, and its evidence on the sample.
_MOST_COUNTS, _MOST_SAMPLE_CELLS = 2**20, 200_000
_SMOOTHINGS = (0.125, 0.5, 2.0, 8.0, 32.0, 128.0, 512.0, 2048.0)


def choose_plan(
    target: Feature, truth: Integers, features: Mapping[Feature, Integers], seed: int
) -> Plan:
    """Plan from rows that know the target. `features` holds their codes, with 0 for missing."""
    if target.size > MOST_VALUES:
        return Plan(target, _single_chain(_renumbered(truth) - 1, features))
    rows = _MOST_SAMPLE_CELLS // target.size
    truth = _renumbered(truth[:rows]) - 1
    if not truth.any() or not features:
        return Plan(target, (Link((), 1.0, 0.0),))
    forest = _Forest(truth, {f: codes[:rows] for f, codes in features.items()})
    random = np.random.default_rng([seed, target.column])
    return Plan(target, forest.grow(_MOST_COUNTS // target.size, random))


@dataclass(frozen=True)
class _Granules:
    numbers: Integers
    """Each row's granule; 0 if it lacks a feature of the chain."""
    probabilities: Floats
    """Value by row, from the other rows of the granule."""
    evidence: Floats
    """Value by row: the log of `probabilities` over the parent's, but for a constant."""


class _Forest:
    """Chains that branch. Each round adds the links that best explain the errors left so far."""

    def __init__(self, truth: Integers, features: Mapping[Feature, Integers]) -> None:
        self.truth, self.features = truth, features
        self.own = (truth, np.arange(len(truth)))
        counts = np.repeat(np.bincount(truth)[:, None] + 0.5, len(truth), axis=1)
        counts[self.own] -= 1
        prior = (counts / counts.sum(axis=0)).astype(np.float32)
        self.links: dict[Chain, _Granules] = {
            (): _Granules(np.ones_like(truth), prior, np.log(prior))
        }

    def grow(self, most_granules: int, random: np.random.Generator) -> tuple[Link, ...]:
        prior = self.links[()].probabilities[self.own]
        ranked = sorted(
            self.features,
            key=lambda f: -np.log(_held_out(self.features[f], self.truth, prior, SMOOTHING)).sum(),
        )
        for feature in ranked[:FIRST_LINKS]:
            self._add((feature,))
        appeal = 1 / (np.arange(len(ranked)) + FIRST_LINKS)

        weights: Floats = np.ones(1)
        for done in range(ROUNDS + 1):
            chains = list(self.links)
            evidence = np.array([granules.evidence for granules in self.links.values()])
            weights, residuals = fit_weights(evidence, self.truth, chains, weights)
            if done == ROUNDS:
                break
            influence = np.abs(weights) * evidence[:, :, :256].std(axis=1).mean(axis=1) + 1e-9
            influence[0] = influence[1:].mean()
            parents = random.choice(len(chains), TRIALS_PER_ROUND, p=influence / influence.sum())
            added = random.choice(len(ranked), TRIALS_PER_ROUND, p=appeal / appeal.sum())
            trials = [(*chains[p], ranked[f]) for p, f in zip(parents, added, strict=True)]
            for chain in self._best(trials, residuals, most_granules):
                self._add(chain)
        return tuple(
            Link(chain, round(float(weight), 3), SMOOTHING)
            for chain, weight in zip(chains, weights, strict=True)
        )

    def _best(self, trials: list[Chain], residuals: Floats, most_granules: int) -> list[Chain]:
        """The chains in whose granules the rows' errors agree most."""
        axes = np.linalg.eigh(residuals @ residuals.T)[1][:, 1:][:, -_RESIDUAL_AXES:]
        errors = (axes.T @ residuals).astype(float)
        squares = (errors**2).sum(axis=0)
        seen = {frozenset(chain) for chain in self.links}
        gains = {}
        for chain in trials:
            too_fine = len(chain) > 1 and math.prod(f.size for f in chain) > most_granules
            if frozenset(chain) in seen or len(chain) > LONGEST_CHAIN or too_fine:
                continue
            seen.add(frozenset(chain))
            numbers = self._split(chain)
            products = sum(np.bincount(numbers, axis) ** 2 for axis in errors)
            agreement = products - np.bincount(numbers, squares)
            gains[chain] = (agreement / (np.bincount(numbers) + SMOOTHING))[1:].sum()
        return sorted(gains, key=lambda chain: -gains[chain])[:LINKS_PER_ROUND]

    def _split(self, chain: Chain) -> Integers:
        return _refined(self.links[chain[:-1]].numbers, self.features[chain[-1]])

    def _add(self, chain: Chain) -> None:
        numbers, parent = _renumbered(self._split(chain)), self.links[chain[:-1]].probabilities
        values, granules = len(parent), int(numbers.max()) + 1
        table = np.bincount(self.truth * granules + numbers, minlength=values * granules)
        counts = table.reshape(values, granules).astype(np.float32).take(numbers, axis=1)
        counts[self.own] -= 1
        counts *= numbers > 0
        start = np.float32(SMOOTHING) * parent
        probabilities = (counts + start) / (counts.sum(axis=0) + np.float32(SMOOTHING))
        self.links[chain] = _Granules(numbers, probabilities, np.log(1 + counts / start))


def _single_chain(truth: Integers, features: Mapping[Feature, Integers]) -> tuple[Link, ...]:
    """One greedy chain. It needs only each row's own value, so any number of values will do."""
    links = [Link((), 1.0, 0.0)]
    numbers = np.ones_like(truth)
    held_out = (np.bincount(truth)[truth] - 0.5) / (len(truth) + truth.max() / 2)
    for _ in range(3):
        chain, best, likelihood = links[-1].chain, None, np.log(held_out).sum() + 5
        for feature in features:
            if sum(f.bits for f in (*chain, feature)) > 30 or feature in chain:
                continue
            split = _renumbered(_refined(numbers, features[feature]))
            options = _held_out(split, truth, held_out, np.array(_SMOOTHINGS)[:, None])
            scores = np.log(options).sum(axis=1)
            if scores.max() > likelihood:
                likelihood, choice = scores.max(), scores.argmax()
                best = Link((*chain, feature), 1.0, _SMOOTHINGS[choice]), split, options[choice]
        if best is None:
            break
        link, numbers, held_out = best
        links.append(link)
    return tuple(links)


def _held_out(
    numbers: Integers, truth: Integers, parent: Floats, smoothing: float | Floats
) -> Floats:
    """The probability that the other rows of its granule give to each row's own value."""
    pairs = _compact(numbers * (truth.max() + 1) + truth)
    agreeing, others = np.bincount(pairs)[pairs] - 1, np.bincount(numbers)[numbers] - 1
    return np.where(numbers > 0, (agreeing + smoothing * parent) / (others + smoothing), parent)


def _refined(numbers: Integers, codes: Integers) -> Integers:
    return _compact((numbers * (codes.max() + 1) + codes) * ((numbers > 0) & (codes > 0)))


def _compact(numbers: Integers) -> Integers:
    return numbers if numbers.max() < 8 * len(numbers) else _renumbered(numbers)


def _renumbered(numbers: Integers) -> Integers:
    """The same groups, numbered from 1 without gaps. 0 stays 0."""
    if numbers.max() >= 8 * len(numbers):
        return np.unique(np.append(numbers, 0), return_inverse=True)[1][:-1]
    occurs = np.bincount(numbers) > 0
    occurs[0] = False
    return np.cumsum(occurs, dtype=np.int64)[numbers]
