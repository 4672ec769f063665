"""From Theorems 8 and 10 to the special cases that the paper prints, and to their rates."""

from fractions import Fraction
from typing import Any

import sympy
from sympy import E, Max, Rational, log, oo, sqrt

from symbolic.derivation import Step
from symbolic.svm import printed
from symbolic.svm.explicit import RADEMACHER_CLIENT, RADEMACHER_POOLED
from symbolic.svm.printed import CENTRE_COST, D, a1, a2, radius_cost
from symbolic.svm.proofs.orderings import radius_cost_rises
from symbolic.svm.proofs.steps import Ranges, at_most, at_most_by_slope, equal, tends_to
from symbolic.svm.setups import svm_setup
from symbolic.svm.symbols import Delta, K, M, b, n, r, rho, sigma, theta

v, w, x, y, y1, y2, L = sympy.symbols("v w x y y_1 y_2 L", positive=True)

# With K = M = 2, the general term lies between these multiples of the special one.
LOWER_FACTOR, UPPER_FACTOR = Rational(1, 4), 2
_BENDS = (0, Rational(1, 3), Rational(2, 3), oo)


def _two_setups() -> Step:
    half = Fraction(1, 2)
    weights = [svm_setup(K=2, M=2, r=overlap).weights for overlap in (1, 2)]
    return Step(
        "With K = M = 2, setup 1 gives each client one ball. Setup 2 gives both the even mixture, "
        "whose centre is a' and whose centres are D apart",
        r"\alpha^{(1)} = (1, 0), (0, 1), \quad \alpha^{(2)} = (1/2, 1/2)",
        weights == [((1, 0), (0, 1)), ((half, half),)],
    )


def _sandwich(setting: str, general: Any, special: Any, ranges: Ranges) -> list[Step]:
    """Compare the two terms with y standing for n ||a|| / theta, at each centre a."""
    centres = {b: y, a1: y1, a2: y2}
    general, special = (
        term.subs({centre: reach * theta / n for centre, reach in centres.items()})
        for term in (general, special)
    )
    ranges = {**ranges, **{reach: (2, oo) for reach in centres.values() if special.has(reach)}}
    return [
        at_most(
            f"{setting}, with y = n ||a|| / theta: the general term is at most twice the special",
            general,
            UPPER_FACTOR * special,
            ranges,
        ),
        at_most("and at least a quarter of it", LOWER_FACTOR * special, general, ranges),
    ]


def _mean_of_two(term: Any) -> Any:
    return (term.subs(b, a1) + term.subs(b, a2)) / 2


def theorem_7() -> list[Step]:
    """Theorem 8 at K = M = 2 is Theorem 7 within a factor of 2, once n ||a|| / theta >= 2."""
    general, ranges = printed.THEOREM_8.subs({K: 2, rho: v * theta}), {v: _BENDS, n: (2, oo)}
    heterogeneous = printed.THEOREM_7_HETEROGENEOUS.subs(rho, v * theta)
    homogeneous = printed.THEOREM_7_HOMOGENEOUS.subs(rho, v * theta - D)
    return [
        _two_setups(),
        *_sandwich("Heterogeneous, radius v theta", _mean_of_two(general), heterogeneous, ranges),
        *_sandwich("Homogeneous, radius rho + D = v theta", general, homogeneous, ranges),
    ]


def equations_42_and_43() -> list[Step]:
    """Theorem 10 at K = M = 2 is eqs. 42 and 43 within a factor of 2, on the same condition."""

    def scaled(term: Any) -> Any:
        logarithms = {log(n * K): w**2 * L**2, log(n): L**2}
        return term.subs(logarithms).subs({K: 2, sigma: v * theta})

    general, ranges = scaled(printed.THEOREM_10), {v: _BENDS, w: (1, sqrt(2))}
    return [
        _two_setups(),
        at_most(
            "Write ln n as L^2, ln 2n as (wL)^2 with w from 1 to sqrt 2, and sigma as v theta",
            log(2 * n),
            2 * log(n),
            {n: (2, oo)},
        ),
        *_sandwich("Eq. 42", _mean_of_two(general.subs(D, 0)), scaled(printed.EQUATION_42), ranges),
        *_sandwich("Eq. 43", general, scaled(printed.EQUATION_43), ranges),
    ]


def equation_33() -> list[Step]:
    reason = "With M = r = 1 every client has radius rho and centre a_1, so the mean has one term"
    return [equal(reason, printed.THEOREM_8, printed.EQUATION_33)]


def _centres_on_a_line() -> list[Step]:
    """The mean of ln max(1, 4nb/(K theta)) is at most ln y, for y = LINE_REACH >= e."""
    index = sympy.Symbol("m", integer=True)
    mean_centre = sympy.factor(sympy.summation((index - 1) * Delta / M, (index, 1, M)))
    tangent = log(y) + x / y - 1
    reach = CENTRE_COST.atoms(Max).pop().args[1]
    return [
        at_most(
            "Let x = 4nb/(K theta), and y be the printed reach. For x <= 1, the centre term is "
            "below the tangent to ln at y",
            log(Max(1, x)),
            tangent,
            {x: (0, 1), y: (E, oo)},
        ),
        at_most_by_slope("For a larger x it is too; put w = x/y", log(w), w - 1, w, (0, 1, oo)),
        at_most(
            "The tangent is linear, and each component has a share 1/M with its centre at most "
            "(m - 1) Delta from the origin. So the mean of x is at most y, and of the term, ln y",
            reach.subs(b, mean_centre),
            printed.LINE_REACH,
            {r: (1, oo)},
        ),
    ]


def equation_40() -> list[Step]:
    """Eq. 40 is at least Theorem 8's expression where LINE_REACH >= e."""
    return [
        radius_cost_rises(),
        equal(
            "A client's centres are at most (r - 1) Delta apart, so its radius term is at most",
            (printed.THEOREM_8 - CENTRE_COST).subs(rho, rho + (r - 1) * Delta),
            printed.EQUATION_40 - log(Max(1, printed.LINE_REACH)),
        ),
        *_centres_on_a_line(),
    ]


def equation_41() -> list[Step]:
    """Eq. 41 is at least Theorem 10's expression where LINE_REACH >= e."""
    return [
        equal(
            "With D = (r - 1) Delta, a client's radius term is",
            (printed.THEOREM_10 - CENTRE_COST).subs(D, (r - 1) * Delta),
            printed.EQUATION_41 - log(Max(1, printed.LINE_REACH)),
        ),
        *_centres_on_a_line(),
    ]


def rates() -> list[Step]:
    """How the squares of Theorems 8 and 10, for identical clients, fall with n and with K."""
    bounded, gaussian = printed.THEOREM_8 / n, printed.THEOREM_10 / n
    radius, spread = radius_cost(rho / (K * theta)), log(Max(3, K * theta / sigma))

    def large_n(reason: str, square: Any, rate: Any, fixed: Any, claimed: Any) -> Step:
        return tends_to(reason, (square / rate).xreplace({fixed: w}), n, oo, claimed)

    return [
        large_n(
            "For large n, Theorem 8 falls as sqrt(ln n / n); w is ln max(3, K theta / rho)",
            bounded,
            log(n) / n,
            radius.atoms(log).pop(),
            w * (rho / (K * theta)) ** 2 + 1,
        ),
        large_n(
            "Theorem 10 falls as ln n / sqrt n; w is ln max(3, K theta / sigma)",
            gaussian,
            log(n) ** 2 / n,
            spread,
            w * (sigma / (K * theta)) ** 2,
        ),
        tends_to(
            "For large K the centre term vanishes, and Theorem 8 falls as ln K / K",
            bounded * (K / log(K)) ** 2,
            K,
            oo,
            (rho / theta) ** 2 / n,
        ),
        tends_to(
            "Theorem 10 falls as (ln K)^1.5 / K",
            gaussian * K**2 / log(K) ** 3,
            K,
            oo,
            (sigma / theta) ** 2 / n,
        ),
        equal(
            "The per-client Rademacher bound falls as 1 / (K sqrt n), with no logarithm: sqrt K "
            "faster than the pooled one",
            RADEMACHER_CLIENT,
            RADEMACHER_POOLED / sqrt(K),
        ),
    ]
