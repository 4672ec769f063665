import numpy as np
import pytest
from scipy import stats

from empirical.svm.learner import LinearModel
from empirical.svm.mixtures import LAWS, Mixture


def sampled_margins(mixture, model, points):
    """From the law as it is defined, with none of the product's code."""
    rng = np.random.default_rng(1)
    offsets = rng.standard_normal((points, mixture.dimension))
    if mixture.law == "ball":
        lengths = rng.random(points) ** (1 / mixture.dimension)
    else:
        lengths = np.abs(rng.standard_normal(points))
    offsets *= (mixture.rho * lengths / np.linalg.norm(offsets, axis=1))[:, None]
    labels = np.sign(offsets[:, 1:].sum(axis=1) - 0.2 * offsets[:, 0])
    offsets[:, 0] += rng.choice(mixture.centres, points)
    return labels * (offsets @ model.weights + model.intercept)


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("dimension", [2, 3, 20])
@pytest.mark.parametrize("alignment", [-1, 0.2, 3])
def test_exact_risks_match_monte_carlo(law, dimension, alignment):
    mixture = Mixture(centres=(-1.0, 0.5, 2.0), dimension=dimension, rho=1.7, law=law)
    weights = np.random.default_rng(dimension).normal(alignment, 1, dimension)
    weights[0] = 0.3
    model = LinearModel(weights, -0.2)
    margins = sampled_margins(mixture, model, 150_000)
    losses = (margins < 0, np.maximum(0, 1 - margins))
    for exact, sampled in zip(mixture.risks(model), losses, strict=True):
        assert exact == pytest.approx(sampled.mean(), abs=4 * stats.sem(sampled))


@pytest.mark.parametrize("law", LAWS)
def test_with_one_cloud_at_the_origin_the_risk_is_the_angle_over_pi(law):
    mixture = Mixture(centres=(0.0,), dimension=2, rho=1, law=law)
    risk, _ = mixture.risks(LinearModel(np.array([0.0, 5.0]), 0.0))
    assert risk == pytest.approx(np.arctan(0.2) / np.pi)


@pytest.mark.parametrize(
    ("law", "lengths"), [("ball", stats.powerlaw(5, scale=2)), ("gaussian", stats.halfnorm(0, 2))]
)
def test_drawn_points_have_the_stated_law(law, lengths):
    mixture = Mixture(centres=(-100.0, 0.0, 100.0), dimension=5, rho=2, law=law)
    base = mixture.draw(5000, 0, "test", dtype="float64")
    assert stats.kstest(np.linalg.norm(base.offsets, axis=1), lengths.cdf).pvalue > 1e-3
    assert (base.labels == np.sign(base.offsets @ [-0.2, 1, 1, 1, 1])).all()
    moved = mixture.place(base, [0.2, 0, 0.8]).features - base.offsets
    assert set(moved[:, 0].round()) == {-100, 100}
    assert not moved[:, 1:].any()
    assert stats.binomtest(np.count_nonzero(moved[:, 0] < 0), 5000, 0.2).pvalue > 1e-3


def test_the_enclosing_ball_covers_only_the_balls_with_weight():
    mixture = Mixture(centres=(-2.0, 2.0, 8.0), dimension=2, rho=2)
    assert mixture.enclosing_ball([0.5, 0.5, 0]) == (0, 4)
    assert mixture.enclosing_ball([0, 1, 0]) == (2, 2)
