"""Small random D-SVM setups whose learner meets the explicit bounds' assumptions."""

import math
from typing import Any

from hypothesis import strategies as st

from empirical.svm.learner import LOSSES
from empirical.svm.mixtures import LAWS
from symbolic.svm.setups import weights_exist


def _hundredths(low: float, high: float) -> st.SearchStrategy[float]:
    return st.integers(round(100 * low), round(100 * high)).map(lambda value: value / 100)


@st.composite
def svm_setups(draw: st.DrawFn) -> dict[str, Any]:
    """Keys of the ``overlap`` experiment, with one n, one K and one r."""
    M, n = draw(st.integers(1, 3)), draw(st.integers(2, 200))
    K = draw(st.integers(M, 8))
    rho, norm_limit = draw(_hundredths(0.25, 3)), draw(_hundredths(0.5, 4))
    centre, delta = draw(_hundredths(-2, 2)), draw(_hundredths(0, 1))
    # A wide margin makes the gap very negative. The hard cases are just short of vacuous.
    largest_score = norm_limit * (rho + abs(centre) + delta * (M - 1))
    theta = largest_score * draw(_hundredths(2, 6)) / (K * math.sqrt(n))
    return {
        "n": n,
        "K": K,
        "M": M,
        "r": draw(st.sampled_from([r for r in range(1, M + 1) if weights_exist(K, M, r)])),
        "d": draw(st.integers(2, 30)),
        "law": draw(st.sampled_from(LAWS)),
        "rho": rho,
        "centre": centre,
        "delta": delta,
        "theta": round(theta, 4),
        "loss": draw(st.sampled_from(LOSSES)),
        "norm_limit": norm_limit,
        "intercept": False,
        "step": 0.05,
        "epochs": 10,
    }
