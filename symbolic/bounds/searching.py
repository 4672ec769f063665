"""A bound as a function of one parameter: sweeps, and the smallest size that reaches a target."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from symbolic.bound import Bound
from symbolic.bounds.catalogue import find_bound
from symbolic.errors import InputError
from symbolic.parameters import Integers, ListOf, Reals, require, resolve

MOST_POINTS = 10_000
SWEEP_POINTS = Integers(2, MOST_POINTS)

# A search tries this many of the smallest sizes one by one, and then zooms in by grids.
TRIED_IN_TURN = 200
ZOOM_POINTS = 48
# A bound may be undefined at most sizes: a setup can need K to be a multiple of M.
LONGEST_HOLE = 64


@dataclass(frozen=True)
class SweepPoint:
    """A bound's result at one setting. Where an assumption fails, ``refusal`` says which."""

    setting: Any
    result: dict[str, Any]
    refusal: str | None = None


@dataclass(frozen=True)
class Solution:
    """The smallest ``size`` found to reach the target, and the bound's ``value`` there.

    If none does, ``reached`` is false and these give the lowest value seen. ``certain`` says that
    the answer covers every size: each smaller one was tried, or the bound is known never to rise.
    """

    reached: bool
    size: int
    value: float
    certain: bool


class _Curve:
    """A bound with every parameter but one fixed."""

    def __init__(self, bound: Bound, key: str, fixed: Mapping[str, Any]) -> None:
        if key in fixed:
            raise InputError(f"{key} is the parameter to vary, so do not also give {key}=")
        varied = [parameter for parameter in bound.parameters if parameter.name == key]
        others = [parameter for parameter in bound.parameters if parameter.name != key]
        if not varied:
            names = ", ".join(parameter.name for parameter in others)
            raise InputError(f"{bound.name} has no key {key!r}; its keys are {names}")
        self.bound, self.parameter = bound, varied[0]
        self.fixed = resolve(others, fixed, owner=bound.name)

    def at(self, setting: Any) -> SweepPoint:
        try:
            result = self.bound.compute(**self.fixed, **{self.parameter.name: setting})
        except InputError as error:
            return SweepPoint(setting, {}, str(error))
        return SweepPoint(setting, result)


def sweep_bound(name: str, key: str, settings: Iterable[Any], /, **fixed: Any) -> list[SweepPoint]:
    """Evaluate a bound at each of the ``settings`` of its parameter ``key``.

    >>> [round(point.result["value"], 3) for point in sweep_bound("kl-inverse", "c", [0, 1], q=0)]
    [0.0, 0.632]
    """
    curve = _Curve(find_bound(name), key, fixed)
    checked = [curve.parameter.read(setting) for setting in settings]
    if not 1 <= len(checked) <= MOST_POINTS:
        raise InputError(f"a sweep takes 1 to {MOST_POINTS} settings; got {len(checked)}")
    points = [curve.at(setting) for setting in checked]
    if all(point.refusal for point in points):
        raise InputError(points[0].refusal)
    return points


def spaced_settings(
    bound: Bound, key: str, low: Any, high: Any, *, points: int, logarithmic: bool
) -> list[float]:
    """Evenly spaced settings of ``key``, rounded and without repeats if it is a whole number."""
    points = require("the number of points", points, SWEEP_POINTS)
    ends = Reals(0, 1e300, open_low=True) if logarithmic else Reals(-1e300, 1e300)
    low, high = (require(f"each end of the range of {key}", end, ends) for end in (low, high))
    settings = (np.geomspace if logarithmic else np.linspace)(low, high, points).tolist()
    domains = [parameter.domain for parameter in bound.parameters if parameter.name == key]
    if any(isinstance(d.item if isinstance(d, ListOf) else d, Integers) for d in domains):
        return list(dict.fromkeys(map(round, settings)))
    return [float(f"{setting:.12g}") for setting in settings]


def solve_bound(name: str, key: str, target: float, /, **fixed: Any) -> Solution:
    """Find the smallest whole ``key``, such as n or K, at which a bound is at most ``target``.

    >>> solve_bound("svm-rademacher-client", "n", 0.11, K=2, theta=1, rho=1, centre=1).size
    331
    """
    curve = _Curve(find_bound(name), key, fixed)
    target, sizes = require("target", target, Reals()), curve.parameter.domain
    if not isinstance(sizes, Integers):
        raise InputError(
            f"only a whole number, such as n or K, can be solved for; {key} is {sizes}"
        )
    search = _Search(curve, sizes, target)
    if key in curve.bound.falls_with:
        search.bisect()
        return search.solution(certain=True)
    in_turn = range(sizes.low, min(sizes.low + TRIED_IN_TURN, sizes.high + 1))
    if any(search.value(size) <= target for size in in_turn) or in_turn[-1] == sizes.high:
        return search.solution(certain=True)
    search.zoom(in_turn[-1])
    return search.solution(certain=False)


class _Search:
    def __init__(self, curve: _Curve, sizes: Integers, target: float) -> None:
        self.curve, self.sizes, self.target = curve, sizes, target
        self.seen: dict[int, SweepPoint] = {}

    def value(self, size: int) -> float:
        if size not in self.seen:
            self.seen[size] = self.curve.at(size)
        return float(self.seen[size].result.get("value", np.inf))

    def bisect(self) -> None:
        low, high = self.sizes.low, self.sizes.high
        if self.value(high) <= self.target:
            while low < high:
                middle = (low + high) // 2
                low, high = (
                    (low, middle) if self.value(middle) <= self.target else (middle + 1, high)
                )

    def zoom(self, low: int) -> None:
        """Close in on the first size that reaches the target or, failing that, the lowest value."""
        high = self.sizes.high
        spacing: Callable[..., np.ndarray] = np.geomspace
        count = 4 * high.bit_length()
        while True:
            grid = sorted({low, high, *map(int, spacing(low, high, count))})
            values = []
            for size in grid:
                values.append(self._past_holes(size))
                if values[-1] <= self.target:
                    break
            if high - low < ZOOM_POINTS or min(values) == np.inf:
                return
            best = int(np.argmin(values))
            # Two steps back, because a rounded-up dimension makes some bounds saw-toothed.
            low, high = grid[max(best - 2, 0)], grid[min(best + 1, len(values) - 1)]
            spacing, count = (
                np.linspace,
                2 * ZOOM_POINTS if high - low < ZOOM_POINTS else ZOOM_POINTS,
            )

    def _past_holes(self, size: int) -> float:
        following = range(size, min(size + LONGEST_HOLE, self.sizes.high + 1))
        return next((value for value in map(self.value, following) if value < np.inf), np.inf)

    def solution(self, *, certain: bool) -> Solution:
        size = min(self.seen, key=lambda size: (max(self.value(size), self.target), size))
        if refusal := self.seen[size].refusal:
            raise InputError(refusal)
        return Solution(self.value(size) <= self.target, size, self.value(size), certain)
