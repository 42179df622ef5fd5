"""Probabilities from scores in nats."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def softmax(scores: NDArray[np.floating[Any]], axis: int = -1) -> NDArray[Any]:
    # Made contiguous, since the rounding of a sum depends on how its array is laid out.
    masses: NDArray[Any] = np.exp(np.ascontiguousarray(scores) - scores.max(axis, keepdims=True))
    masses /= masses.sum(axis, keepdims=True)
    return masses
