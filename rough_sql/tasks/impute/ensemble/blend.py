"""How much each model counts in a column, chosen on cells that the models did not see."""

import itertools
from dataclasses import dataclass, replace

import numpy as np

from rough_sql.tasks.impute.ensemble.arrays import Normal
from rough_sql.tasks.impute.ensemble.scale import Scale
from rough_sql.tasks.impute.method import HeldOut
from rough_sql.tasks.numeric import Floats, Integers, softmax

CATEGORY_CENTRE, CATEGORY_SPREAD = np.array([0.5, 0.15, 0.15, 0.22]), 0.3
"""The prior of the weights of the chains, the coarse and the fine mixtures, and the neighbours."""
_CHAINS, _NEIGHBOURS = 0, 3
_LINEAR = 2
"""The linear model's place among a number's guesses."""
LEAST_GAINS = {_NEIGHBOURS: 0.002, _CHAINS: 0.004}
"""In nats per cell. A model that adds less to the others is not worth its time."""
_CELLS_TO_DROP_CHAINS = 1_000
NUMBER_SHARPNESS = 0.04
"""Per cell. How strongly a blend of lower error is preferred to the others."""
SQUARED_WEIGHT = 3
"""How much more the squared error counts than the absolute one."""
EXACT_ERROR, _CELLS_FOR_FORMULA = 0.002, 10
"""A linear model has found a formula if it is this close in a quarter of the cells. The error is
a share of the cell's distance from the median, since a long tail makes errors small in deviations.
"""
LIKELY = 0.5
"""A number with a higher probability is also the median, and so has the least mean error."""
CURVED = 0.1
"""Draws leave the linear model only where the blend surely has this much less error or loss."""
_LEAST_WEIGHT, _FOLDS = 0.05, 4
_NEWTON_STEPS, _LONGEST_STEP, _SHARE_ROUNDS = 10, 0.25, 100
_SETTLED_STEP = 1e-6
"""Newton's next step would be about the square of this."""
_TENTHS = np.array([w for w in itertools.product(range(11), repeat=4) if sum(w) == 10]) / 10


@dataclass(frozen=True)
class NumberPrediction:
    scale: Scale
    slices: Floats
    """Row by slice: the chains' probabilities."""
    linear: Normal
    mixtures: Normal

    def guesses(self) -> Floats:
        """Guess by row: the chains' mean, their median, the linear model's and the mixtures'."""
        scale = self.scale
        mean = (self.slices * scale.slice_means).sum(axis=1)
        guesses = [mean, scale.quantile(self.slices, 0.5), self.linear.means, self.mixtures.means]
        return np.asarray(np.clip(guesses, scale.values[0], scale.values[-1]))

    def best(self, weights: Floats, shares: Floats) -> Floats:
        """The blended guess. Of a few numbers, which may be codes, a very likely one wins."""
        scale, blended = self.scale, weighted(weights, self.guesses())
        if scale.is_cut or len(scale.starts) < len(scale.values):
            return blended
        chances = weighted(shares, self.between(scale.slice_bounds[None]))
        return np.where(chances.max(axis=1) > LIKELY, scale.values[chances.argmax(axis=1)], blended)

    def between(self, bounds: Integers) -> Floats:
        """By the chains, the linear model and the mixtures: the probability of each stretch.

        `bounds` is row by bound, and holds places in `Scale.bounds`.
        """
        normals = (n.share_below(self.scale.bounds[bounds]) for n in (self.linear, self.mixtures))
        return np.diff([self.scale.share_below(self.slices, bounds), *normals]).clip(min=0)


@dataclass(frozen=True)
class Blend:
    weights: Floats
    """Of a category's scores, as in CATEGORY_CENTRE, or of a number's four guesses."""
    shares: Floats | None = None
    """For a number's degrees and draws: the parts that its three distributions have."""
    fallback: float | None = None
    """The mode's code or the median's value, if the models did not beat it."""
    held_out: HeldOut | None = None
    is_formula: bool = False
    is_matched: bool = False
    """Whether a number's draws come from donors."""
    loss: float | None = None
    """Of a category's held-out cells, in nats each."""

    @property
    def has_chains(self) -> bool:
        return bool(self.weights[_CHAINS])

    @property
    def has_neighbours(self) -> bool:
        return bool(self.weights[_NEIGHBOURS])


def chains_alone(is_number: bool) -> Blend:
    """For a column that has no cell to judge by."""
    if is_number:
        return Blend(np.array([0, 1.0, 0, 0]), np.array([1.0, 0, 0]))
    return Blend(np.array([1.0, 0, 0, 0]))


def weighted(weights: Floats, parts: Floats | list[Floats]) -> Floats:
    """A sum in a fixed order, which a matrix product is not."""
    return np.asarray(sum(w * part for w, part in zip(weights, parts, strict=True) if w))


def judged_by_accuracy(weights: Floats, guesses: Integers, truth: Integers, mode: int) -> Blend:
    right, baseline = float((guesses == truth).mean()), float((truth == mode).mean())
    held_out = HeldOut("accuracy", right, baseline, len(truth), is_fallback=right <= baseline)
    return Blend(weights, fallback=float(mode) if held_out.is_fallback else None, held_out=held_out)


def category_blend(scores: Floats, truth: Integers, mode: int) -> Blend:
    """`scores` is model by row by value, in nats. `truth` and `mode` are codes."""

    def fitted(models: list[int]) -> tuple[Floats, float]:
        """The weights, and their loss in nats per cell."""
        weights = np.zeros(len(CATEGORY_CENTRE))
        weights[models] = _category_weights(scores[models], truth, models)
        probabilities = softmax(weighted(weights[models], scores[models]))
        return weights, -np.log(probabilities[np.arange(len(truth)), truth - 1] + 1e-300).mean()

    models = list(range(len(scores)))
    weights, loss = fitted(models)
    for model, least_gain in LEAST_GAINS.items():
        if model in models and (model != _CHAINS or len(truth) >= _CELLS_TO_DROP_CHAINS):
            others = [other for other in models if other != model]
            without, their_loss = fitted(others)
            if their_loss - loss < least_gain:
                models, weights, loss = others, without, their_loss
    # On a few cells, weights would flatter themselves. So each cell is judged by the others'.
    kept, guesses, folds = scores[models], np.zeros_like(truth), np.arange(len(truth)) % _FOLDS
    for fold in range(_FOLDS):
        own = _category_weights(kept[:, folds != fold], truth[folds != fold], models)
        guesses[folds == fold] = weighted(own, kept[:, folds == fold]).argmax(axis=1) + 1
    return replace(judged_by_accuracy(weights, guesses, truth, mode), loss=float(loss))


def number_blend(prediction: NumberPrediction, truth: Floats) -> Blend:
    guesses, scale = prediction.guesses(), prediction.scale
    if is_formula := _is_formula(guesses[_LINEAR], truth):
        weights, shares = np.array([0, 0, 1.0, 0]), np.array([0, 1.0, 0])
    else:
        own_slice = scale.slice_bounds[scale.slice_code(truth)[:, None] + np.arange(-1, 1)]
        weights = _number_weights(guesses, truth)
        shares = _likeliest_shares(prediction.between(own_slice)[:, :, 0])
    blended = prediction.best(weights, shares)
    # Donors follow a bend in the linear prediction, so the blend must beat a parabola in that.
    powers = np.vander(guesses[_LINEAR], 3)
    linear_errors = (powers @ np.linalg.lstsq(powers, truth, rcond=None)[0] - truth) ** 2
    gains = linear_errors - (blended - truth) ** 2
    is_curved = gains.mean() > CURVED * linear_errors.mean() + gains.std() / len(gains) ** 0.5
    held_out = _judged_by_error(scale, blended if is_formula else scale.nearest(blended), truth)
    fallback = scale.median if held_out.is_fallback else None
    return Blend(weights, shares, fallback, held_out, is_formula, not (is_curved or is_formula))


def _judged_by_error(scale: Scale, guesses: Floats, truth: Floats) -> HeldOut:
    """By the mean error, unless the guesses beat the median only by the root mean square."""
    errors = np.abs([guesses - truth, scale.median - truth])
    model, median = (errors.mean(axis=1) * scale.deviation).tolist()
    model_rms, median_rms = (np.sqrt((errors**2).mean(axis=1)) * scale.deviation).tolist()
    if model >= median and model_rms < median_rms:
        return HeldOut("rms error", model_rms, median_rms, len(truth), is_fallback=False)
    return HeldOut("mean error", model, median, len(truth), is_fallback=model >= median)


def _category_weights(scores: Floats, truth: Integers, models: list[int]) -> Floats:
    """The most probable weights, by Newton's method. `scores` has only those models."""
    centre = CATEGORY_CENTRE[models] / CATEGORY_CENTRE[models].sum()
    observed = scores[:, np.arange(len(truth)), truth - 1].sum(axis=1)
    weights, precision = centre, np.eye(len(centre)) / CATEGORY_SPREAD**2
    for _ in range(_NEWTON_STEPS):
        probabilities = softmax(np.tensordot(weights, scores, 1))
        expected = (scores * probabilities).sum(axis=2)
        spread = ((scores - expected[:, :, None]) * np.sqrt(probabilities)).reshape(len(centre), -1)
        gradient = observed - expected.sum(axis=1) - precision @ (weights - centre)
        step = np.linalg.solve(spread @ spread.T + precision, gradient)
        weights = weights + step / max(1, np.abs(step).max() / _LONGEST_STEP)
        if np.abs(step).max() < _SETTLED_STEP:
            break
    return np.asarray(weights)


def _is_formula(guesses: Floats, truth: Floats) -> bool:
    # A guess may be right with no formula if it is the usual value, or was clipped to the range.
    distances = np.abs(truth - np.median(truth))
    is_telling = (distances > 0) & (truth > truth.min()) & (truth < truth.max())
    errors = np.abs(guesses - truth)[is_telling] / distances[is_telling]
    return len(errors) >= _CELLS_FOR_FORMULA and bool(np.quantile(errors, 0.25) < EXACT_ERROR)


def _number_weights(guesses: Floats, truth: Floats) -> Floats:
    """Every blend in tenths is tried. They are averaged by their squared and absolute errors."""
    errors = np.abs(_TENTHS @ guesses - truth) + 1e-9
    losses = SQUARED_WEIGHT * np.log((errors**2).mean(axis=1)) + np.log(errors.mean(axis=1))
    return _without_small(softmax(-NUMBER_SHARPNESS * len(truth) * losses) @ _TENTHS)


def _likeliest_shares(likelihoods: Floats) -> Floats:
    """By expectation maximisation. `likelihoods` is model by row."""
    likelihoods = likelihoods + 1e-9
    shares = np.full(len(likelihoods), 1 / len(likelihoods))
    for _ in range(_SHARE_ROUNDS):
        shares = shares * (likelihoods / (shares @ likelihoods)).mean(axis=1)
    return _without_small(shares)


def _without_small(weights: Floats) -> Floats:
    kept = np.where(weights < _LEAST_WEIGHT, 0, weights)
    return np.asarray(kept / kept.sum())
