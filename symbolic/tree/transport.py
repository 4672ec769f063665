"""Wasserstein-1 distances between laws on a finite metric space."""

import warnings
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from symbolic.errors import InputError
from symbolic.tree.inputs import Floats, first_index, read_numbers, require_size, subscript

MOST_METRIC_POINTS = 512
MOST_TRANSPORT_PROBLEMS = 50_000
MOST_SIMPLEX_ITERATIONS = 1_000_000
# Rounding in a law is carried over the longest distance, and weighed against the shortest.
MOST_DISTANCE_RATIO = 1e8
ROUNDING = 1e-12
DUALITY_GAP = 1e-9


class Metric(Protocol):
    """A metric on the hypotheses, which index the last axis of every argument."""

    def transport_cost(self, differences: Floats) -> Floats:
        """W1 for each difference of two measures of equal mass."""

    def lipschitz(self, functions: Floats) -> Floats:
        """The smallest Lipschitz constant of each function."""


class DiscreteMetric:
    """Distinct hypotheses are at distance 1, so W1 is the total variation."""

    def transport_cost(self, differences: Floats) -> Floats:
        return np.asarray(np.abs(differences).sum(axis=-1) / 2)

    def lipschitz(self, functions: Floats) -> Floats:
        return np.asarray(np.ptp(functions, axis=-1))


@dataclass(frozen=True, eq=False)
class LineMetric:
    """Hypotheses on a line: ``order`` sorts them, and ``spacings`` separate neighbours."""

    order: np.ndarray[Any, np.dtype[np.intp]]
    spacings: Floats

    def transport_cost(self, differences: Floats) -> Floats:
        crossing = np.cumsum(differences[..., self.order], axis=-1)[..., :-1]
        return np.asarray(np.abs(crossing) @ self.spacings)

    def lipschitz(self, functions: Floats) -> Floats:
        slopes = np.abs(np.diff(functions[..., self.order])) / self.spacings
        return np.asarray(slopes.max(axis=-1, initial=0.0))


@dataclass(frozen=True, eq=False)
class GeneralMetric:
    """Any table of distances; each W1 is a linear programme."""

    distances: Floats

    def transport_cost(self, differences: Floats) -> Floats:
        problems = differences.size // len(self.distances)
        require_size("this metric", problems, "transport problems a node", MOST_TRANSPORT_PROBLEMS)
        rows = differences.reshape(problems, len(self.distances))
        return np.array([self._cost(row) for row in rows]).reshape(differences.shape[:-1])

    def _cost(self, difference: Floats) -> float:
        # Under a metric, mass that the two measures share never has to move.
        surplus, deficit = difference[difference > 0], -difference[difference < 0]
        if surplus.size == 0 or deficit.size == 0:
            return 0.0
        costs = self.distances[np.ix_(difference > 0, difference < 0)]
        plan, _ = optimal_plan(surplus / surplus.sum(), deficit / deficit.sum(), costs)
        return float(surplus.sum() * (plan * costs).sum())

    def lipschitz(self, functions: Floats) -> Floats:
        steepest = np.zeros(functions.shape[:-1])
        for point in range(1, len(self.distances)):
            rises = np.abs(functions[..., :point] - functions[..., point, None])
            steepest = np.maximum(steepest, (rises / self.distances[point, :point]).max(axis=-1))
        return steepest


def optimal_plan(sources: Floats, sinks: Floats, costs: Floats) -> tuple[Floats, Floats]:
    """The cheapest plan between two probability vectors, and the potentials of the sources.

    The plan is returned only if it is feasible and the dual value of the potentials meets its cost.
    """
    if min(costs.shape) == 1:
        return np.outer(sources, sinks), costs[:, 0]

    import ot

    scale = costs.max()
    with warnings.catch_warnings():
        # POT only warns when it stops early. The certificate below decides.
        warnings.simplefilter("ignore")
        plan, log = ot.emd(
            sources, sinks, costs / scale, numItermax=MOST_SIMPLEX_ITERATIONS, log=True
        )
    potentials = log["u"] * scale
    primal = (plan * costs).sum()
    dual = sources @ potentials + sinks @ (costs - potentials[:, None]).min(axis=0)
    dual_rounding = np.finfo(float).eps * np.abs(potentials).max()
    misplaced = np.abs(plan.sum(axis=1) - sources).sum() + np.abs(plan.sum(axis=0) - sinks).sum()
    if not (misplaced <= ROUNDING and abs(primal - dual) + dual_rounding <= DUALITY_GAP * primal):
        raise InputError(
            f"the transport solver's plan is not provably optimal (cost {primal:.6g}, dual value "
            f"{dual:.6g}); the distances involved run from {costs.min():g} to {scale:g}"
        )
    return plan, potentials


def read_metric(table: Any, hypotheses: int) -> Metric:
    """Check the metric axioms, and pick the fastest exact way to transport under ``table``."""
    if table is None:
        return DiscreteMetric()
    require_size("a metric table", hypotheses, "hypotheses", MOST_METRIC_POINTS)
    distances = read_numbers("metric", table)
    if distances.shape != (hypotheses, hypotheses):
        raise InputError(
            f"metric must be a {hypotheses} by {hypotheses} table, one row per row of the loss; "
            f"its shape is {distances.shape}"
        )
    _require_metric_axioms(distances)
    if np.array_equal(distances, 1 - np.eye(hypotheses)):
        return DiscreteMetric()
    shortest, longest = distances[distances > 0].min(), distances.max()
    if longest / MOST_DISTANCE_RATIO > shortest:
        raise InputError(
            f"the metric's distances run from {shortest:g} to {longest:g}; past a ratio of "
            f"{MOST_DISTANCE_RATIO:g}, rounding would swamp the transport costs"
        )
    positions = distances[distances[0].argmax()]
    if np.allclose(np.abs(positions[:, None] - positions), distances, rtol=ROUNDING, atol=0):
        order = np.argsort(positions)
        return LineMetric(order, distances[order[:-1], order[1:]])
    return GeneralMetric(distances)


def _require_metric_axioms(distances: Floats) -> None:
    def require(holds: np.ndarray[Any, np.dtype[np.bool_]], axiom: str) -> None:
        if not holds.all():
            index = first_index(~holds)
            raise InputError(
                f"metric is not a metric: {axiom}, and metric{subscript(index)} "
                f"is {distances[index]:g}"
            )

    same = np.eye(len(distances), dtype=bool)
    require(np.isfinite(distances), "distances must be finite")
    require(~same | (distances == 0), "a hypothesis must be at distance 0 from itself")
    require(same | (distances > 0), "distinct hypotheses must be at a positive distance")
    require(np.isclose(distances, distances.T, rtol=ROUNDING, atol=0), "it must be symmetric")
    for middle, row in enumerate(distances):
        require(
            distances <= (row[:, None] + row) * (1 + ROUNDING),
            f"the triangle inequality fails by way of hypothesis {middle}",
        )
