"""What the tasks that learn in NumPy share."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.signedinteger[Any]]
Flags = NDArray[np.bool_]

one_blas_thread = partial(ThreadpoolController().limit, limits=1)
"""With more threads, the order of a sum could change, and a tie with it. The matrices are small."""


def softmax(scores: Floats, axis: int = -1) -> NDArray[Any]:
    """Probabilities from scores in nats."""
    # Made contiguous, since the rounding of a sum depends on how its array is laid out.
    masses: NDArray[Any] = np.exp(np.ascontiguousarray(scores) - scores.max(axis, keepdims=True))
    masses /= masses.sum(axis, keepdims=True)
    return masses
