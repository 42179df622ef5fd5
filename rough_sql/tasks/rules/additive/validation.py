"""What weighted rules are worth on new rows."""

from collections.abc import Callable

import numpy as np

from rough_sql.tasks.numeric import Flags, Floats, Integers, softmax
from rough_sql.tasks.rules.additive.conditions import Coded
from rough_sql.tasks.rules.additive.learning import Weighed
from rough_sql.tasks.rules.additive.weights import log_loss

FOLDS = 3
_TEMPERATURES = np.geomspace(0.5, 4, 43).round(3)


def best_temperature(scores: Floats, counts: Floats) -> float:
    """The divisor that turns the scores of held-out rows into the best probabilities."""
    losses = [
        log_loss(counts, softmax(scores / temperature, axis=0)) for temperature in _TEMPERATURES
    ]
    return float(_TEMPERATURES[np.argmin(losses)])


def deal(counts: Floats, folds: int, seed: int) -> Integers:
    """Each row's fold: the shuffled rows of each decision are dealt out in turn."""
    order = np.random.default_rng(seed).permutation(counts.shape[1])
    order = order[np.argsort(counts.argmax(axis=0)[order], kind="stable")]
    return np.argsort(order) % folds


class CrossValidation:
    """For a table that is small enough to search whole. A larger one has rows to hold out."""

    def __init__(
        self, table: Coded, counts: Floats, learn: Callable[[Coded, Floats], Weighed]
    ) -> None:
        self._table, self._counts, self.folds = table, counts, deal(counts, FOLDS, seed=0)
        self.models: list[Weighed] = []
        self.scores = np.zeros_like(counts)
        """Decision by row, each from the model that did not see the row."""
        for fold in range(FOLDS):
            held = self.folds == fold
            self.models.append(learn(table.take(~held), counts.compress(~held, axis=1)))
            self.scores[:, held] = self.models[-1].scores(table.take(held))

    @property
    def accuracy(self) -> float:
        return float(np.mean(self.scores.argmax(axis=0) == self._counts.argmax(axis=0)))

    def optimism(self, matched: Flags, conclusions: list[int]) -> Floats:
        """For rules that match these rows, how much their precision should fall on new rows.

        Each fold's model has a rule that is most like it. This is what those lose when held out.
        """
        is_right = self._counts[conclusions]
        seen, unseen = np.zeros((2, 2, len(matched)))
        for fold, model in enumerate(self.models):
            held, theirs = self.folds == fold, self._table.matches(model.conjunctions)
            both = (matched & ~held).astype(float) @ theirs.T
            either = (matched & ~held).sum(axis=1)[:, None] + (theirs & ~held).sum(axis=1) - both
            nearest = theirs[(both / either).argmax(axis=1)]
            for sums, rows in (seen, nearest & ~held), (unseen, nearest & held):
                sums += (rows * is_right).sum(axis=1), rows.sum(axis=1)
        return np.asarray(np.maximum(seen[0] / seen[1] - unseen[0] / np.maximum(unseen[1], 1), 0))
