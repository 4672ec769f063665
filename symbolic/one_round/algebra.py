"""The exact checks that the one-round derivations rest on. False means not shown."""

import sympy


def same(left: sympy.Expr, right: sympy.Expr) -> bool:
    difference = sympy.sympify(left - right)
    return bool(sympy.cancel(difference) == 0 or sympy.simplify(difference) == 0)


def sign_on_unit_square(expression: sympy.Expr, *variables: sympy.Symbol) -> sympy.Expr:
    """A rational function on (0, 1) in each variable, factored over odds so that its sign shows."""
    odds = {variable: sympy.Dummy(positive=True) for variable in variables}
    return sympy.factor(sympy.factor(expression).subs({x: t / (1 + t) for x, t in odds.items()}))


def falls_to_zero(expression: sympy.Expr, x: sympy.Symbol) -> bool:
    """Whether it is positive for all x > 0, because it decreases toward a limit of 0."""
    slope = sympy.factor(expression.diff(x))
    return bool(slope.is_negative and sympy.limit(expression, x, sympy.oo) == 0)
