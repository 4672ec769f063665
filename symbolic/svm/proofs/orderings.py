"""When the printed expressions are ordered by heterogeneity, with every hidden constant at 1."""

import sympy
from sympy import Max, Rational, log, oo, sqrt

from symbolic.derivation import Step
from symbolic.svm import printed
from symbolic.svm.printed import CENTRE_COST, LINE_REACH, D, a1, a2, radius_cost
from symbolic.svm.proofs.steps import at_most, equal, increasing
from symbolic.svm.symbols import Delta, K, b, n, r, rho, sigma, theta

v, y = sympy.symbols("v y", positive=True)


def radius_cost_rises() -> Step:
    reason = "F(v) = v^2 ln max(3, 1/v) rises strictly on both sides of v = 1/3"
    return increasing(reason, radius_cost(v), v, {v: (0, Rational(1, 3), oo)})


def _reach_rises() -> list[Step]:
    return [
        increasing("The reach inside the second term rises with r", LINE_REACH, r, {}),
        at_most(
            "and ln max(1, y) is 0 until y = 1, from where it rises",
            0,
            log(y).diff(y),
            {y: (1, oo)},
        ),
    ]


def equation_40_rises() -> list[Step]:
    margins = (rho + (r - 1) * Delta) / (K * theta)
    return [
        equal(
            "The first term is ln(nK) times F of the radius in margins",
            printed.EQUATION_40 - log(Max(1, LINE_REACH)),
            radius_cost(margins) * log(n * K),
        ),
        increasing("That radius rises with r", margins, r, {}),
        radius_cost_rises(),
        *_reach_rises(),
    ]


def equation_41_rises() -> list[Step]:
    first = (printed.EQUATION_41 - log(Max(1, LINE_REACH))).subs(sigma, v * K * theta)
    return [
        increasing(
            "The first term rises with r; here sigma is v K theta, and y is ln(nK)",
            first.subs(log(n * K), y),
            r,
            {r: (1, oo), v: (0, Rational(1, 3), oo)},
        ),
        *_reach_rises(),
    ]


def theorem_7_ordering() -> list[Step]:
    """The homogeneous term is the larger if a_1 != a_2 and ||a_1|| ||a_2|| <= ||a'||^2."""
    radii = radius_cost((rho + D) / theta) - radius_cost(rho / theta)
    centres = log(b / sqrt(a1 * a2))
    gaussian_radii = printed.EQUATION_43 - printed.EQUATION_42 - centres
    return [
        equal(
            "Subtract, with D = ||a_1 - a_2|| and b = ||a'||. The sign of this decides",
            printed.THEOREM_7_HOMOGENEOUS - printed.THEOREM_7_HETEROGENEOUS,
            radii * log(n) + centres,
        ),
        radius_cost_rises(),
        at_most(
            "So the first part is positive for D > 0. With b = y sqrt(||a_1|| ||a_2||), the second "
            "is not negative",
            0,
            centres.subs(b, y * sqrt(a1 * a2)),
            {y: (1, oo)},
        ),
        equal(
            "Centres on one ray, as in Figure 3, meet that condition",
            ((a1 + a2) / 2) ** 2 - a1 * a2,
            ((a1 - a2) / 2) ** 2,
        ),
        increasing(
            "Eqs. 43 and 42 have the same second part, and a first that rises with D from 0; here "
            "sigma is v theta, and y is ln n",
            sympy.expand(sympy.expand_log(gaussian_radii.subs(sigma, v * theta))).subs(log(n), y),
            D,
            {v: (0, Rational(1, 3), oo)},
        ),
    ]


def equation_33_against_34() -> list[Step]:
    """Eq. 33 is the smaller exactly when its centre term is below what the smaller radius saves."""
    saved = radius_cost((rho + b) / (K * theta)) - radius_cost(rho / (K * theta))
    difference = printed.EQUATION_34 - printed.EQUATION_33
    return [
        equal("Subtract, with b = ||a_1||", difference, saved * log(n * K) - CENTRE_COST),
        radius_cost_rises(),
        at_most(
            "So the first part is positive, and the second is 0 if y = 4nb/(K theta) is at most 1",
            CENTRE_COST.subs(b, y * K * theta / (4 * n)),
            0,
            {y: (0, 1)},
        ),
    ]
