"""Multinomial logistic regression by FedAvg, with local SGD."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit
from scipy import special

from empirical.audit.groups import Floats, Indices
from empirical.audit.models.training_set import Predictor, TrainingSet

_compiled: Callable[[Callable[..., Any]], Any] = njit(cache=True, fastmath={"reassoc", "contract"})


def train_logistic(training: TrainingSet, *, rounds: int, epochs: int, step: float) -> Predictor:
    """Every client takes part in every round, and visits its rows in a fresh order each time.

    The step is in units of one over the rows' mean squared length, so that it suits any number of
    features. It falls linearly over the rounds, so that the last rows visited leave no mark.
    """
    rows = _with_intercept(training.features)
    step /= np.einsum("ij,ij->", rows, rows) / len(rows)
    rng = np.random.default_rng(training.seed)
    model = np.zeros((training.classes, rows.shape[1]))
    for done in range(rounds):
        draws = rng.random(len(rows))
        this_step = step * (1 - done / rounds)
        model = fedavg_round(
            model,
            rows,
            training.labels,
            training.starts,
            training.weights,
            draws,
            epochs,
            this_step,
        )
    return lambda features: special.softmax(_with_intercept(features) @ model.T, axis=1)


def _with_intercept(features: Floats) -> Floats:
    return np.ascontiguousarray(np.column_stack([features, np.ones(len(features))]))


@_compiled
def fedavg_round(
    model: Floats,
    rows: Floats,
    labels: Indices,
    starts: Indices,
    weights: Floats,
    draws: Floats,
    epochs: int,
    step: float,
) -> Floats:
    """The weighted mean of the local models. The uniform ``draws`` shuffle each client's rows."""
    classes, width = model.shape
    mean, local = np.zeros((classes, width)), np.zeros((classes, width))
    odds, order = np.zeros(classes), np.zeros(len(rows), np.intp)
    for client in range(len(weights)):
        start, end = starts[client], starts[client + 1]
        for row in range(start, end):
            place = start + int(draws[row] * (row - start + 1))
            order[row] = order[place]
            order[place] = row
        for label in range(classes):
            for column in range(width):
                local[label, column] = model[label, column]
        for _ in range(epochs):
            for row in order[start:end]:
                largest, total = -np.inf, 0.0
                for label in range(classes):
                    score = 0.0
                    for column in range(width):
                        score += local[label, column] * rows[row, column]
                    odds[label], largest = score, max(largest, score)
                for label in range(classes):
                    odds[label] = np.exp(odds[label] - largest)
                    total += odds[label]
                for label in range(classes):
                    move = step * ((label == labels[row]) - odds[label] / total)
                    for column in range(width):
                        local[label, column] += move * rows[row, column]
        for label in range(classes):
            for column in range(width):
                mean[label, column] += weights[client] * local[label, column]
    return mean
