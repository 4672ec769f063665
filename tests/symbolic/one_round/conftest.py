import pytest

from symbolic import solve_one_round


@pytest.fixture
def solve():
    """``solve_one_round`` on a small valid federation, with some of its arguments replaced."""
    arguments = {
        "clients": [[0.7, 0.3], [0.4, 0.6]],
        "n": 3,
        "hypotheses": [0, 1],
        "learner": lambda counts: [count / sum(counts) for count in counts],
        "loss": lambda z, w_mean: abs(z - w_mean),
    }
    return lambda **changes: solve_one_round(**(arguments | changes))
