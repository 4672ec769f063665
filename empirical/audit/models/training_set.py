"""What a learner receives in one run, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeAlias

from empirical.audit.groups import Floats, Indices


@dataclass(frozen=True, kw_only=True)
class TrainingSet:
    """The training rows of one run, client after client.

    ``labels`` count from 0 up to ``classes``, which is that of the whole federation. Client k has
    the rows from ``starts[k]`` to ``starts[k + 1]``, and the share ``weights[k]`` of an average.
    """

    features: Any
    labels: Indices
    starts: Indices
    weights: Floats
    classes: int
    seed: int

    @property
    def clients(self) -> list[tuple[Any, Indices]]:
        """Each client's (features, labels)."""
        return [
            (self.features[start:end], self.labels[start:end])
            for start, end in pairwise(self.starts)
        ]


# From rows of features to one class index, or one score per class, for each.
Predictor: TypeAlias = Callable[[Any], Any]
TrainingFunction: TypeAlias = Callable[[TrainingSet], Predictor]
