"""The one-round SVM: each client trains alone, and the server averages the weights once."""

from typing import Any

import numpy as np

from empirical.audit.groups import Floats, Indices
from empirical.audit.models.training_set import Predictor, TrainingSet
from empirical.svm.learner import Learner
from empirical.svm.training import train_svm


def train_one_round_svm(
    training: TrainingSet, *, gamma: float | None, dimension: int, **learner_settings: Any
) -> Predictor:
    """Linear, or on random Fourier features given ``gamma``. Each class against the rest."""
    learner = Learner(**learner_settings)
    embed: Predictor = np.asarray
    if gamma is not None:
        from sklearn.kernel_approximation import RBFSampler

        sampler = RBFSampler(gamma=gamma, n_components=dimension, random_state=training.seed)
        embed = sampler.fit(training.features).transform
    rows = embed(training.features)
    # With two classes one score decides, and that of the first class stays at 0.
    targets = range(1 if training.classes == 2 else 0, training.classes)
    weights, intercepts = np.zeros((rows.shape[1], training.classes)), np.zeros(training.classes)
    for client, share in enumerate(training.weights):
        own = slice(training.starts[client], training.starts[client + 1])
        for target in targets:
            signs = np.where(training.labels[own] == target, 1, -1)
            model = train_svm(rows[own], signs, learner, seed=training.seed + client)
            weights[:, target] += share * model.weights
            intercepts[target] += share * model.intercept

    def predict(features: Floats) -> Indices:
        return np.asarray(np.argmax(embed(features) @ weights + intercepts, axis=1))

    return predict
