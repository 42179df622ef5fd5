"""Fitting the models to a sample, and blending them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from rough_sql.tasks.impute.ensemble import blend, neighbours
from rough_sql.tasks.impute.ensemble.arrays import Normal, Rows
from rough_sql.tasks.impute.ensemble.blend import Blend, NumberPrediction
from rough_sql.tasks.impute.ensemble.chains import Chains
from rough_sql.tasks.impute.ensemble.counting import Tallied, Tally, count, count_broad
from rough_sql.tasks.impute.ensemble.model import Ensemble
from rough_sql.tasks.impute.ensemble.neighbours import Neighbours
from rough_sql.tasks.impute.ensemble.panel import Panel, PanelForecast, split_into_panels
from rough_sql.tasks.impute.ensemble.predictor import (
    MOST_VALUES,
    ROOT_LINK,
    Feature,
    Predictor,
)
from rough_sql.tasks.impute.ensemble.scale import Scale
from rough_sql.tasks.impute.ensemble.search import (
    QUICK_ROUNDS,
    ROUNDS,
    choose_predictor,
    held_out_scores,
)
from rough_sql.tasks.numeric import Floats, Integers, softmax

FOLDS, FOLDS_OF_FEW_ROWS, FEW_ROWS = 4, 8, 800
HELD_OUT_ROWS = 1_000
"""Each fold is left out of some mixtures, until this many rows have been."""
# The rows that choose a column's chains shrink as the columns grow, since each gets a search.
_PLANNING_CELLS, _FEWEST_PLANNING_ROWS, _MOST_PLANNING_ROWS = 160_000, 2_000, 20_000
_MOST_SCORES = 200_000
"""A search holds a score for each link, planning row and value. This bounds those of one link."""
_MOST_COUNTS = 2**22
"""A feature is not used if it has more than this many pairs of values with the target."""
_MOST_FEATURE_COLUMNS = 400
_VERY_WIDE_FROM, _NEAREST_COLUMNS = 500, 8
"""In a very wide table, a column is predicted from this many on each side, and the last."""
_COARSE_SIZES, _FEWEST_TO_COARSEN = (4, 16), 6
"""A number also predicts with its slices merged into at most this many."""


@dataclass(frozen=True)
class Sample:
    rows: Rows
    """Standardised, and shuffled in a way that depends only on their content and the seed."""
    sizes: Sequence[int]
    """The number of values or slices in each column."""
    scales: Mapping[int, Scale]
    seed: int
    whole_tally: Tally | None
    """None if the rows are the whole table."""

    def tally(self, columns: Sequence[int], without: Integers | None = None) -> Tallied:
        """Of the whole table. The sample's rows in `without` are taken out, by negative weights."""
        if self.whole_tally:
            codes, weights = self.whole_tally(columns)
        else:
            codes, weights = {c: self.by_column[c] for c in columns}, np.ones(len(self.rows))
        if without is None:
            return codes, weights
        codes = {c: np.append(codes[c], self.by_column[c, without]) for c in columns}
        return codes, np.append(weights, -np.ones(len(without)))

    @cached_property
    def by_column(self) -> Integers:
        return np.ascontiguousarray(self.rows.codes.T)

    @property
    def is_very_wide(self) -> bool:
        """Full searches would then take many minutes, with too few rows to judge their finds."""
        return len(self.sizes) > max(_VERY_WIDE_FROM, len(self.rows)) and not self.whole_tally

    @property
    def planning_rows(self) -> int:
        wanted = max(_PLANNING_CELLS // len(self.sizes), _FEWEST_PLANNING_ROWS)
        return min(wanted, _MOST_PLANNING_ROWS)


class _Fold(NamedTuple):
    rows: Integers
    """Places in the sample."""
    forecast: PanelForecast
    """For those rows, from models that were fitted without them."""


class _Fitted(NamedTuple):
    chains: Chains
    blend: Blend
    neighbours: Neighbours | None = None


def fit(sample: Sample, targets: Sequence[int], advance: Callable[[float], None]) -> Ensemble:
    fitted: dict[int, _Fitted] = {}
    panels, wanted = [], set(targets)
    for number, panel in enumerate(split_into_panels(sample.sizes, sample.scales)):
        if own := [column for column in panel.columns if column in wanted]:
            random = np.random.default_rng([sample.seed, number])
            panel, folds = _fit_panel(sample, panel, random)
            panels.append(panel)
            for column in own:
                fitted[column] = _fit_column(sample, column, folds)
                advance(len(fitted) / len(targets))
    for column in targets:
        if sample.sizes[column] > MOST_VALUES:
            fitted[column] = _fit_broad(sample, column)
            advance(len(fitted) / len(targets))
    chains = {column: own.chains for column, own in fitted.items()}
    blends = {column: own.blend for column, own in fitted.items()}
    votes = {column: own.neighbours for column, own in fitted.items() if own.neighbours}
    return Ensemble(dict(sample.scales), chains, blends, panels, votes)


def _fit_panel(
    sample: Sample, panel: Panel, random: np.random.Generator
) -> tuple[Panel, list[_Fold]]:
    rows = panel.fitting_rows(sample.rows)
    weights = np.ones(len(rows), np.float32)
    panel = panel.with_linear(rows, weights)
    judged = min(sample.planning_rows, len(rows))
    step = FOLDS if len(rows) > FEW_ROWS else FOLDS_OF_FEW_ROWS
    folds = []
    for fold in range(min(-(-HELD_OUT_ROWS * step // judged), step, judged)):
        left_out = np.arange(fold, judged, step)
        rest = rows[np.arange(len(rows)) % step != fold] if len(rows) > 1 else rows
        without = panel.with_mixtures(rest, weights[: len(rest)], random)
        without = without.with_linear(rest, weights[: len(rest)])
        folds.append(_Fold(left_out, without.given(rows[left_out], held_out=True)))
    mixtures = [mixture for fold in folds for mixture in fold.forecast.panel.mixtures]
    return replace(panel, mixtures=mixtures), folds


def _fit_column(sample: Sample, column: int, folds: Sequence[_Fold]) -> _Fitted:
    codes, scale = sample.by_column[column], sample.scales.get(column)
    parts = [(fold, np.flatnonzero(codes[fold.rows])) for fold in folds]
    held = np.concatenate([fold.rows[at] for fold, at in parts])
    predictor, scores = _chains_and_scores(sample, column, held)
    if not len(held):
        return _Fitted(_count(sample, predictor), blend.chains_alone(scale is not None))
    if scale:
        linear = np.hstack([fold.forecast.linear_number(at, column) for fold, at in parts])
        mixed = np.hstack([fold.forecast.mixed_number(at, column) for fold, at in parts])
        prediction = NumberPrediction(scale, softmax(scores), Normal(*linear), Normal(*mixed))
        chosen = blend.number_blend(prediction, sample.rows.numbers[held, column])
        return _Fitted(_count(sample, predictor), chosen)
    mixed = np.hstack([fold.forecast.category(at, column) for fold, at in parts])
    voices, vote = [scores, *mixed], None
    sizes = {c: sample.sizes[c] for c in _others(sample, column) if sample.sizes[c] <= MOST_VALUES}
    if sizes and len(held) >= FOLDS and len(codes) <= neighbours.MOST_ROWS:
        sizes[column] = sample.sizes[column]
        vote, own = neighbours.fit_neighbours(sample.rows.codes, column, sizes, sample.scales, held)
        voices.append(own)
    chosen = blend.category_blend(np.array(voices), codes[held], _mode(codes))
    if not chosen.has_chains:
        predictor = Predictor(predictor.target, (ROOT_LINK,))
    return _Fitted(_count(sample, predictor), chosen, vote if chosen.has_neighbours else None)


def _chains_and_scores(sample: Sample, column: int, held: Integers) -> tuple[Predictor, Floats]:
    """The predictor, and the held rows' scores by chains that never saw them."""
    known = np.flatnonzero(sample.by_column[column])
    most = min(sample.planning_rows, _MOST_SCORES // sample.sizes[column])
    others = known[~np.isin(known, held)]
    # Chains that count far more rows than chose them speak more surely, and are judged so.
    if len(others) >= (len(held) if sample.whole_tally else most):
        predictor = _choose(sample, column, others[:most])
        weights = np.ones(len(sample.rows))
        weights[held] = 0
        chains = count(predictor, sample.by_column, weights, partial(sample.tally, without=held))
        return predictor, chains.scores(sample.rows.codes[held])
    # With no rows to spare, the predictor is chosen from all. It would flatter itself, so each half
    # of the held rows is scored by a stand-in that was chosen without them.
    predictor = _choose(sample, column, known[:most])
    scores = np.zeros((len(held), sample.sizes[column]))
    for half in slice(0, None, 2), slice(1, None, 2):
        stand_in = _choose(sample, column, known[~np.isin(known, held[half])][:most], is_quick=True)
        own = held_out_scores(stand_in, sample.by_column, known)
        scores[half] = own[np.searchsorted(known, held[half])]
    return predictor, scores


def _fit_broad(sample: Sample, column: int) -> _Fitted:
    truth = sample.by_column[column]
    known = np.flatnonzero(truth)
    held = known[: min(HELD_OUT_ROWS, len(known) // FOLDS)]
    predictor = _choose(sample, column, known[len(held) :][: sample.planning_rows])
    used = sorted({column, *(feature.column for feature in predictor.links[-1].chain)})
    codes, weights = sample.tally(used)
    chains, alone = count_broad(predictor, codes, weights), blend.chains_alone(False)
    if not len(held):
        return _Fitted(chains, alone)
    without = count_broad(predictor, *sample.tally(used, held))
    guesses = without.listing(sample.rows.codes[held]).best()
    mode = _mode(codes[column], weights)
    return _Fitted(chains, blend.judged_by_accuracy(alone.weights, guesses, truth[held], mode))


def _count(sample: Sample, predictor: Predictor) -> Chains:
    return count(predictor, sample.by_column, tally=sample.tally)


def _mode(codes: Integers, weights: Floats | None = None) -> int:
    return int(np.bincount(codes, weights)[1:].argmax()) + 1


def _others(sample: Sample, column: int) -> list[int]:
    """The columns that may predict one."""
    own = sample.sizes[column]
    most = np.inf if own > MOST_VALUES else _MOST_COUNTS // own
    last = len(sample.sizes) - 1
    reach = _NEAREST_COLUMNS if sample.is_very_wide else last
    near = {*range(max(column - reach, 0), min(column + reach + 1, last)), last} - {column}
    others = [c for c in sorted(near) if 1 < sample.sizes[c] <= most]
    # Of too many columns, the nearest are kept, and the last, which may be the decision.
    others.sort(key=lambda c: 0 if c == last else abs(c - column))
    return sorted(others[:_MOST_FEATURE_COLUMNS])


def _choose(sample: Sample, column: int, rows: Integers, *, is_quick: bool = False) -> Predictor:
    target, codes = Feature(column, 0, sample.sizes[column]), sample.by_column
    features = {
        feature: feature.of(codes[other, rows].astype(np.int64))
        for other in _others(sample, column)
        for feature in _features(other, sample.sizes[other], other in sample.scales)
    }
    truth = codes[column, rows].astype(np.int64)
    rounds = QUICK_ROUNDS if is_quick or column in sample.scales else ROUNDS
    return choose_predictor(
        target, truth, features, sample.seed, 0 if sample.is_very_wide else rounds
    )


def _features(column: int, size: int, is_number: bool) -> Iterator[Feature]:
    """The column itself and, if it is a number, coarser views of it."""
    shifts = {0}
    if is_number and size >= _FEWEST_TO_COARSEN:
        shifts |= {((size - 1) // most).bit_length() for most in _COARSE_SIZES}
    return (Feature(column, shift, -(-size >> shift)) for shift in sorted(shifts))
