"""A replayed proof, and the cells in it, put into words."""

from collections.abc import Mapping, Sequence
from typing import Any

from flint import fmpq

from symbolic.derivation import Step
from symbolic.prover.cells import Cell
from symbolic.prover.checker import CheckedStep
from symbolic.prover.forms import Form
from symbolic.prover.goals import Positivity

MOST_STEPS = 24
MOST_TERMS_SHOWN = 14


def _describe_bound(wall: Form) -> str:
    """``wall > 0`` with each term on the side where it is positive, as in ``y < x``."""
    if len(wall.variables) == 1:
        [name], slope = wall.variables, wall.terms[wall.leading]
        end = -wall.terms.get((), fmpq(0)) / slope
        return f"{end} < {name}" if slope > 0 else f"{name} < {end}"
    smaller = Form({monomial: -c for monomial, c in wall.terms.items() if c < 0})
    return f"{smaller} < {wall + smaller}"


def describe_cell(cell: Cell) -> list[str]:
    fixed = [f"{name} = {form}" for name, form in cell.coordinates.items() if name not in cell.free]
    return fixed + [_describe_bound(wall) for wall, _ in cell.facets]


def _describe_move(move: Mapping[str, Any], wall: str) -> str:
    if "direction" in move:
        direction = move["direction"]
        along = " and ".join(
            f"{name} {'rises' if n > 0 else 'falls'}" for name, n in direction.items()
        )
        if move["rule"] == "concave":
            return f"it is concave in {', '.join(direction)}, so it is least at an end"
        return f"it grows as {along}, so check that slope and the limit where such lines start"
    if move["rule"] == "balls":
        boxes = move["cuts"].count(".")
        return f"Arb enclosures show it on {boxes} {'box' if boxes == 1 else 'boxes'}"
    return {
        "split": f"split at {wall}",
        "expand": "write the difference of the sides with explicit logarithms",
        "exact": "exact algebra settles it",
        "coefficients": "no Bernstein coefficient is negative",
        "factor": "clear denominators, factor, and find the sign of each factor",
        "sum": "take it as a sum of two non-negative parts",
        "power": f"move terms across and raise both sides to the power {move.get('exponent')}",
        "logarithm": "move terms across and take logarithms",
        "exclude": "an assumption fails throughout, so there is nothing to show",
        "assume": f"subtract {move.get('times')} times a quantity assumed non-negative",
    }[move["rule"]]


def _as_sympy(form: Form) -> Any:
    import sympy  # only reports need it, and it is slow to import

    def raised(atom: Any, power: Any) -> Any:
        if atom.kind == "variable":
            return sympy.Symbol(str(atom)) ** power
        inner = _as_sympy(atom.argument)
        if atom.kind == "exp":
            return sympy.exp(inner * power)
        return (sympy.log(inner) if atom.kind == "log" else inner) ** power

    return sympy.Add(
        *(
            sympy.Mul(sympy.Rational(str(c)), *(raised(a, sympy.Rational(n)) for a, n in monomial))
            for monomial, c in form.terms.items()
        )
    )


def _as_latex(goal: Positivity) -> str:
    import sympy

    long = len(goal.form.terms) > MOST_TERMS_SHOWN
    shown = (
        Form(dict(list(goal.form.terms.items())[: MOST_TERMS_SHOWN // 2])) if long else goal.form
    )
    formula = sympy.latex(_as_sympy(shown), ln_notation=True) + (r" + \cdots" if long else "")
    return str(formula + (" > 0" if goal.strict else r" \geq 0"))


def narrate(trail: Sequence[CheckedStep]) -> list[Step]:
    """The steps on the largest cells, with a count of those left out."""
    steps, on_main_cell, told = [], False, set()
    for step in trail:
        goal = step.goal
        if step.depth == 0:
            on_main_cell = len(goal.cell.free) == len(trail[0].goal.cell.free)
        routine = isinstance(goal, Positivity) and goal.form.degree <= 1 and "then" not in step.move
        if routine or not on_main_cell or goal in told or len(steps) == MOST_STEPS:
            continue
        told.add(goal)
        place = ", ".join(describe_cell(goal.cell))
        how = _describe_move(step.move, f"{step.move.get('wall')} = 0")
        reason = f"Where {place}: {how}." if place else f"{how[0].upper()}{how[1:]}."
        steps.append(Step(reason, _as_latex(goal) if isinstance(goal, Positivity) else "", True))
    if len(trail) > len(steps):
        rest = len(trail) - len(steps)
        steps.append(
            Step(f"The edges, the corners and what else is left: {rest} more steps.", "", True)
        )
    return steps
