"""Small experiments, put together again from single trainings, and their sources of randomness."""

import itertools

import numpy as np
import pytest

from empirical.data.images import locate_images
from empirical.experiment import run_experiment
from empirical.experiments import balls, mnist_noise, overlap
from empirical.svm.measured_bound import risk_bound_per_run
from empirical.svm.trials import train_clients, trial_settings
from empirical.trials.execution import Execution
from symbolic.parameters import resolve
from symbolic.svm.clients import SvmClient
from symbolic.svm.sharp import svm_risk_bound


def settings_of(module, **keys):
    return resolve(module.EXPERIMENT.parameters, keys, owner="test")


def all_differ(arrays):
    return not any(np.allclose(a, b, atol=1e-5) for a, b in itertools.combinations(arrays, 2))


def test_the_measured_bound_is_the_jackknife_of_the_stated_one():
    rng = np.random.default_rng(0)
    runs, radii, sizes = 6, (1.0, 2.0), {"n": 5000, "theta": 0.7}
    weights, offsets = rng.normal(1, 0.2, (runs, 2, 30)), rng.normal(0, 0.5, (runs, 2))
    risks = rng.uniform(0.1, 0.2, runs)

    def bound(kept):
        spreads = weights[kept].var(axis=0, ddof=1).sum(axis=1)
        wobbles = offsets[kept].var(axis=0, ddof=1)
        clients = [
            SvmClient(radius=radius, weight_variance=spread, offset_variance=wobble)
            for radius, spread, wobble in zip(radii, spreads, wobbles, strict=True)
        ]
        return svm_risk_bound(clients, train_risk=risks[kept].mean(), **sizes).value

    whole, without = bound(slice(None)), [bound(np.arange(runs) != run) for run in range(2)]
    found = risk_bound_per_run(weights, offsets, risks, radii=radii, **sizes)
    # The fast version keeps the tuning of the whole sample, which is nearly the best for each part.
    np.testing.assert_allclose(found[:2], runs * whole - (runs - 1) * np.array(without), atol=2e-3)


def test_every_measure_on_two_balls_follows_from_the_local_models():
    n, theta = 950, 0.75
    settings = settings_of(balls, n=n, theta=theta, runs=3, d=5, epochs=10, precision="float64")
    (cell,) = balls.measure_with_bound(settings, Execution(jobs=1)).cells
    (plain,) = balls.measure(settings, Execution(jobs=1)).cells
    for arm, centres, radius in (("heterogeneous", (-2, 2), 2), ("homogeneous", (0, 0), 4)):
        weights, offsets, expected = [], [], []
        for run in range(3):
            clients = balls.draw_arms(settings, run)[arm]
            ((models,),) = train_clients(clients, trial_settings(settings), run)
            weights.append([model.weights for model in models])
            places = np.outer(centres, np.eye(5)[0])
            offsets.append([m.scores(place) for m, place in zip(models, places, strict=True)])
            margins = np.concatenate(
                [c.labels[:n] * sum(m.scores(c.features[:n]) for m in models) / 2 for c in clients]
            )
            losses = margins < theta, margins < 0, np.maximum(1 - margins, 0)
            expected.append(np.mean(losses, axis=1))
        expected = np.transpose(expected)
        for found in (cell.arms[arm], plain.arms[arm]):
            names = "train_risk", "train_error", "hinge_train_risk"
            np.testing.assert_allclose([found[name] for name in names], expected)
            np.testing.assert_allclose(found["gap"], found["risk"] - expected[0])
            np.testing.assert_allclose(found["hinge_gap"], found["hinge_risk"] - expected[2])
        bounds = risk_bound_per_run(
            np.array(weights), np.array(offsets), expected[0], radii=[radius] * 2, n=n, theta=theta
        )
        assert bounds.mean() < 0.9
        np.testing.assert_allclose(cell.arms[arm]["risk_bound"], bounds, rtol=1e-6)


def test_each_client_of_each_run_has_its_own_visiting_order():
    settings = trial_settings(settings_of(balls, n=100, d=5, epochs=2, step=0.5))
    client = balls.draw_arms(settings, 0)["homogeneous"][0]
    trained = (train_clients([client, client], settings, run)[0][0] for run in range(2))
    assert all_differ(model.weights for models in trained for model in models)


def test_each_client_of_each_run_has_its_own_points(monkeypatch):
    clients = []
    monkeypatch.setattr(overlap, "measure_arm", lambda data, *_: clients.extend(data))
    settings = settings_of(overlap, M=1, d=3) | {"K": 4, "setups": [[[1]] * 4]}
    for run in range(2):
        overlap.trial(settings, run)
        clients += balls.draw_arms(settings_of(balls, n=100, d=3), run)["homogeneous"]
    assert len(clients) == 12
    assert all_differ(client.labels for client in clients)


def test_an_overlap_cell_is_paired_with_the_full_mixture_whichever_others_are_asked_for():
    def gaps(**keys):
        small = {"K": 3, "M": 3, "n": 20, "d": 3, "runs": 2, "epochs": 5}
        cells = run_experiment("overlap", execution=Execution(jobs=1), **small, **keys).cells
        return {c.where["r"]: [list(arm["gap"]) for arm in c.arms.values()] for c in cells}

    every = gaps()
    assert all_differ(setup for setup, _ in every.values())
    assert [mixed for _, mixed in every.values()] == [every[3][0]] * 3
    for wanted in ((2,), (2, 1), (3, 1)):
        assert gaps(r=wanted) == {r: every[r] for r in wanted}


@pytest.mark.parametrize("noise", ["features", "pixels"])
def test_each_client_of_each_run_has_its_own_images_noise_and_coins(monkeypatch, noise):
    """The runs share a feature map. The noise is drawn onto zeros, to be seen by itself."""
    add_noise, drawn = mnist_noise._add_noise, []

    def recording(rows, sigma, rng):
        drawn.append(add_noise(np.zeros_like(rows), sigma, rng))
        return rows + drawn[-1]

    monkeypatch.setattr(mnist_noise, "_add_noise", recording)
    settings = settings_of(mnist_noise, n=100, d=8, test_points=100, runs_per_map=2, noise=noise)
    settings |= {"images": locate_images(settings)}
    labels, coins = [], []
    for run in range(2):
        (noisy, clean), (first, second) = mnist_noise.draw_arms(settings, run)[0].values()
        labels += [first.labels, second.labels]
        coins.append((first.features == noisy.features).all(axis=1))
        coins.append((second.features != clean.features).any(axis=1))
    assert len(drawn) == (6 if noise == "pixels" else 4)
    assert all(map(all_differ, (labels, coins, drawn)))
