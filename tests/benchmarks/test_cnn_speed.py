"""The stacked CNN beside a plain per-client PyTorch loop, on the same federations."""

import time

import pytest
import torch

from empirical.data.images import load_images, locate_images
from empirical.neural.federation import Training, draw_federation
from empirical.neural.label_trials import repeatable_arithmetic
from empirical.neural.plain import train_plain
from empirical.neural.stacked import train_stacked

NO_GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="PyTorch finds no CUDA GPU")


@pytest.mark.parametrize(
    ("device", "height", "target"), [("cpu", 1, 1.3), pytest.param("cuda", 60, 10, marks=NO_GPU)]
)
def test_the_stacked_model_beats_the_plain_loop(benchmark, device, height, target):
    pair = load_images(locate_images({"digits": (6, 9), "dataset": "mnist", "folder": None}))
    images = torch.from_numpy(pair.standardise(pair.train_images)).to(device)
    targets = torch.from_numpy(pair.train_labels > 0).to(images)
    federations = [
        draw_federation(pair.train_labels, n=1024, alpha=0.1, seed=0, run=run)
        for run in range(height)
    ]
    training = Training(rounds=2, epochs=1, batch=64, step=0.01, dropout=0.5)
    clock = time.process_time if device == "cpu" else time.perf_counter
    seconds = {train_plain: [], train_stacked: []}

    def train(engine):
        start = clock()
        engine(federations, images, targets, training)["dense2.bias"].cpu()  # waits for the GPU
        seconds[engine].append(clock() - start)

    with repeatable_arithmetic():
        benchmark.pedantic(
            train, setup=lambda: train(train_plain) or ((train_stacked,), {}), rounds=4
        )
    speed_up = min(seconds[train_plain]) / min(seconds[train_stacked])
    benchmark.extra_info.update(speed_up=speed_up, target=target)
    print(f"\nCNN on {device}: stacked is {speed_up:.2f} times the plain loop (target {target})")
    assert speed_up >= target
