"""How measured SVM cells are judged. The claims themselves run in test_claims.py."""

import numpy as np
import pytest
from hypothesis import given, settings

from empirical.experiments import overlap
from empirical.results import Cell
from empirical.statistics import Estimate
from symbolic.svm.setups import svm_setup
from verify.claims.experiments.sensitivity import outcome_of
from verify.claims.experiments.setups_bounds import Bounded, judge_gap_bounds
from verify.strategies.svm_setups import svm_setups


def case(*bounds, norm=1.0, intercept=0.0):
    """A gap of 0.3, give or take 0.04."""
    measures = {
        "gap": np.tile([0.25, 0.35], 12),
        "largest_local_norm": np.append(np.ones(23), norm),
        "largest_local_intercept": np.append(np.zeros(23), intercept),
    }
    cell = Cell(where={}, arms={"heterogeneous": measures})
    return Bounded(f"bounds={bounds}", cell, 1.0, dict(enumerate(bounds)))


@pytest.mark.parametrize(
    ("cases", "verdict"),
    [
        ([case(0.5, 7), case(2)], "supported"),
        ([case(0.5), case(0.9, 0.2)], "refuted"),
        ([case(0.31)], "inconclusive"),
        ([case(1), case(3, 4)], "vacuous"),
        ([case(0.5, norm=1.001)], "inconclusive"),
        ([case(0.5, intercept=0.001)], "inconclusive"),
    ],
)
def test_a_gap_is_judged_against_its_smallest_bound_if_the_assumptions_hold(cases, verdict):
    assert judge_gap_bounds(cases).verdict == verdict


@pytest.mark.parametrize(
    ("low", "high", "outcome"),
    [
        (-0.03, -0.001, "holds"),
        (0.001, 0.002, "reverses"),
        (-0.004, 0.004, "vanishes"),
        (-0.006, 0.001, "unresolved"),
        (-0.001, 0.006, "unresolved"),
    ],
)
def test_an_effect_vanishes_only_inside_the_margin(low, high, outcome):
    assert outcome_of(Estimate((low + high) / 2, low, high, 0.001, 9, 0.001)) == outcome


@settings(max_examples=25)
@given(svm_setups())
def test_the_bounds_are_told_where_a_random_setup_really_has_its_data(keys):
    keys["law"] = "ball"
    mixture, setup = overlap.clouds(keys), svm_setup(K=keys["K"], M=keys["M"], r=keys["r"])
    described = overlap.bounded_clients(keys, K=keys["K"], r=keys["r"])
    base = mixture.draw(500, 0, "test", dtype="float64")
    for window, weights in zip(setup.client_windows(), setup.client_weights(), strict=True):
        features, client = mixture.place(base, weights).features, described[window]
        centre = np.zeros(keys["d"])
        centre[0] = keys["centre"] + keys["delta"] * (window + (keys["r"] - 1) / 2)
        assert client.centre == pytest.approx(abs(centre[0]), abs=1e-9)
        assert np.linalg.norm(features - centre, axis=1).max() <= client.radius
