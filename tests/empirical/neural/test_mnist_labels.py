import math
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from empirical.data.images import locate_images
from empirical.experiment import run_experiment
from empirical.neural import label_trials
from empirical.neural.devices import choose_device
from empirical.neural.label_trials import federations_that_fit, measure_risks
from empirical.trials.execution import Execution
from empirical.trials.trial import Trial
from symbolic.errors import InputError

SMALL = {"n": 32, "batch": 8, "rounds": 2, "step": 0.05, "runs": 2, "alpha": 0}


def run(*, device="cpu", jobs=1, store=None, **keys):
    execution = Execution(jobs=jobs, device=device, store=store)
    return run_experiment("mnist-labels", execution=execution, **SMALL | keys)


def losses(cell, arm="heterogeneous"):
    return cell.arms[arm]["cross_entropy"].tolist()


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return tmp_path_factory.mktemp("store")


@pytest.fixture(scope="module")
def reference(store):
    return run(store=store).cells[0]


def test_the_network_learns_the_digits(device):
    result = run(device=device, rounds=10, runs=1, alpha=0.5)
    assert result.cells[0].arms["homogeneous"]["risk"][0] < 0.1
    assert not any("majority" in warning for warning in result.warnings)


def test_engines_and_devices_agree(reference, device):
    (cell,) = run(device=device, engine="plain" if device == "cpu" else "stacked").cells
    for arm in cell.arms:
        assert losses(cell, arm) == pytest.approx(losses(reference, arm), abs=1e-4)


def test_a_cell_is_the_same_in_a_sweep_with_two_workers(reference):
    before = torch.get_rng_state()
    even, uneven = run(alpha=(0.5, 0), jobs=2).cells
    assert losses(uneven) == losses(reference) != losses(even)
    assert losses(even) == losses(reference, "homogeneous")
    assert torch.equal(torch.get_rng_state(), before)


def test_stored_trials_are_not_trained_again(reference, store, monkeypatch):
    monkeypatch.setattr(label_trials, "ENGINES", {})
    assert losses(run(store=store, runs=1).cells[0]) == losses(reference)[:1]


def test_a_stack_split_to_fit_in_memory_gives_each_trial_its_own_numbers(reference, monkeypatch):
    images = locate_images({"digits": (6, 9), "dataset": "mnist", "folder": None})
    settings = SMALL | {"epochs": 1, "dropout": 0.5, "theta": 0, "seed": 0, "images": images}
    settings |= {"engine": "stacked", "device": "cpu"}
    trials = [Trial(settings | {"alpha": alpha}, run) for alpha in (0, 0.5) for run in (0, 1)]
    monkeypatch.setattr(label_trials, "_stack_height", lambda trials: 3)
    measured = [measures["cross_entropy"] for measures in label_trials.label_trials(trials)]
    assert measured == pytest.approx(losses(reference) + losses(reference, "homogeneous"), abs=1e-4)


def test_the_stack_shrinks_with_free_memory():
    paper = {"n": 5918, "batch": 64}
    assert federations_that_fit(paper, free_bytes=4 * 2**30) >= 60
    assert 1 < federations_that_fit(paper, free_bytes=2**30) < 30
    assert federations_that_fit(paper, free_bytes=0) == 1


def test_risks_weigh_the_classes_equally_and_theta_moves_only_the_training_risk():
    data = SimpleNamespace(test_labels=np.array([-1, 1, 1, 1]))
    train, test = np.array([-1, 0.5, 2, 2]), np.array([0, 0.5, 0.5, 0.5])
    measured = measure_risks(train, test, data, theta=0)
    assert (measured["risk"], measured["train_risk"], measured["gap"]) == (0.5, 0.25, 0.25)
    loss = (math.log(2) + math.log(1 + math.exp(-0.5))) / 2
    train_loss = np.log1p(np.exp(-train)).mean()
    assert measured["cross_entropy_gap"] == pytest.approx(loss - train_loss)
    assert measure_risks(train, test, data, theta=1)["gap"] == 0


def test_a_run_that_shows_nothing_says_why():
    warnings = " ".join(run(step=1e-9, batch=32, rounds=1, runs=1, alpha=0.5).warnings)
    assert "majority class" in warnings
    assert "one step on the pooled images" in warnings
    assert "too few independent runs" in warnings


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"n": (8, 5919)}, "n=5919 needs that many .* one has 5918"),
        ({"step": 1000, "rounds": 10}, "diverged"),
        ({"dropout": 1}, "dropout must be"),
    ],
)
def test_bad_settings_are_named(keys, message):
    with pytest.raises(InputError, match=message):
        run(**keys)


def test_the_device_follows_the_request_and_the_machine(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert choose_device(Execution()) == "cuda"
    assert choose_device(Execution(device="cpu")) == "cpu"
    assert choose_device(Execution(scheduler="unused")) == "cpu"
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert choose_device(Execution()) == "cpu"
    assert choose_device(Execution(device="cuda", scheduler="unused")) == "cuda"
    with pytest.raises(InputError, match="no CUDA GPU"):
        run(device="cuda")


def test_a_missing_torch_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r"extra \[torch\]"):
        run()
