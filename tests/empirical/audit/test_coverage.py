"""A quick run of scripts/audit_coverage.py, whose true gaps come from closed forms."""

import runpy
from pathlib import Path

import pytest

from empirical.audit.intervals import GroupMean

SCRIPT = Path(__file__).parents[3] / "scripts" / "audit_coverage.py"


@pytest.fixture(scope="module")
def simulate():
    return runpy.run_path(str(SCRIPT))["simulate"]


@pytest.mark.parametrize(
    "name", ["data: 8 x 5 unequal", "losses: 40 clients", "losses: 1000 tiny, split by coin"]
)
def test_intervals_hold_the_truth_without_being_useless(simulate, name):
    for quantity, found in simulate(name, 120, seed=0).items():
        assert found.covered >= 0.9, quantity
        assert abs(found.bias) < 0.4, quantity
        assert found.width < 2.5, quantity


def test_the_simulation_catches_intervals_that_are_too_narrow(simulate, monkeypatch):
    honest = GroupMean.interval
    monkeypatch.setattr(GroupMean, "interval", lambda mean, _, **rest: honest(mean, 0.4, **rest))
    assert simulate("losses: 40 clients", 120, seed=0)["total"].covered < 0.8
