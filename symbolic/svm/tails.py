"""The tail probabilities behind the D-SVM bounds, and the three estimates that the paper cites."""

from typing import Any

import sympy
from flint import arb
from scipy import special

from symbolic.balls import enclose
from symbolic.svm.symbols import m, nu

t, s = sympy.symbols("t s", positive=True)

CHERNOFF_EXPONENT = (t - sympy.log(1 + t)) / 2
CHERNOFF_TAIL = sympy.exp(-m * CHERNOFF_EXPONENT)
SLAB_TAIL = (1 - s**2) ** (m / 2)

PRINTED_NORM_TAIL = 2 * sympy.exp(-sympy.Rational(21, 100) * m * t**2)
PRINTED_PRODUCT_TAIL = 4 * sympy.exp(-m * t**2 / 7)
PRINTED_SLAB_TAIL = m * nu**m / sympy.sqrt(sympy.pi) * sympy.exp(-(m + 1) * s**2 / 2)


class NormalTail(sympy.Function):  # type: ignore[misc]
    """Q(z) = P(N(0, 1) > z)."""

    nargs = 1
    _imp_ = staticmethod(lambda z: special.ndtr(-z))

    @staticmethod
    def ball(z: arb) -> arb:
        return (z / arb(2).sqrt()).erfc() / 2

    def _latex(self, printer: Any) -> str:
        return rf"Q\left({printer._print(self.args[0])}\right)"


class ChiSquareTail(sympy.Function):  # type: ignore[misc]
    """P(chi^2_m > m (1 + t)), for t > 0."""

    nargs = 2
    _imp_ = staticmethod(lambda m, t: special.chdtrc(m, m * (1 + t)))

    @staticmethod
    def ball(dimension: arb, excess: arb) -> arb:
        ceiling = enclose(CHERNOFF_TAIL, {m: dimension, t: excess})
        # Arb takes seconds, or gives up, on parameters this extreme.
        if not (dimension < 10**12 and ceiling > arb("1e-400")):
            return ceiling.union(arb(0))
        tail = (dimension * (1 + excess) / 2).gamma_upper(dimension / 2, regularized=1)
        return tail if tail <= ceiling else ceiling.union(arb(0))

    def _latex(self, printer: Any) -> str:
        dimension, excess = self.args
        threshold = printer._print(dimension * (1 + excess))
        return rf"P\left(\chi^2_{{{printer._print(dimension)}}} > {threshold}\right)"


class SlabTail(sympy.Function):  # type: ignore[misc]
    """P(|U_1| > s) for U uniform in the unit ball of R^m: I_(1-s^2)((m+1)/2, 1/2), or 0."""

    nargs = 2

    @staticmethod
    def ball(dimension: arb, half_width: arb) -> arb:
        if half_width >= 1:
            return arb(0)
        ceiling = enclose(SLAB_TAIL, {m: dimension, s: half_width.lower()})
        if not (dimension <= 1000 and half_width < 1):
            return ceiling.union(arb(0))
        tail = (1 - half_width**2).beta_lower((dimension + 1) / 2, arb(0.5), regularized=1)
        return tail if tail <= ceiling else ceiling.union(arb(0))

    def _latex(self, printer: Any) -> str:
        dimension, half_width = self.args
        edge, shape = printer._print(1 - half_width**2), printer._print((dimension + 1) / 2)
        return rf"I_{{{edge}}}\left({shape}, \frac{{1}}{{2}}\right)"
