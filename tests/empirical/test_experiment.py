import json

import numpy as np
import pytest
from scipy import stats

from empirical.experiment import SEED, Experiment, all_experiments, find_experiment, runs_parameter
from empirical.results import Cell, Measurements, paired_cell
from symbolic.errors import InputError


def arms(runs):
    rng = np.random.default_rng(0)
    shared = rng.normal(size=runs)
    return {
        arm: {name: shared + rng.normal(size=runs) / 10 for name in ("gap", "risk", "train_risk")}
        for arm in ("heterogeneous", "homogeneous")
    }


def measure(settings, execution):
    cell = paired_cell({"n": 7}, **arms(settings["runs"]), extras={"bound": 0.5})
    return Measurements(cells=[cell])


TOY = Experiment(name="toy", summary="", parameters=(runs_parameter(6), SEED), measure=measure)


def test_the_document_has_the_promised_keys_and_a_paired_interval():
    document = json.loads(json.dumps(TOY.run(seed="3").to_json(), allow_nan=False))
    assert (document["format_version"], document["settings"]) == (1, {"runs": 6, "seed": 3})
    (cell,), values = document["cells"], arms(6)
    assert (cell["n"], cell["bound"]) == (7, 0.5)
    for arm, measures in values.items():
        for name, per_run in measures.items():
            assert cell["arms"][arm][name] == pytest.approx(per_run.mean())
            assert cell["arms"][arm]["per_run"][name] == per_run.tolist()
    for key, name in (("difference", "gap"), ("risk_difference", "risk")):
        test = stats.ttest_rel(values["heterogeneous"][name], values["homogeneous"][name])
        assert [cell[key]["low"], cell[key]["high"]] == pytest.approx(test.confidence_interval())


def test_intervals_respect_blocks_and_the_error_level():
    values = arms(6)
    cell = paired_cell({"n": 7}, **values, blocks=[0, 0, 1, 1, 2, 2])
    block_means = values["homogeneous"]["gap"].reshape(3, 2).mean(axis=1)
    estimate = cell.estimate("homogeneous", error_level=0.01)
    expected = stats.ttest_1samp(block_means, 0).confidence_interval(0.99)
    assert [estimate.low, estimate.high] == pytest.approx(expected)
    assert cell.difference().degrees_of_freedom == 2
    assert cell.to_json()["difference"]["degrees_of_freedom"] == 2


def test_one_independent_run_gives_means_with_no_interval():
    result = TOY.run(runs=1)
    assert result.to_json()["cells"][0]["difference"]["low"] is None
    assert "too few independent runs" in result.warnings[0]
    assert not paired_cell({}, **arms(2), blocks=[0, 0]).has_intervals


def test_an_unpaired_cell_has_no_difference():
    assert "difference" not in Cell(where={}, arms={"only": arms(3)["homogeneous"]}).to_json()


def test_every_experiment_is_found_by_its_name_and_has_the_common_keys():
    experiments = all_experiments()
    assert {"balls", "mnist-noise", "mnist-labels", "overlap"} <= {e.name for e in experiments}
    for experiment in experiments:
        assert find_experiment(experiment.name) is experiment
        assert {"runs", "seed"} <= {parameter.name for parameter in experiment.parameters}


@pytest.mark.parametrize("name", ["nothing", "", "..results", "__init__"])
def test_an_unknown_experiment_lists_the_known_ones(name):
    with pytest.raises(InputError, match=r"the experiments are .*mnist-labels"):
        find_experiment(name)
