"""Values that two independent programs computed, layer by layer, before this solver was written."""

import json
import math
from fractions import Fraction
from pathlib import Path

import pytest

from symbolic import solve_tree
from symbolic.tree.aggregation import Aggregation, Mechanism, noisy_plurality
from symbolic.tree.exact import ExactTree
from symbolic.tree.privacy import private_layers

REFERENCE = json.loads(Path(__file__).with_name("reference_layers.json").read_text())
ZERO_ONE = [[0, 1], [1, 0]]
COPIED = [[[0.5, 0.5]], [[1, 0], [0, 1]]]
CLIENTS = [[[0.6, 0.4]], [[0.8, 0.2], [0.3, 0.7]]]


def on_a_line(count):
    means = [k / (count - 1) for k in range(count)]
    return {
        "loss": [[w, 1 - w] for w in means],
        "metric": [[abs(v - w) for v in means] for w in means],
    }


def mean_tree(branching, kernels):
    count = math.prod(branching) + 1
    return {
        "branching": branching,
        "kernels": kernels,
        "learner": lambda leaves: [int(k == sum(leaves)) for k in range(count)],
        **on_a_line(count),
    }


def averaged_majorities(leaves):
    first, second = sum(leaves[:2]) / 2, sum(leaves[2:]) / 2
    return [(1 - first) * (1 - second), first + second - 2 * first * second, first * second]


STEPS = [
    noisy_plurality(children=children, alphabet=2, odds=Fraction(odds))
    for children, odds in [(1, 3), (2, 4), (1, 9)]
]
TREES = {
    "mean_of_three": mean_tree([3], [[[0.7, 0.3]]]),
    "mean_of_two_clients": mean_tree([2, 2], CLIENTS),
    "three_private_steps": {
        "branching": [1, 2, 1],
        "kernels": [*CLIENTS, [[0.9, 0.1], [0.25, 0.75]]],
        "learner": Aggregation(STEPS),
        "loss": ZERO_ONE,
    },
    "copied_client": mean_tree([1, 1], COPIED),
    "ternary_response": {
        "branching": [1],
        "kernels": [[[1 / 3] * 3]],
        "learner": lambda leaves: [2 / 3 if w == leaves[0] else 1 / 6 for w in range(3)],
        "loss": [[0, 1, 1], [1, 0, 1], [1, 1, 0]],
    },
    "fixed_clients": {
        "branching": [2, 2],
        "kernels": [[[1]], [[[0.8, 0.2]], [[0.4, 0.6]]]],
        "learner": averaged_majorities,
        **on_a_line(3),
    },
}


@pytest.mark.parametrize("name", REFERENCE)
def test_the_solver_gives_every_reference_value(name):
    solution = solve_tree(**TREES[name])
    expected = dict(REFERENCE[name])
    del expected["w1_given_whole_supersample"]
    assert solution.risks == pytest.approx(expected.pop("risks"), abs=1e-12)
    assert (solution.lipschitz, solution.loss_span) == pytest.approx((1, 1))
    for quantity, layers in expected.items():
        found = [getattr(layer, quantity) for layer in solution.layers]
        assert found == pytest.approx(layers, abs=1e-12), quantity
        assert getattr(solution, quantity) == pytest.approx(sum(layers), abs=1e-12), quantity


@pytest.mark.parametrize("name", REFERENCE)
def test_the_rigorous_evaluator_gives_every_reference_value(name):
    tree = ExactTree(**TREES[name])
    expected = dict(REFERENCE[name])
    assert list(map(float, tree.risks)) == pytest.approx(expected.pop("risks"), abs=1e-12)
    if name == "three_private_steps":
        del expected["w1_given_whole_supersample"]
    for quantity, layers in expected.items():
        found = [float(getattr(layer, quantity)) for layer in tree.layers]
        assert found == pytest.approx(layers, abs=1e-7 if "cmi" in quantity else 1e-12), quantity


def test_fixed_clients_can_also_be_states_of_their_own():
    kernels = [[[[1, 0]], [[0, 1]]], [[0.8, 0.2], [0.4, 0.6]]]
    solution = solve_tree(**TREES["fixed_clients"] | {"kernels": kernels})
    assert [layer.gap for layer in solution.layers] == pytest.approx([0, 0.1])
    assert solution.cmi_layer == pytest.approx(0.3462094641022383, abs=1e-12)


def test_the_privacy_factors_of_three_steps():
    # One of two voters can only turn a majority into a tie, so that step spends less than ln 4.
    assert [step.likelihood_ratio for step in STEPS] == [3, 2.5, 9]
    layers = private_layers([math.log(odds) for odds in (3, 4, 9)], [0, 0, 0], [1, 2, 1])
    expected = {
        "eta": [0.5, 0.6, 0.8],
        "tau": [0.96, 0.8, 1],
        "any_delta": [0.48, 0.24, 0.24],
        "pure": [0.26794919243112275, 1 / 6, 0.15],
    }
    for name, values in expected.items():
        assert [float(getattr(layer, name)) for layer in layers] == pytest.approx(values, abs=1e-12)


def test_the_product_of_all_privacy_factors_is_not_a_bound():
    def vote(sent):
        return [Fraction(math.exp(0.1 * sent.count(output))) for output in range(2)]

    steps = [STEPS[0], Mechanism(vote, children=8, alphabet=2)]
    epsilons = [float(step.epsilon) for step in steps]
    gap = solve_tree([1, 8], COPIED, Aggregation(steps), ZERO_ONE).gap
    top, bottom = private_layers(epsilons, [0, 0], [1, 8])
    assert epsilons == pytest.approx([1.0986122886681098, 0.13361271546189224], abs=1e-12)
    assert gap == pytest.approx(0.09498724056380625, abs=1e-12)
    assert float(top.eta * bottom.eta) == pytest.approx(0.033353573629089785, abs=1e-12)
    assert gap < float(top.best)
