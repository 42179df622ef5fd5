"""Conditioning Gaussians on the numbers that each row knows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from rough_sql.tasks.numeric import Floats, Integers


@dataclass(frozen=True)
class Conditioned:
    """Arrays are Gaussian by row, or Gaussian by row by column."""

    log_density: Floats
    means: Floats
    """The row, with the expected number in each hole."""
    variances: Floats
    blocks: list[tuple[Integers, Integers, Floats]]
    """Some rows, their holes (hole by row), and those covariances (hole, hole, row, Gaussian)."""

    def scatter(self, weights: Floats) -> Floats:
        """Gaussian by column by column: the holes' covariances, summed over the weighted rows."""
        gaussians, _, width = self.means.shape
        total = np.zeros(gaussians * width**2)
        for rows, places, covariance in self.blocks:
            cells = (places[:, None] * width + places)[..., None] + np.arange(gaussians) * width**2
            total += np.bincount(cells.ravel(), (covariance * weights.T[rows]).ravel(), len(total))
        return total.reshape(gaussians, width, width)


@dataclass(frozen=True)
class Gaussians:
    means: Floats
    precisions: Floats
    log_determinants: Floats

    @classmethod
    def of(cls, means: Floats, covariances: Floats) -> Self:
        return cls(means, np.linalg.inv(covariances), np.linalg.slogdet(covariances)[1])

    def given(self, numbers: Floats, *, held_out: bool = False) -> Conditioned:
        """With `held_out`, a known cell also gets a mean and variance, from the rest of its row."""
        holes = np.isnan(numbers)
        deviations = np.where(holes, 0, numbers - self.means[:, None])
        pulls = (deviations[:, :, None] @ self.precisions[:, None])[:, :, 0]
        cost = (pulls * deviations).sum(axis=2) + self.log_determinants[:, None]
        variances, blocks = np.zeros_like(deviations), []
        explained = np.zeros_like(deviations) if held_out else variances
        counts = holes.sum(axis=1)
        # Rows with as many holes as each other are solved together, wherever those holes are.
        for count in sorted(set(counts.tolist()) - {0}):
            rows = np.flatnonzero(counts == count)
            places = np.nonzero(holes[rows])[1].reshape(-1, count).T
            covariance, log_determinant = _inverted(self._by_pair[places[:, None], places])
            pull = pulls[:, rows, places].transpose(1, 2, 0)
            shift = -sum(covariance[i] * pull[i] for i in range(count))
            cost[:, rows] += (sum(shift * pull) + log_determinant).T
            deviations[:, rows, places] = np.transpose(shift, (2, 0, 1))
            variances[:, rows, places] = np.einsum("hhrk->khr", covariance)
            blocks.append((rows, places, covariance))
            if held_out:
                sides = self.precisions[:, places.T]
                inverse = np.ascontiguousarray(covariance.transpose(3, 2, 0, 1))
                explained[:, rows] = (inverse @ sides * sides).sum(axis=2)
        if held_out:
            own = np.einsum("kdd->kd", self.precisions)[:, None]
            precision = np.where(holes, 1, own - explained)
            variances = np.where(holes, variances, 1 / precision)
            deviations -= np.where(holes, 0, deviations @ self.precisions / precision)
        return Conditioned(-cost / 2, deviations + self.means[:, None], variances, blocks)

    @cached_property
    def _by_pair(self) -> Floats:
        return np.ascontiguousarray(self.precisions.transpose(1, 2, 0))


def _inverted(matrices: Floats) -> tuple[Floats, Floats]:
    """Invert in place along the first two axes. For small matrices this beats LAPACK's calls."""
    log_determinant = np.zeros(matrices.shape[2:])
    for i in range(len(matrices)):
        pivot = matrices[i, i].copy()
        log_determinant += np.log(pivot)
        column = matrices[:, i].copy()
        matrices[:, i], matrices[i, i], column[i] = 0, 1, 0
        matrices[i] /= pivot
        matrices -= column[:, None] * matrices[i]
    return matrices, log_determinant
