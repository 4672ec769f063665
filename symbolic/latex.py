"""Expressions as LaTeX, with natural logarithms written ln."""

from typing import Any

import sympy


def shown(expression: Any) -> str:
    return str(sympy.latex(expression, ln_notation=True))
