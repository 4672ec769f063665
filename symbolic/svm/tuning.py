"""Choosing a bound's free parameters. Any choice is valid, so a local optimum loses no rigour."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
import sympy
from scipy.optimize import minimize
from threadpoolctl import ThreadpoolController

STEP = 1e-5
_THREAD_POOLS = ThreadpoolController()


@cache
def floats(expression: sympy.Expr, *symbols: sympy.Symbol) -> Callable[..., Any]:
    """``expression`` as a NumPy function of ``symbols``."""
    function: Callable[..., Any] = sympy.lambdify(symbols, expression, ["scipy", "numpy"], cse=True)
    return function


def grid(*axes: Sequence[float] | np.ndarray) -> np.ndarray:
    """Every combination of the axes' values, one point to a column."""
    return np.array([axis.ravel() for axis in np.meshgrid(*axes)])


def minimise(
    objective: Callable[[np.ndarray], np.ndarray],
    starts: np.ndarray,
    limits: Sequence[tuple[float, float]],
) -> np.ndarray:
    """Descend from the best column of ``starts``. ``objective`` maps columns to positive values."""

    def logarithm(points: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            values = np.log(np.maximum(objective(points), 1e-300))
        return np.where(np.isfinite(values), values, 1e3)

    size = len(starts)
    offsets = STEP * np.hstack([np.zeros((size, 1)), np.eye(size), -np.eye(size)])

    def with_slope(point: np.ndarray) -> tuple[float, np.ndarray]:
        values = logarithm(point[:, None] + offsets)
        return values[0], (values[1 : size + 1] - values[size + 1 :]) / (2 * STEP)

    start = starts[:, np.argmin(logarithm(starts))]
    options = {"maxiter": 200, "ftol": 1e-12, "gtol": 1e-7}
    # On a busy machine, BLAS threads spend far longer waiting than these tiny solves take.
    with _THREAD_POOLS.limit(limits=1):
        found = minimize(
            with_slope, start, jac=True, method="L-BFGS-B", bounds=limits, options=options
        )
    return np.asarray(found.x)
