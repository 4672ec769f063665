"""The targets: branching (2, 2, 3) solved within 10 s, and 10 million leaves simulated a second."""

import time
import tracemalloc

import numpy as np
import pytest

from empirical import simulate_gaussian_location
from symbolic import GaussianLocation, solve_tree
from symbolic.tree.solver import BOUNDED_LOSS_BOUNDS, WASSERSTEIN_BOUNDS

MAIN = ("gap", "w1_pair", "tv", "cmi_node")
KERNELS = [[[0.6, 0.4]], [[0.8, 0.2], [0.3, 0.7]], [[0.9, 0.1], [0.25, 0.75]]]


@pytest.mark.parametrize(
    ("branching", "names"),
    [((2, 2, 3), MAIN), ((2, 2, 3), WASSERSTEIN_BOUNDS + BOUNDED_LOSS_BOUNDS), ((2, 3, 3), MAIN)],
    ids=["12 leaves", "12 leaves, every bound", "18 leaves"],
)
def test_solve_tree(benchmark, branching, names):
    benchmark.group = "solve_tree, the mean of binary leaves"
    totals = np.arange(np.prod(branching) + 1)
    means = totals / totals[-1]

    def solve():
        solution = solve_tree(
            branching=branching,
            kernels=KERNELS,
            learner=lambda leaves: totals == sum(leaves),
            loss=np.transpose([means, 1 - means]),
            metric=np.abs(means[:, None] - means),
        )
        return solution.gap, [getattr(solution, name) for name in names]

    gap, bounds = benchmark.pedantic(solve, rounds=3)
    assert 0 < gap <= min(bounds) + 1e-12


@pytest.mark.parametrize("branching", [(4, 3), (10, 10, 10)], ids=str)
def test_gaussian_simulation(benchmark, branching):
    benchmark.group = "24 million leaves of the Gaussian location model, each with its ghost"
    model, leaves = GaussianLocation(branching, [1] * len(branching)), 24_000_000
    keys = {"trees": leaves // int(np.prod(branching)), "error_level": 1e-4}
    started = time.process_time()
    gap = benchmark.pedantic(simulate_gaussian_location, (model,), keys).gap
    rate = benchmark.extra_info["leaves a second"] = leaves / (time.process_time() - started)
    print(f"\n{branching}: {rate / 1e6:.1f} million leaves a second of processor time")
    assert gap.low < float(model.gap) < gap.high


def test_memory_does_not_grow_with_the_number_of_trees():
    def peak(trees):
        tracemalloc.start()
        simulate_gaussian_location(GaussianLocation([4, 3], [1, 2]), trees=trees)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    few, many = peak(10_000), peak(1_000_000)
    print(f"\nPeak memory: {few / 1e6:.2f} MB for 10,000 trees, {many / 1e6:.2f} MB for a million")
    assert many < 1.1 * few
