"""Synthetic clients: round clouds on a line, labelled by one direction, with exact risks.

A point is x = centre * e1 + g, where g has the same law in every direction, and its label is the
sign of <w, g> for w = (-0.2, 1, ..., 1).
"""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray
from scipy import special

from empirical.svm.federation import ClientData, whole_blocks
from empirical.svm.learner import LinearModel
from empirical.trials.seeds import trial_rng
from symbolic.errors import InputError
from symbolic.parameters import Integers, Parameter, Reals

LAWS = ("ball", "gaussian")
MOST_COORDINATES = 5 * 10**7
DIMENSION = Parameter("d", "the dimension", Integers(2, 10_000), 100)
RADII = Reals(1e-6, 1e6)
DISTANCES = Reals(0, 1e6)


def require_room(*, clients: int, points: int, dimension: int) -> None:
    """Refuse a sample too large to hold."""
    if (size := clients * whole_blocks(points) * dimension) > MOST_COORDINATES:
        raise InputError(
            f"{clients} clients with n={points} and d={dimension} hold {size:,} coordinates; "
            f"the limit is {MOST_COORDINATES:,}"
        )


@dataclass(frozen=True)
class BasePoints:
    """One client's g and labels, and for each point the uniform number that picks its cloud."""

    offsets: NDArray[Any]
    labels: NDArray[np.int8]
    picks: NDArray[np.float64]


@dataclass(frozen=True, kw_only=True)
class Mixture:
    """Clouds of equal weight. Under ``ball`` g is uniform in a ball of radius ``rho``; under
    ``gaussian`` its length is |N(0, rho^2)|."""

    centres: tuple[float, ...]
    dimension: int
    rho: float
    law: str = "ball"

    majority_risk = 0.5

    @functools.cached_property
    def direction(self) -> NDArray[np.float64]:
        """The unit vector that labels the points."""
        direction = np.ones(self.dimension)
        direction[0] = -0.2
        return direction / np.linalg.norm(direction)

    def draw(self, points: int, seed: int, *identity: str | int, dtype: DTypeLike) -> BasePoints:
        """At least ``points`` base points. A smaller draw is a prefix of a larger one."""
        points = whole_blocks(points)
        offsets = trial_rng(seed, *identity, "direction").standard_normal((points, self.dimension))
        uniform, picks = trial_rng(seed, *identity, "length and cloud").random((points, 2)).T
        if self.law == "ball":
            lengths = uniform ** (1 / self.dimension)
        else:
            lengths = -special.ndtri((1 - uniform) / 2)
        labels = np.where(np.vecdot(offsets, self.direction) > 0, 1, -1).astype(np.int8)
        offsets *= (self.rho * lengths / np.sqrt(np.vecdot(offsets, offsets)))[:, None]
        return BasePoints(offsets.astype(dtype), labels, picks)

    def place(self, base: BasePoints, weights: ArrayLike) -> ClientData:
        """The data of a client that draws from the clouds with these ``weights``."""
        edges = np.cumsum(weights)
        clouds = np.searchsorted(edges / edges[-1], base.picks, side="right")
        features = base.offsets.copy()
        features[:, 0] += np.array(self.centres)[clouds]
        return ClientData(features, base.labels)

    def enclosing_ball(self, weights: ArrayLike) -> tuple[float, float]:
        """The centre and radius of the smallest ball around the balls that have weight."""
        held = np.array(self.centres)[np.asarray(weights) > 0]
        return (held.min() + held.max()) / 2, self.rho + np.ptp(held) / 2

    def risks(self, model: LinearModel) -> tuple[float, float]:
        """The 0-1 and the hinge risk, to about 1e-4, with no test sample.

        Only g's part in the plane of w and the model matters. Given that part's length, the margin
        is +-o + a cos(psi), where o is the score at the centre and psi is uniform on a half circle.
        The integral over psi has a closed form, which leaves a quadrature over the length.
        """
        lengths, probabilities = _planar_lengths(self.law, self.dimension)
        norm = max(model.norm, 1e-100)
        angle = np.arccos(np.clip(model.weights @ self.direction / norm, -1, 1))
        at_centres = model.weights[0] * np.array(self.centres) + model.intercept
        # Axes: the level (0, then 1), the centre and the label, the length.
        room = (np.array([[0], [1]]) - np.concatenate([at_centres, -at_centres]))[..., None]
        amplitude = norm * self.rho * lengths
        edge = np.arccos(np.clip(room / amplitude, -1, 1))
        # The margin is under the level for psi in (-pi, -edge) and in (edge, 2 pi - edge).
        first, last = angle - np.pi / 2, angle + np.pi / 2
        left, start, end = np.clip([-edge, edge, 2 * np.pi - edge], first, last)
        arc = left - first + end - start
        cosines = np.sin(left[1]) - np.sin(first) + np.sin(end[1]) - np.sin(start[1])
        hinge = room[1] * arc[1] - amplitude * cosines
        weights = probabilities / np.pi
        return float(np.mean(arc[0] @ weights)), float(np.mean(hinge @ weights))


@functools.lru_cache(maxsize=64)
def _planar_lengths(law: str, dimension: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Quadrature nodes and weights for the length of g's part in a plane, at rho = 1."""
    nodes, weights = special.roots_sh_legendre(160)
    if law == "ball":
        return np.sqrt(1 - nodes ** (2 / dimension)), weights
    # A unit vector's part in a plane has a squared length of law Beta(1, d/2 - 1).
    squares = 1 - nodes ** (2 / (dimension - 2)) if dimension > 2 else np.ones_like(nodes)
    lengths = np.geomspace(8, 1e-8, 4000)
    longer = special.erfc(lengths[:, None] / np.sqrt(2 * squares)) @ weights
    return np.interp(nodes, longer, lengths), weights
