"""Choosing a column's chains on a sample, with each row left out of its own granules."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from rough_sql.tasks.impute.ensemble.predictor import (
    LONGEST_CHAIN,
    MOST_VALUES,
    ROOT_LINK,
    Chain,
    Feature,
    Link,
    Predictor,
)
from rough_sql.tasks.impute.ensemble.weights import fit_weights, prune
from rough_sql.tasks.numeric import Floats, Integers

SMOOTHING = 5.0
FIRST_LINKS = 20
ROUNDS, LINKS_PER_ROUND, TRIALS_PER_ROUND = 4, 15, 120
SEARCH_ROWS, MOST_SEARCHES = 3_000, 3
"""A search adds up to 20 + 4 × 15 links. All the searches' links must stay within MOST_LINKS."""
QUICK_ROUNDS = 2
"""One short search will do for a number, since the other models do most of its work."""
_ABSENT_SCORE = -20
"""In nats: lower than any value gets that the rows do have."""
_RESIDUAL_AXES = 3
"""Trial chains are ranked by how well they explain this many principal axes of the errors."""
_SPREAD_ROWS = 256
"""Enough rows to estimate how much a link's evidence varies."""
# A broad target's chain: its length, the log-likelihood that a link must add, and its bits.
_SINGLE_LINKS, _LEAST_SINGLE_GAIN, _MOST_SINGLE_BITS = 3, 5, 30
_MOST_SPARSITY = 8
"""Group numbers index arrays, so they are renumbered beyond this many times the rows."""
_MOST_COUNTS = 2**20
"""Bounds the pairs of granule and value that a link of several features may have."""
_SMOOTHINGS = (0.125, 0.5, 2.0, 8.0, 32.0, 128.0, 512.0, 2048.0)


def choose_predictor(
    target: Feature,
    truth: Integers,
    features: Mapping[Feature, Integers],
    seed: int,
    rounds: int,
) -> Predictor:
    """Choose from rows that know the target. `features` holds their codes, with 0 for missing.

    With no rounds, every chain has one link.
    """
    if target.size > MOST_VALUES:
        return Predictor(target, _single_chain(_renumbered(truth) - 1, features))
    if len(np.unique(truth)) < 2 or not features:
        return Predictor(target, (ROOT_LINK,))
    truth = _renumbered(truth) - 1
    random = np.random.default_rng([seed, target.column])
    # On a small sample, much of a search's result is luck, and more searches cost little.
    searches = 1 if rounds < ROUNDS else min(max(SEARCH_ROWS // len(truth), 1), MOST_SEARCHES)
    weights: dict[Chain, float] = {}
    for _ in range(searches):
        found = _Forest(truth, features).grow(rounds, _MOST_COUNTS // target.size, random)
        for chain, weight in found.items():
            weights[chain] = weights.get(chain, 0) + weight / searches
    return Predictor(target, tuple(Link(c, round(w, 3), SMOOTHING) for c, w in weights.items()))


def held_out_scores(predictor: Predictor, codes: Integers, rows: Integers) -> Floats:
    """Row by value, with each row left out of its own granules. `codes` is column by row."""
    used = {feature for link in predictor.links for feature in link.chain}
    features = {f: f.of(codes[f.column, rows].astype(np.int64)) for f in used}
    forest = _Forest(codes[predictor.target.column, rows].astype(np.int64) - 1, features)
    for link in predictor.links[1:]:
        forest.add(link.chain)
    parts = (link.weight * forest.links[link.chain].evidence for link in predictor.links)
    scores = np.asarray(sum(parts), float).T
    absent = predictor.target.size - scores.shape[1]
    return np.pad(scores, ((0, 0), (0, absent)), constant_values=_ABSENT_SCORE)


@dataclass(frozen=True)
class _Granules:
    numbers: Integers
    """Each row's granule; 0 if it lacks a feature of the chain."""
    probabilities: Floats
    """A matrix of values by rows, from the other rows of the granule."""
    evidence: Floats
    """Likewise, the log of `probabilities` over the parent's, up to a constant for each row."""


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

    def grow(
        self, rounds: int, most_granules: int, random: np.random.Generator
    ) -> dict[Chain, float]:
        prior = self.links[()].probabilities[self.own]
        ranked = sorted(
            self.features,
            key=lambda f: -np.log(_held_out(self.features[f], self.truth, prior, SMOOTHING)).sum(),
        )
        for feature in ranked[:FIRST_LINKS]:
            self.add((feature,))
        # A feature that predicts well alone is tried more often in longer chains.
        chances = 1 / (np.arange(len(ranked)) + FIRST_LINKS)

        tried = {frozenset(chain) for chain in self.links}
        weights = {chain: 1.0 for chain in self.links if not chain}
        for done in range(rounds + 1):
            chains = list(self.links)
            evidence = np.array([granules.evidence for granules in self.links.values()])
            fit = fit_weights(evidence, self.truth, chains, np.array(list(weights.values())))
            del evidence
            weights = prune(fit, chains)
            if done == rounds:
                break
            self.links = {chain: self.links[chain] for chain in weights}
            chains = list(weights)
            spreads = [
                self.links[chain].evidence[:, :_SPREAD_ROWS].std(axis=0).mean() for chain in chains
            ]
            influence = np.abs(list(weights.values())) * spreads + 1e-9
            influence[0] = influence[1:].mean() if chains[1:] else 1
            parents = random.choice(len(chains), TRIALS_PER_ROUND, p=influence / influence.sum())
            added = random.choice(len(ranked), TRIALS_PER_ROUND, p=chances / chances.sum())
            trials = {
                frozenset(chain): chain
                for chain in ((*chains[p], ranked[f]) for p, f in zip(parents, added, strict=True))
                if frozenset(chain) not in tried and _is_affordable(chain, most_granules)
            }
            for chain in self._best(trials.values(), fit.residuals):
                tried.add(frozenset(chain))
                self.add(chain)
        return weights

    def _best(self, trials: Iterable[Chain], residuals: Floats) -> list[Chain]:
        """The chains in whose granules the rows' errors agree most."""
        axes = np.linalg.eigh(residuals @ residuals.T)[1][:, 1:][:, -_RESIDUAL_AXES:]
        errors = (axes.T @ residuals).astype(float)
        squares = (errors**2).sum(axis=0)
        gains = {}
        for chain in trials:
            numbers = self._split(chain)
            products = sum(np.bincount(numbers, axis) ** 2 for axis in errors)
            agreement = products - np.bincount(numbers, squares)
            gains[chain] = (agreement / (np.bincount(numbers) + SMOOTHING))[1:].sum()
        return sorted(gains, key=lambda chain: -gains[chain])[:LINKS_PER_ROUND]

    def _split(self, chain: Chain) -> Integers:
        return _refined(self.links[chain[:-1]].numbers, self.features[chain[-1]])

    def add(self, chain: Chain) -> None:
        numbers, parent = _renumbered(self._split(chain)), self.links[chain[:-1]].probabilities
        values, granules = len(parent), int(numbers.max()) + 1
        table = np.bincount(self.truth * granules + numbers, minlength=values * granules)
        counts = table.reshape(values, granules).astype(np.float32).take(numbers, axis=1)
        counts[self.own] -= 1
        counts *= numbers > 0
        start = np.float32(SMOOTHING) * parent
        probabilities = (counts + start) / (counts.sum(axis=0) + np.float32(SMOOTHING))
        self.links[chain] = _Granules(numbers, probabilities, np.log(1 + counts / start))


def _is_affordable(chain: Chain, most_granules: int) -> bool:
    granules = math.prod(feature.size for feature in chain)
    is_new = len(set(chain)) == len(chain) <= LONGEST_CHAIN
    return is_new and (len(chain) == 1 or granules <= most_granules)


def _single_chain(truth: Integers, features: Mapping[Feature, Integers]) -> tuple[Link, ...]:
    """One greedy chain. It needs only each row's own value, so any number of values will do."""
    links = [ROOT_LINK]
    numbers = np.ones_like(truth)
    held_out = (np.bincount(truth)[truth] - 0.5) / (len(truth) + truth.max() / 2)
    for _ in range(_SINGLE_LINKS):
        chain, best, likelihood = links[-1].chain, None, np.log(held_out).sum() + _LEAST_SINGLE_GAIN
        for feature in features:
            if sum(f.bits for f in (*chain, feature)) > _MOST_SINGLE_BITS or feature in chain:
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
    return numbers if numbers.max() < _MOST_SPARSITY * len(numbers) else _renumbered(numbers)


def _renumbered(numbers: Integers) -> Integers:
    """The same groups, numbered from 1 without gaps. 0 stays 0."""
    if numbers.max() >= _MOST_SPARSITY * len(numbers):
        return np.unique(np.append(numbers, np.int64(0)), return_inverse=True)[1][:-1]
    occurs = np.bincount(numbers) > 0
    occurs[0] = False
    return np.cumsum(occurs, dtype=np.int64)[numbers]
