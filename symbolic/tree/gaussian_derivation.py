"""The algebra and integrals behind the Gaussian location model's closed forms.

Depth, branching, noise and dimension all stay symbolic: the layers' noises are independent, so one
generic layer gives each sum's term.
"""

from typing import Any

import sympy

from symbolic.derivation import Step
from symbolic.tree.gaussian import (
    DISTANCE_BOUND,
    DISTANCE_GAP,
    LAYER_BOUND,
    LAYER_GAP,
    LIMIT_RATIO,
    MEAN_NORM,
    RATIO,
    SIGMA,
    VARIANCE_ABOVE,
    VARIANCE_HERE,
    WIDTH,
    D,
    S,
    T,
    V,
)

DEPTH = sympy.Symbol("L", positive=True)
EQUAL_NOISE_LIMIT = sympy.sqrt(2 * DEPTH)


def _identity(reason: str, derived: Any, stated: Any, *, shown: str | None = None) -> Step:
    latex = f"{shown or sympy.latex(derived)} = {sympy.latex(stated)}"
    # No layer has fewer than one node, so V is at most S.
    difference = (derived - stated).subs(S, V + sympy.Symbol("e", nonnegative=True))
    return Step(reason, latex, sympy.simplify(difference) == 0)


def _norm_moments() -> tuple[Any, Any]:
    """The mean norm and mean squared norm of a standard Gaussian vector, from the chi density."""
    radius, power = sympy.symbols("r k", positive=True)
    radial = sympy.integrate(
        radius ** (power - 1) * sympy.exp(-(radius**2) / 2), (radius, 0, sympy.oo)
    )
    first, second = (radial.subs(power, D + order) / radial.subs(power, D) for order in (1, 2))
    return first, sympy.gammasimp(sympy.simplify(second))


def derive_closed_forms() -> list[Step]:
    """From the noises' coefficients to each layer's gap and Wasserstein bound."""
    mean_norm, mean_square = _norm_moments()
    shared = SIGMA**2 * ((1 / WIDTH - 1) ** 2 + (WIDTH - 1) / WIDTH**2)
    fresh = SIGMA**2 * (WIDTH * (1 / WIDTH) ** 2 + 1)
    pair_deviation = sympy.sqrt(SIGMA**2 + SIGMA**2)
    here, above = sympy.sqrt(VARIANCE_HERE), sympy.sqrt(VARIANCE_ABOVE)
    return [
        _identity(
            "The mean norm of a standard Gaussian vector, by integrating the chi density.",
            mean_norm,
            MEAN_NORM,
            shown="c_d",
        ),
        _identity("Its mean squared norm, likewise.", mean_square, D, shown=r"E \|\xi\|^2"),
        _identity(
            "The output W holds each of a layer's N noises with weight 1/N. If a test point Z has "
            "a noise of its own at that layer, the layer adds this to the variance of W - Z. "
            "Summed over the layers it is S + V.",
            fresh,
            SIGMA**2 + SIGMA**2 / WIDTH,
        ),
        _identity(
            "If Z descends from one of the layer's nodes, the layer adds this instead. Summed "
            "over the layers it is S - V.",
            shared,
            SIGMA**2 - SIGMA**2 / WIDTH,
        ),
        _identity(
            "So W - Z is Gaussian with variance v_l for Z below depth l, and the layer's gap under "
            "the distance loss is the difference of two mean norms.",
            mean_norm * above - mean_norm * here,
            LAYER_GAP["distance"],
            shown="g_l",
        ),
        _identity(
            "Under the squared loss it is d times the difference of the two variances.",
            mean_square * (fresh - shared),
            LAYER_GAP["squared"],
            shown="g_l",
        ),
        _identity(
            "Selecting state a in place of b translates W by (a - b)/N, so W1 is that vector's "
            "norm, whose mean is w1_pair.",
            mean_norm * pair_deviation / WIDTH,
            LAYER_BOUND["distance"],
            shown=r"E \|a - b\| / N_l",
        ),
        _identity(
            "Under the squared loss the pair's Lipschitz constant is twice the norm of a - b, so "
            "w1_refined equals the gap.",
            (2 * mean_square * pair_deviation**2 / WIDTH) / 2,
            LAYER_BOUND["squared"],
            shown=r"E \|a - b\|^2 / N_l",
        ),
    ]


def derive_limit_ratio() -> list[Step]:
    """Bound over gap under the distance loss, and its limit as the top layer widens."""
    clients, t, v, sigma, total = sympy.symbols("n_1 t v sigma m", positive=True)
    widened = RATIO.subs({T: t / clients, V: v / clients})
    limit = sympy.limit(widened, clients, sympy.oo)
    children, top = sympy.symbols("n_2 sigma_1", positive=True)
    below = {T: (top + t / children) / clients, V: (top**2 + v / children) / clients}
    return [
        _identity(
            "Sum the layers, with T the sum of sigma/N. The dimension cancels.",
            DISTANCE_BOUND / DISTANCE_GAP,
            RATIO,
            shown=r"\mathrm{bound} / \mathrm{gap}",
        ),
        _identity(
            "Every N is a multiple of n_1, so T = t/n_1 and V = v/n_1 for fixed t and v. "
            "Let n_1 grow.",
            limit.subs({t: T * clients, v: V * clients}),
            LIMIT_RATIO,
            shown=r"\lim_{n_1 \to \infty} \mathrm{bound} / \mathrm{gap}",
        ),
        _identity(
            "With one sigma for all L layers, and m the sum of 1/N, only the depth is left.",
            LIMIT_RATIO.subs({S: DEPTH * sigma**2, T: sigma * total, V: sigma**2 * total}),
            EQUAL_NOISE_LIMIT,
            shown=sympy.latex(LIMIT_RATIO),
        ),
        _identity(
            "With any sigmas, if the second layer widens too, only the top terms of T and V stay.",
            sympy.limit(LIMIT_RATIO.subs(below), children, sympy.oo),
            sympy.sqrt(2 * S) / top,
            shown=rf"\lim_{{n_2 \to \infty}} {sympy.latex(LIMIT_RATIO)}",
        ),
    ]
