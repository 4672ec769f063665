"""One round: every client trains, the server averages, and the result is measured."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from empirical.svm.learner import Learner, LinearModel, average_models

# Rows are drawn and multiplied in blocks of this many. The rounding of a matrix product depends on
# its shape, so only fixed shapes give a cell the same bits whatever else is on the grid.
BLOCK = 100

MEASURES = (
    "gap",
    "risk",
    "train_risk",
    "train_error",
    "hinge_gap",
    "hinge_risk",
    "hinge_train_risk",
    "norm",
    "largest_local_norm",
    "largest_local_intercept",
)


def whole_blocks(points: int) -> int:
    return -(-points // BLOCK) * BLOCK


@dataclass(frozen=True)
class ClientData:
    """Whole blocks of rows. A client with n points holds the first n."""

    features: NDArray[Any]
    labels: NDArray[np.int8]


class Population(Protocol):
    """The pooled distribution of all clients."""

    def risks(self, model: LinearModel) -> tuple[float, float]:
        """The 0-1 risk and the hinge risk."""


def nested_gram(rows: NDArray[Any]) -> NDArray[Any]:
    """The Gram matrix's lower triangle, in blocks: no later block changes a bit of the others."""
    gram = np.zeros((len(rows), len(rows)), rows.dtype)
    for start in range(0, len(rows), BLOCK):
        end = start + BLOCK
        gram[start:end, :end] = rows[start:end] @ rows[:end].T
    return gram


def train_prefixes(
    client: ClientData, plans: Sequence[tuple[Learner, int]], *, seed: int
) -> list[LinearModel]:
    """One model for each (learner, n), all from one Gram matrix."""
    # Imported here, so that listing the experiments does not load Numba.
    from empirical.svm.training import train_svm, uses_gram

    features, labels = client.features, client.labels
    served = [n for learner, n in plans if uses_gram(features[:n], learner)]
    gram = nested_gram(features[: whole_blocks(max(served, default=0))])
    return [
        train_svm(features[:n], labels[:n], learner, seed=seed, gram=gram if n in served else None)
        for learner, n in plans
    ]


def measure_round(
    clients: Sequence[ClientData],
    local_models: Sequence[LinearModel],
    population: Population,
    *,
    n: int,
    theta: float,
) -> list[float]:
    """The values of MEASURES for the average of ``local_models``."""
    model = average_models(local_models)
    margins = np.concatenate(
        [each.labels[:n] * model.scores(each.features[:n]) for each in clients]
    )
    risk, hinge_risk = population.risks(model)
    train_risk = np.count_nonzero(margins < theta) / margins.size
    hinge_train_risk = np.maximum(0, 1 - margins).mean()
    values = {
        "gap": risk - train_risk,
        "risk": risk,
        "train_risk": train_risk,
        "train_error": np.count_nonzero(margins < 0) / margins.size,
        "hinge_gap": hinge_risk - hinge_train_risk,
        "hinge_risk": hinge_risk,
        "hinge_train_risk": hinge_train_risk,
        "norm": model.norm,
        "largest_local_norm": max(local.norm for local in local_models),
        "largest_local_intercept": max(abs(local.intercept) for local in local_models),
    }
    return [float(values[name]) for name in MEASURES]
