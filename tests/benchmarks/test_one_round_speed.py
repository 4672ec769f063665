"""Everything but the tails, with a channel: the targets are 5 s for binary and 10 s for ternary."""

import numpy as np
import pytest
from scipy.special import softmax

from symbolic import solve_one_round


@pytest.mark.parametrize(
    ("symbols", "n", "count"), [(2, 200, 3), (3, 15, 2), (2, 2000, 3), (3, 40, 2)]
)
def test_solve_one_round(benchmark, symbols, n, count):
    benchmark.group = "solve_one_round (symbols, n, clients)"
    clients = np.random.default_rng(0).dirichlet([3] * symbols, count)

    def solve():
        solution = solve_one_round(
            clients=clients,
            n=n,
            hypotheses=range(symbols),
            learner=lambda counts: softmax(0.3 * np.array(counts)),
            loss=lambda z, w_mean: abs(z - w_mean) / symbols,
            channel=0.8 * np.eye(symbols) + 0.2 / symbols,
        )
        return solution.gap, solution.bounds

    gap, bounds = benchmark.pedantic(solve, rounds=3)
    assert gap <= bounds["theorem-1"]
