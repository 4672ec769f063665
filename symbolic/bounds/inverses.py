"""The inverses of h_D and of binary kl, which turn an information budget into a bound on a risk."""

from typing import Any

import sympy

from symbolic.bound import Bound, Guarantee
from symbolic.divergences import HdInverse, KlInverse, h_d_inverse, kl_inverse
from symbolic.parameters import Parameter, Reals

_ASSUMPTIONS = ("loss in [0, 1]", "the budget is in nats")


def _risk(value: float) -> dict[str, Any]:
    return {"value": value, "vacuous": value >= 1}


BOUNDS = (
    Bound(
        name="hd-inverse",
        summary="The largest risk x with h_D(x, c) <= y, rounded up",
        source="Kavian et al. (arXiv 2503.01598), Lemma 1 and Theorem 5",
        guarantee=Guarantee.EXACT,
        assumptions=_ASSUMPTIONS,
        parameters=(
            Parameter("y", "the budget, in nats", Reals(0)),
            Parameter("c", "the training risk", Reals(0, 1)),
        ),
        formula=lambda: HdInverse(*sympy.symbols("y c")),
        compute=lambda y, c: _risk(h_d_inverse(y, c)),
    ),
    Bound(
        name="kl-inverse",
        summary="The largest risk p with kl(q, p) <= c, rounded up",
        source="the inverse of the binary relative entropy",
        guarantee=Guarantee.EXACT,
        assumptions=_ASSUMPTIONS,
        parameters=(
            Parameter("q", "the training risk", Reals(0, 1)),
            Parameter("c", "the budget, in nats", Reals(0)),
        ),
        formula=lambda: KlInverse(*sympy.symbols("q c")),
        compute=lambda q, c: _risk(kl_inverse(q, c)),
    ),
)
