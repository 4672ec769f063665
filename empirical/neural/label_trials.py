"""The trials of ``mnist-labels``: train federations, then measure their risks."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from numpy.typing import NDArray

from empirical.data.images import ImagePair, load_images
from empirical.neural.federation import CLIENTS, DROPOUT_CHANNELS, Training, draw_federation
from empirical.neural.plain import train_plain
from empirical.neural.stacked import SCORING_BATCH, score, train_stacked
from empirical.trials.trial import Settings, Trial
from symbolic.errors import InputError

ENGINES = {"stacked": train_stacked, "plain": train_plain}
# Activations, pooling indices and gradients come to about 100 kB; the rest is for cuDNN.
BYTES_PER_IMAGE = 250_000
BYTES_PER_COPY = 500_000
USABLE_MEMORY = 0.7


def label_trials(trials: Sequence[Trial]) -> list[dict[str, float]]:
    """Train the trials together. Their settings differ in ``alpha`` alone."""
    size = _stack_height(trials)
    with repeatable_arithmetic():
        chunks = [trials[start : start + size] for start in range(0, len(trials), size)]
        return [measures for chunk in chunks for measures in _train_and_measure(chunk)]


def _stack_height(trials: Sequence[Trial]) -> int:
    settings = trials[0].settings
    if settings["device"] == "cpu":
        return len(trials)
    if not torch.cuda.is_available():
        raise InputError("the device is cuda, but a worker finds no CUDA GPU")
    torch.cuda.empty_cache()
    return federations_that_fit(settings, free_bytes=torch.cuda.mem_get_info()[0])


def federations_that_fit(settings: Settings, *, free_bytes: int) -> int:
    """How many federations to stack in this much memory: at least one."""
    images_at_once = max(CLIENTS * min(settings["batch"], settings["n"]), SCORING_BATCH)
    epoch_bytes = settings["n"] * (4 * DROPOUT_CHANNELS + 8)
    each = images_at_once * BYTES_PER_IMAGE + CLIENTS * (BYTES_PER_COPY + epoch_bytes)
    return max(1, int(USABLE_MEMORY * free_bytes / each))


@contextmanager
def repeatable_arithmetic() -> Iterator[None]:
    """One CPU thread; on a GPU, deterministic convolutions in full single precision."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with (
            torch.enable_grad(),
            torch.backends.cudnn.flags(enabled=True, deterministic=True, allow_tf32=False),
        ):
            yield
    finally:
        torch.set_num_threads(threads)


def _train_and_measure(trials: Sequence[Trial]) -> list[dict[str, float]]:
    settings = trials[0].settings
    data, device = load_images(settings["images"]), settings["device"]
    federations = [
        draw_federation(
            data.train_labels, n=own["n"], alpha=own["alpha"], seed=own["seed"], run=run
        )
        for own, run in trials
    ]
    train_images, test_images = (
        torch.from_numpy(data.standardise(images)).to(device)
        for images in (data.train_images, data.test_images)
    )
    targets = torch.from_numpy(data.train_labels > 0).to(train_images)
    training = Training(*(settings[name] for name in Training._fields))
    weights = ENGINES[settings["engine"]](federations, train_images, targets, training)

    train_rows = np.stack([federation.rows.ravel() for federation in federations])
    test_rows = torch.arange(len(test_images), device=device).expand(len(trials), -1)
    train_scores = score(weights, train_images, torch.from_numpy(train_rows).to(device))
    test_scores = score(weights, test_images, test_rows)
    if not (train_scores.isfinite().all() and test_scores.isfinite().all()):
        raise InputError(f"training diverged with step={training.step:g}; use a smaller step")
    train_margins = train_scores.double().cpu().numpy() * data.train_labels[train_rows]
    test_margins = test_scores.double().cpu().numpy() * data.test_labels
    return [
        measure_risks(train, test, data, theta=settings["theta"])
        for train, test in zip(train_margins, test_margins, strict=True)
    ]


def measure_risks(
    train_margins: NDArray[np.float64],
    test_margins: NDArray[np.float64],
    data: ImagePair,
    *,
    theta: float,
) -> dict[str, float]:
    """The 0-1 and cross-entropy risks and gaps, from label times logit.

    The clients hold the two classes in equal numbers, so the test classes get equal weight.
    """

    def on_test(losses: NDArray[np.float64]) -> float:
        return float(np.mean([losses[data.test_labels == sign].mean() for sign in (-1, 1)]))

    risk = on_test((test_margins <= 0).astype(np.float64))
    train_risk = float(np.mean((train_margins < theta) | (train_margins <= 0)))
    loss = on_test(np.logaddexp(0, -test_margins))
    train_loss = float(np.logaddexp(0, -train_margins).mean())
    return {
        "gap": risk - train_risk,
        "risk": risk,
        "train_risk": train_risk,
        "cross_entropy_gap": loss - train_loss,
        "cross_entropy": loss,
        "train_cross_entropy": train_loss,
    }
