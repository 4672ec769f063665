"""The divergences and their inverses at any precision, as Arb balls or mpmath numbers."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import mpmath
from flint import arb, ctx

from symbolic import divergences
from symbolic.errors import InputError
from symbolic.parameters import Choice, Integers, require

_FUNCTIONS: dict[str, tuple[Callable[..., Any], Callable[..., arb]]] = {
    "h_b": (divergences.h_b, divergences.h_b_ball),
    "h_d": (divergences.h_d, divergences.h_d_ball),
    "kl": (divergences.kl, divergences.kl_ball),
    "h_b_inverse": (divergences.h_b_inverse, divergences.h_b_inverse_ball),
    "h_d_inverse": (divergences.h_d_inverse, divergences.h_d_inverse_ball),
    "kl_inverse": (divergences.kl_inverse, divergences.kl_inverse_ball),
}
MOST_BITS = 40_000


def enclosure(name: str, *arguments: Any, bits: int = 128) -> arb:
    """A ball that contains ``h_b``, ``h_d``, ``kl`` or one of their ``_inverse`` functions.

    Arguments are floats, fractions, mpmath numbers, or text such as ``"0.1"``, read exactly.

    >>> enclosure("h_d", "1/2", 0).str(20, radius=False)
    '0.43152310867767139116'
    """
    in_floats, in_balls = _FUNCTIONS[require("name", name, Choice(tuple(_FUNCTIONS)))]
    exact = _read_exactly(arguments)
    in_floats(*map(float, exact))  # raises on an argument outside the domain
    with ctx.workprec(require("bits", bits, Integers(2, MOST_BITS))):
        return in_balls(*exact)


def precise_value(name: str, *arguments: Any, digits: int = 50) -> Any:
    """The same functions as an mpmath number with ``digits`` correct digits, despite cancellation.

    >>> mpmath.nstr(precise_value("h_d", "0.1", "0.1000000001", digits=30), 20)
    '2.7777777765432098773e-20'
    """
    wanted = mpmath.libmp.dps_to_prec(require("digits", digits, Integers(1, 5000)))
    exact = _read_exactly(arguments)
    if name.lower() in {"h_d", "kl"} and len(exact) == 2 and exact[0] == exact[1]:
        enclosure(name, *exact)
        return mpmath.mpf(0)  # no ball around 0 has a correct digit
    bits = wanted + 32
    while (value := enclosure(name, *exact, bits=bits)).rel_accuracy_bits() < wanted:
        if value.mid() == arb.pos_inf():
            return mpmath.inf
        if bits == MOST_BITS:
            raise InputError(f"{digits} digits of this value need more than {MOST_BITS} bits")
        bits = min(2 * bits, MOST_BITS)
    if not value.is_finite():
        return mpmath.inf
    with mpmath.workprec(wanted):
        return mpmath.mpf(tuple(map(int, value.mid().man_exp())))


def _read_exactly(arguments: tuple[Any, ...]) -> list[Any]:
    try:
        return [Fraction(value) if isinstance(value, str) else value for value in arguments]
    except (ValueError, ZeroDivisionError) as error:
        raise InputError(f"not a number: {error}") from None
