import numpy as np
import pytest
from scipy import stats

from empirical.statistics import estimate_mean, runs_to_resolve, student_interval
from symbolic import InputError

VALUES = np.random.default_rng(0).normal(size=20)


def test_the_interval_is_students():
    estimate = estimate_mean(VALUES, error_level=0.001)
    interval = stats.ttest_1samp(VALUES, 0).confidence_interval(0.999)
    assert (estimate.low, estimate.high) == pytest.approx(tuple(interval))


def test_equal_blocks_count_as_their_means():
    blocked = estimate_mean(VALUES, blocks=np.arange(20) // 5)
    of_means = estimate_mean(VALUES.reshape(4, 5).mean(axis=1))
    assert (blocked.low, blocked.high) == pytest.approx((of_means.low, of_means.high))


def test_one_block_gives_no_interval():
    with pytest.raises(InputError, match="at least 2 independent runs"):
        estimate_mean([1, 2], blocks=[0, 0])


def test_runs_to_resolve_is_the_usual_power_calculation():
    # An effect of a tenth of a deviation, at 5% and 90% power, takes 1051 runs.
    assert runs_to_resolve(student_interval(0.1, 0.1, 99, error_level=0.05), 100) == 1051
    assert runs_to_resolve(student_interval(0, 0.1, 99, error_level=0.05), 100) is None
