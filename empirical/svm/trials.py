"""What the SVM experiments share: their keys, the body of a trial, and the cells that result."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from empirical.experiment import SEED, runs_parameter
from empirical.results import Cell, paired_cell
from empirical.svm.federation import MEASURES, ClientData, Population, measure_round, train_prefixes
from empirical.svm.learner import Learner, LinearModel, learner_parameters
from empirical.trials.execution import Execution
from empirical.trials.runner import run_trials
from empirical.trials.seeds import trial_rng
from empirical.trials.trial import Settings, TrialFunction
from symbolic.parameters import Choice, Integers, ListOf, Parameter, Reals

PAPER_GRID = (100, 200, 400, 500, 700, 900, 1000)
# A model that beats the majority class by less than this has learnt nothing worth reporting.
LEAST_SKILL = 0.02
THETA = Parameter("theta", "the margin of the training risk", Reals(0, 1e6), 0.0)

# Each overrides theta or some of the learner's keys. All of them train on the same data.
Variants: TypeAlias = Sequence[Mapping[str, Any]]


def svm_parameters(
    *, n: tuple[int, ...] = PAPER_GRID, runs: int, step: float, epochs: int
) -> tuple[Parameter, ...]:
    """The keys of every SVM experiment."""
    return (
        Parameter("n", "training points per client", ListOf(Integers(1, 10**6)), n),
        runs_parameter(runs),
        SEED,
        THETA,
        *learner_parameters(step=step, epochs=epochs),
        Parameter("precision", "the features' type", Choice(("float32", "float64")), "float32"),
    )


def trial_settings(settings: Mapping[str, Any], variants: Variants = ({},)) -> dict[str, Any]:
    """An experiment's settings as a trial takes them: no ``runs``, and a list of ``variants``."""
    complete = [
        asdict(Learner.from_settings(merged)) | {"theta": THETA.read(merged["theta"])}
        for merged in ({**settings, **variant} for variant in variants)
    ]
    dropped = {"runs", *complete[0]}
    return {key: settings[key] for key in settings if key not in dropped} | {"variants": complete}


def train_clients(
    clients: Sequence[ClientData], settings: Settings, run: int
) -> list[list[tuple[LinearModel, ...]]]:
    """The local models. Axes: the variant, n, the client.

    A client visits its points in the same order in every arm, which tightens the pairing.
    """
    learners = [Learner.from_settings(variant) for variant in settings["variants"]]
    plans = list(dict.fromkeys(itertools.product(learners, settings["n"])))
    seeds = trial_rng(settings["seed"], "visiting order", run).integers(2**63, size=len(clients))
    by_client = [
        train_prefixes(client, plans, seed=int(seed))
        for client, seed in zip(clients, seeds, strict=True)
    ]
    trained = dict(zip(plans, zip(*by_client, strict=True), strict=True))
    return [[trained[learner, n] for n in settings["n"]] for learner in learners]


def measure_arm(
    clients: Sequence[ClientData], population: Population, settings: Settings, run: int
) -> NDArray[np.float64]:
    """Train and measure one federation. Axes: the variant, n, the measure."""
    trained = train_clients(clients, settings, run)
    return np.array(
        [
            [
                measure_round(clients, local_models, population, n=n, theta=variant["theta"])
                for n, local_models in zip(settings["n"], by_size, strict=True)
            ]
            for variant, by_size in zip(settings["variants"], trained, strict=True)
        ]
    )


def by_name(values: NDArray[np.float64]) -> dict[str, NDArray[np.float64]]:
    """Name the columns of a table with one row per run."""
    return dict(zip(MEASURES, values.T, strict=True))


def run_pairs(
    trial: TrialFunction,
    settings: Mapping[str, Any],
    variants: Variants,
    *,
    execution: Execution,
    label: str,
    blocks: NDArray[np.int64] | None = None,
) -> list[Cell]:
    """One cell per variant and n, from a trial that returns ``measure_arm`` of each arm."""
    shared = trial_settings(settings, variants)
    arms = run_trials(trial, shared, settings["runs"], execution=execution, label=label)
    return [
        paired_cell(
            {"n": n, **variant},
            heterogeneous=by_name(arms["heterogeneous"][:, row, column]),
            homogeneous=by_name(arms["homogeneous"][:, row, column]),
            blocks=blocks,
        )
        for row, variant in enumerate(variants)
        for column, n in enumerate(settings["n"])
    ]


def majority_warnings(cells: Sequence[Cell], majority_risk: float) -> list[str]:
    """Warn of the cells whose gap may be small only because nothing was learnt."""
    unskilled = [
        f"{', '.join(f'{key}={value}' for key, value in cell.where.items())} ({', '.join(arms)})"
        for cell in cells
        if (
            arms := [
                arm
                for arm, measures in cell.arms.items()
                if measures["risk"].mean() > majority_risk - LEAST_SKILL
            ]
        )
    ]
    if not unskilled:
        return []
    return [
        f"The model is no better than the majority class, whose risk is {majority_risk:.3f}, "
        f"at {'; '.join(unskilled)}. Its gap says nothing about learning."
    ]
