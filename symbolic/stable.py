"""The divergences rearranged for floats, as sums of terms that are never negative.

The defining expressions cancel badly near the diagonal and overflow near the edges. The
``hd.floats`` claims tie each function here to its expression.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import special

Floats = NDArray[np.float64]

# Each function below is within this of the truth, relatively, plus the absolute allowance.
RELATIVE_ERROR = 2e-14
UNDERFLOW_ERROR = 4e-323

_ODD_RECIPROCALS = 1 / np.arange(29, 1, -2)


def binary_entropy(x: Floats) -> Floats:
    entropy: Floats = 0.0 - special.xlogy(x, x) - special.xlog1py(1 - x, -x)
    return entropy


def jensen_gap(x: Floats, y: Floats) -> Floats:
    return _jensen_term(x, y, x - y) + _jensen_term(1 - x, 1 - y, y - x)


def relative_entropy(q: Floats, p: Floats) -> Floats:
    return _deviance(q, p, q - p) + _deviance(1 - q, 1 - p, p - q)


@np.errstate(all="ignore")
def _jensen_term(a: Floats, b: Floats, difference: Floats) -> Floats:
    """a log(a/m) + b log(b/m), where m is the mean of a and b."""
    total = a + b
    spread = difference / total
    near = spread * np.arctanh(spread) + np.log1p(-spread * spread) / 2
    far = np.log(2) - special.entr(a / total) - special.entr(b / total)
    return np.where(total == 0, 0.0, total * np.where(np.abs(spread) < 0.75, near, far))


@np.errstate(all="ignore")
def _deviance(a: Floats, b: Floats, difference: Floats) -> Floats:
    """a log(a/b) - a + b. The linear parts of the two terms of kl cancel exactly."""
    spread = difference / (a + b)
    square = spread * spread
    near = difference * spread + 2 * a * (spread * square * np.polyval(_ODD_RECIPROCALS, square))
    ratio = a / b
    representable = (ratio > 1e-300) & (ratio < 1e300)
    far = a * np.where(representable, np.log(ratio), np.log(a) - np.log(b)) - difference
    return np.where(a == 0, b, np.where(np.abs(spread) < 0.25, near, far))


def first_float_above(
    increasing: Callable[[Floats], Floats], level: Floats, start: Floats, stop: float
) -> Floats:
    """The first float after ``start`` where ``increasing`` surely exceeds ``level``, or ``stop``.

    ``increasing`` receives candidates along a new first axis. The search runs over bit patterns,
    which order non-negative floats, so a root at 1e-300 is as accurate as one at 0.3.
    """
    with np.errstate(over="ignore"):
        threshold = level * (1 + RELATIVE_ERROR) + UNDERFLOW_ERROR
    low = np.abs(start).view(np.int64)
    high = np.full(level.shape, stop).view(np.int64)
    # A small input costs mostly call overhead, so it tries many candidates a round.
    sections = max(2, 256 // max(1, level.size))
    offsets = np.arange(1, sections).reshape(-1, *[1] * level.ndim)
    while np.any(high - low > 1):
        candidates = np.minimum(low + offsets * np.maximum((high - low) // sections, 1), high)
        above = increasing(candidates.view(np.float64)) > threshold
        high = np.where(above, candidates, high).min(axis=0)
        low = np.where(candidates < high, candidates, low).max(axis=0)
    return high.view(np.float64)
