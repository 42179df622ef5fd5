"""Rows as the ensemble sees them, and the arithmetic that its models share.

In a prediction, every sum is of whole numbers or stays within one row. So a row's fills do not
depend on the rest of its batch.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rough_sql.tasks.numeric import Flags, Floats, Integers

UNSEEN = -1
"""The code of a known cell that a saved model never saw. It predicts nothing, and is no hole."""


@dataclass(frozen=True)
class Rows:
    """Both arrays are row by column.

    From the engine they hold the table's codes and numbers. In the models, a numeric column has
    the code of its slice, and its numbers are in standard deviations from the mean.
    """

    codes: Integers
    """0 where the cell is missing."""
    numbers: Floats
    """NaN where the cell is missing, or the column is not numeric. If none is, it may be empty."""

    def __getitem__(self, rows: Integers | Flags | slice) -> "Rows":
        return Rows(self.codes[rows], self.numbers[rows])

    def __len__(self) -> int:
        return len(self.codes)

    def copy(self) -> "Rows":
        return Rows(self.codes.copy(), self.numbers.copy())


class Normal(NamedTuple):
    means: Floats
    variances: Floats

    def share_below(self, points: Floats) -> Floats:
        """For points that are row by point. This tanh is within 0.0002 of the true integral."""
        z = (points - self.means[:, None]) / np.sqrt(self.variances)[:, None]
        return np.asarray((1 + np.tanh(0.79788 * (z + 0.044715 * z * z * z))) / 2)


def pick(probabilities: Floats, share: Floats | float) -> tuple[Integers, Floats]:
    """The place at which each row's running total reaches `share`, and how far into it."""
    reached = probabilities.cumsum(axis=1)
    goal = share * reached[:, -1]
    at = np.arange(len(reached)), (reached < goal[:, None]).sum(axis=1)
    return at[1], 1 - (reached[at] - goal) / probabilities[at]


def by_row(rows: Floats, matrix: Floats) -> Floats:
    """rows @ matrix, a row at a time, since BLAS rounds differently for batches of other sizes."""
    return (np.ascontiguousarray(rows)[:, None] @ matrix)[:, 0]


def one_hot(codes: Integers, sizes: Integers) -> Floats:
    """Row by value, for each column in turn: 1 where the row has that value."""
    starts, width = np.cumsum(sizes) - sizes, sizes.sum()
    marks = np.zeros((len(codes), width + 1), np.float32)
    marks[np.arange(len(codes))[:, None], np.where(codes > 0, codes + starts - 1, width)] = 1
    return marks[:, :width]


def column_totals(by_value: Floats, sizes: Integers, axis: int = 0) -> Floats:
    """For an axis that is laid out as in `one_hot`: at each value, the sum over its column."""
    totals = np.add.reduceat(by_value, np.cumsum(sizes) - sizes, axis)
    return np.repeat(totals, sizes, axis)
