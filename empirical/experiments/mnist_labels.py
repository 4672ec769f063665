"""Experiment 3: a CNN under FedAvg, with the two classes dealt unevenly to two clients."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from empirical.data.images import image_parameters, load_images, locate_images
from empirical.experiment import SEED, Experiment, runs_parameter
from empirical.neural.devices import choose_device
from empirical.neural.federation import CLIENTS, Training
from empirical.results import Cell, Measurements, paired_cell
from empirical.trials.execution import Execution
from empirical.trials.runner import run_sweep_in_batches
from symbolic.errors import InputError
from symbolic.parameters import Choice, Integers, ListOf, Parameter, Reals

EVEN_SPLIT = 0.5
# The paper's 60 federations fit in one stack, and a killed run loses one stack at most.
LARGEST_STACK = 64
NEAR_CHANCE = 0.45
# For estimates of time only. The CPU's is measured on one core; the GPU's is a guess.
IMAGES_PER_SECOND = {"cpu": 12_000, "cuda": 500_000}

PARAMETERS = (
    Parameter(
        "n",
        "images per client; without it, as many as the rarer class has",
        ListOf(Integers(1, 10**6)),
        None,
    ),
    Parameter(
        "alpha",
        "the first client's share of the first class; each is compared with 0.5",
        ListOf(Reals(0, 1)),
        (0, 0.1, 0.2, 0.3, 0.4, EVEN_SPLIT),
    ),
    runs_parameter(10),
    SEED,
    Parameter("rounds", "rounds of FedAvg", Integers(1, 100_000), 300),
    Parameter("epochs", "local epochs in a round", Integers(1, 1000), 1),
    Parameter("batch", "images in a step of SGD", Integers(1, 8192), 64),
    Parameter("step", "SGD's step size", Reals(0, 1000, open_low=True), 0.01),
    Parameter("dropout", "the chance of dropping a channel", Reals(0, 1, open_high=True), 0.5),
    Parameter("theta", "the margin that a training point's logit must reach", Reals(0), 0),
    Parameter(
        "engine",
        "one stacked model, or a plain loop over clients",
        Choice(("stacked", "plain")),
        "stacked",
    ),
    *image_parameters(digits=(6, 9)),
)


def measure(settings: Mapping[str, Any], execution: Execution) -> Measurements:
    device = choose_device(execution)
    from empirical.neural.label_trials import label_trials

    images = locate_images(settings)
    keys = (*Training._fields, "seed", "theta", "engine")
    shared = {"images": images, "device": device, **{key: settings[key] for key in keys}}
    alphas = _trained_alphas(settings)
    if device == "cuda":
        execution = replace(execution, jobs=1)
    cells = []
    for n in _sizes(settings, images):
        outcomes = run_sweep_in_batches(
            label_trials,
            [{**shared, "n": n, "alpha": alpha} for alpha in alphas],
            settings["runs"],
            # On a CPU a taller stack is no faster, and its rounding would depend on its height.
            batch_size=LARGEST_STACK if (device, settings["engine"]) == ("cuda", "stacked") else 1,
            execution=execution,
            label=f"mnist-labels n={n}",
        )
        at = dict(zip(alphas, outcomes, strict=True))
        cells += [
            paired_cell({"n": n, "alpha": a}, heterogeneous=at[a], homogeneous=at[EVEN_SPLIT])
            for a in settings["alpha"]
        ]
    return Measurements(cells=cells, warnings=_warnings(settings, cells), extras={"device": device})


def seconds(settings: Mapping[str, Any], execution: Execution) -> float:
    """A rough wall time, with nothing stored."""
    device = choose_device(execution)
    trials = len(_trained_alphas(settings)) * settings["runs"]
    in_turn = math.ceil(trials / execution.workers) if device == "cpu" else trials
    per_epoch = CLIENTS * sum(_sizes(settings, locate_images(settings)))
    visits: int = in_turn * settings["rounds"] * settings["epochs"] * per_epoch
    return visits / IMAGES_PER_SECOND[device]


def _trained_alphas(settings: Mapping[str, Any]) -> list[float]:
    return sorted({*settings["alpha"], EVEN_SPLIT})


def _sizes(settings: Mapping[str, Any], images: Mapping[str, Any]) -> tuple[int, ...]:
    most = int(np.unique(load_images(images).train_labels, return_counts=True)[1].min())
    sizes = settings["n"] or (most,)
    if max(sizes) > most:
        raise InputError(
            f"n={max(sizes)} needs that many training images of each class, and one has {most}"
        )
    return sizes


def _warnings(settings: Mapping[str, Any], cells: Sequence[Cell]) -> list[str]:
    warnings = []
    if any(np.mean(arm["risk"]) > NEAR_CHANCE for cell in cells for arm in cell.arms.values()):
        warnings.append(
            "A model is hardly better than always naming the majority class, "
            "so its small gap says nothing; raise rounds or change step."
        )
    if settings["epochs"] == 1 and any(cell.where["n"] <= settings["batch"] for cell in cells):
        warnings.append(
            "With n <= batch a round is one step on the pooled images, "
            "so alpha changes nothing but which image gets which dropout."
        )
    return warnings


EXPERIMENT = Experiment(
    name="mnist-labels",
    summary="A CNN under FedAvg on two MNIST digits, dealt unevenly to two clients (Figure 10)",
    parameters=PARAMETERS,
    measure=measure,
    seconds=seconds,
)
