"""Experiment 1: two clients, and two balls of labelled points."""

from collections.abc import Mapping
from typing import Any

from empirical.experiment import Experiment
from empirical.results import HETEROGENEOUS, HOMOGENEOUS, Measurements
from empirical.svm.federation import ClientData
from empirical.svm.mixtures import DIMENSION, DISTANCES, RADII, Mixture, require_room
from empirical.svm.trials import Variants, majority_warnings, measure_arm, run_pairs, svm_parameters
from empirical.trials.execution import Execution
from empirical.trials.trial import Outcome, Settings
from symbolic.parameters import Parameter

# Each client's weights on the two balls.
WEIGHTS = {HETEROGENEOUS: ((1, 0), (0, 1)), HOMOGENEOUS: ((0.5, 0.5), (0.5, 0.5))}


def two_balls(settings: Settings) -> Mixture:
    centres = (-settings["centre"], settings["centre"])
    return Mixture(centres=centres, dimension=settings["d"], rho=settings["rho"])


def draw_arms(settings: Settings, run: int) -> dict[str, list[ClientData]]:
    """Both arms' clients, from the same base points and labels."""
    mixture, points = two_balls(settings), max(settings["n"])
    bases = [
        mixture.draw(points, settings["seed"], "balls", run, client, dtype=settings["precision"])
        for client in range(2)
    ]
    return {arm: list(map(mixture.place, bases, weights)) for arm, weights in WEIGHTS.items()}


def trial(settings: Settings, run: int) -> Outcome:
    mixture = two_balls(settings)
    arms = draw_arms(settings, run)
    return {arm: measure_arm(clients, mixture, settings, run) for arm, clients in arms.items()}


def measure(
    settings: Mapping[str, Any], execution: Execution, variants: Variants = ({},)
) -> Measurements:
    require_room(clients=2, points=max(settings["n"]), dimension=settings["d"])
    cells = run_pairs(trial, settings, variants, execution=execution, label="balls")
    return Measurements(cells=cells, warnings=majority_warnings(cells, Mixture.majority_risk))


EXPERIMENT = Experiment(
    name="balls",
    summary="Experiment 1: an SVM on two balls, which two clients keep apart or mix",
    parameters=(
        *svm_parameters(runs=300, step=0.005, epochs=300),
        DIMENSION,
        Parameter("rho", "each ball's radius", RADII, 2.0),
        Parameter("centre", "each centre's distance from the origin", DISTANCES, 2.0),
    ),
    measure=measure,
)
