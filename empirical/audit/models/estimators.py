"""scikit-learn classifiers, fitted on each client or on all training rows together."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from empirical.audit.groups import Floats, Indices
from empirical.audit.models.training_set import Predictor, TrainingSet
from symbolic.errors import InputError


@dataclass(frozen=True)
class PerClient:
    """One round: each client fits a copy, and the server averages probabilities, or else votes."""

    estimator: Any

    def __call__(self, training: TrainingSet) -> Predictor:
        with self._naming_the_cause():
            fitted = [_fit(self.estimator, *client, training) for client in training.clients]

        def average(features: Any) -> Any:
            with self._naming_the_cause():
                weighted = zip(training.weights, fitted, strict=True)
                return sum(share * predict(features) for share, predict in weighted)

        return average

    @contextmanager
    def _naming_the_cause(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except ValueError as error:
            raise InputError(
                f"{type(self.estimator).__name__} failed with the rows of one client ({error}). If "
                "clients are too small for it, Pooled(estimator) fits it once on all their rows"
            ) from error


@dataclass(frozen=True)
class Pooled:
    """Fit a scikit-learn classifier once on all clients' training rows, each row counting alike."""

    estimator: Any

    def __call__(self, training: TrainingSet) -> Predictor:
        return _fit(self.estimator, training.features, training.labels, training)


def _fit(estimator: Any, features: Any, labels: Indices, training: TrainingSet) -> Predictor:
    """The predictor gives a probability for each class of the whole federation."""
    from sklearn.base import clone, is_regressor

    if is_regressor(estimator):
        raise InputError(f"{type(estimator).__name__} is a regressor; audit a table of its losses")
    present, local_labels = np.unique(labels, return_inverse=True)
    model = None
    if len(present) > 1:
        model = clone(estimator)
        unseeded = [
            name
            for name, value in model.get_params().items()
            if name.endswith("random_state") and value is None
        ]
        model.set_params(**dict.fromkeys(unseeded, training.seed)).fit(features, local_labels)

    def predict(rows: Any) -> Floats:
        probabilities = np.zeros((len(rows), training.classes))
        if model is None:
            probabilities[:, present] = 1
        elif hasattr(model, "predict_proba"):
            probabilities[:, present] = model.predict_proba(rows)
        else:
            probabilities[np.arange(len(rows)), present[model.predict(rows)]] = 1
        return probabilities

    return predict
