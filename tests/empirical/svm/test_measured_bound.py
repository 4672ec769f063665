import numpy as np
import pytest

from empirical.experiments import balls
from empirical.svm.measured_bound import risk_bound_per_run, variances_leaving_out
from empirical.trials.execution import Execution
from symbolic.errors import InputError
from symbolic.parameters import resolve


def test_variances_match_leaving_each_run_out_by_hand():
    vectors = np.random.default_rng(0).normal(3, 2, (7, 2, 4))
    samples = [vectors, *(np.delete(vectors, run, axis=0) for run in range(7))]
    by_hand = [sample.var(axis=0, ddof=1).sum(axis=-1) for sample in samples]
    np.testing.assert_allclose(variances_leaving_out(vectors), by_hand)


def test_the_bound_on_two_balls_has_the_reference_values():
    keys = {"n": (100, 1000), "theta": 1, "runs": 24}
    settings = resolve(balls.EXPERIMENT.parameters, keys, owner="balls")
    small, large = balls.measure_with_bound(settings, Execution(jobs=1)).cells
    assert small.estimate("heterogeneous", "risk_bound").mean == pytest.approx(1)
    assert large.estimate("heterogeneous", "risk_bound").mean == pytest.approx(0.45, abs=0.02)
    assert large.estimate("homogeneous", "risk_bound").mean == pytest.approx(0.63, abs=0.02)


def test_two_runs_are_too_few():
    with pytest.raises(InputError, match="at least 3 runs"):
        risk_bound_per_run(np.ones((2, 1, 1)), np.ones((2, 1)), np.ones(2), radii=[1], n=9, theta=1)
