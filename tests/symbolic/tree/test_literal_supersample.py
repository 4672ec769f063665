"""The solver against a list of every pair and every bit, with each bound by its definition."""

import itertools
import math

import numpy as np
import pytest
from scipy import optimize, special

from symbolic import solve_tree
from symbolic.tree.exact import ExactTree
from symbolic.tree.solver import BOUNDED_LOSS_BOUNDS, WASSERSTEIN_BOUNDS


class Supersample:
    """One row for each outcome of all pairs and bits. A node is its path from the root."""

    def __init__(self, branching, kernels, learner, loss, metric):
        self.branching, self.loss, self.metric = branching, loss, metric
        self.layers = [
            list(itertools.product(*map(range, branching[:depth])))
            for depth in range(1, len(branching) + 1)
        ]
        self.kernel = {
            node: table
            for nodes, tables in zip(self.layers, kernels, strict=True)
            for node, table in zip(nodes, tables, strict=True)
        }
        sizes = [n for table in self.kernel.values() for n in (table.shape[1], table.shape[1], 2)]
        draws = np.indices(sizes).reshape(len(self.kernel), 3, -1)
        self.state, self.ghost = {(): 0 * draws[0, 0]}, {}
        self.pair, self.bit, chance = {}, {}, 1.0
        for (node, table), (first, second, bit) in zip(self.kernel.items(), draws, strict=True):
            parent = self.state[node[:-1]]
            chance = chance * table[parent, first] * table[parent, second] / 2
            self.pair[node], self.bit[node] = [first, second], bit
            self.state[node], self.ghost[node] = np.where(bit, [second, first], [first, second])
        leaves = zip(*(self.state[leaf].tolist() for leaf in self.layers[-1]), strict=True)
        self.mass = chance[:, None] * np.array([learner(row) for row in leaves])
        self.lipschitz = max(map(self.steepness, loss.T))

    def steepness(self, function):
        apart = self.metric > 0
        return (np.abs(function[:, None] - function)[apart] / self.metric[apart]).max()

    def w1(self, difference):
        """By Kantorovich's dual, which the solver does not use."""
        if np.abs(difference).max() < 1e-15:
            return 0
        units = np.eye(len(difference))
        rises = (units[:, None] - units).reshape(-1, len(units))
        scale = np.abs(difference).max()
        found = optimize.milp(
            difference / scale, constraints=(rises, -np.inf, self.metric.ravel()), bounds=(0, 100)
        )
        return -found.fun * scale

    def risk(self, node):
        if len(node) == len(self.branching):
            return self.loss.T
        children = [(*node, index) for index in range(self.branching[len(node)])]
        return np.mean([self.kernel[child] @ self.risk(child) for child in children], axis=0)

    def law(self, given, varying):
        """``[value of given, value of varying, hypothesis]``."""
        columns = [np.ravel_multi_index(c, [x.max() + 1 for x in c]) for c in (given, varying)]
        joint = np.zeros((columns[0].max() + 1, columns[1].max() + 1, len(self.loss)))
        np.add.at(joint, tuple(columns), self.mass)
        return joint

    def information(self, group):
        """The mass of each value of the group's pairs, and the information given that value."""
        joint = self.law([x for v in group for x in self.pair[v]], [self.bit[v] for v in group])
        mass = joint.sum(axis=(1, 2))
        independent = joint.sum(axis=1, keepdims=True) * joint.sum(axis=2, keepdims=True)
        nats = special.rel_entr(joint * mass[:, None, None], independent).sum(axis=(1, 2))
        return mass, np.maximum(nats, 0) / mass**2

    def cmi(self, group):
        return np.ptp(self.loss) * math.sqrt(2 * np.dot(*self.information(group)) / len(group))

    def node_values(self, node):
        def shifts(*also):
            joint = self.law([*self.pair[node], *also], [self.bit[node]])
            return 2 * (joint[:, 0] - joint[:, 1])

        risk, parent = self.risk(node), self.state[node[:-1]]
        outside = [state for other, state in self.state.items() if other[: len(node)] != node]
        pair_costs = np.array([self.w1(shift) for shift in shifts()])
        pair_constants = [self.steepness(b - a) for a, b in itertools.product(risk, repeat=2)]
        direct = self.law([parent], [self.state[node]])
        direct -= self.kernel[node][:, :, None] * direct.sum(axis=1, keepdims=True)
        mass, information = self.information([node])
        siblings = [v for v in self.layers[len(node) - 1] if v[:-1] == node[:-1]]
        return {
            "gap": (self.mass * (risk[self.ghost[node]] - risk[self.state[node]])).sum(),
            "w1_pair": self.lipschitz * pair_costs.sum(),
            "w1_refined": pair_costs @ pair_constants / 2,
            "w1_direct": self.lipschitz * sum(map(self.w1, direct.reshape(-1, len(self.loss)))),
            "w1_parent": self.lipschitz * sum(map(self.w1, shifts(parent))),
            "w1_outside": self.lipschitz * sum(map(self.w1, shifts(*outside))),
            "tv": np.ptp(self.loss) * np.abs(shifts()).sum() / 2,
            "cmi_disint": np.ptp(self.loss) * mass @ np.sqrt(2 * information),
            "cmi_node": self.cmi([node]),
            "cmi_sibling": self.cmi(siblings),
            "cmi_layer": self.cmi(self.layers[len(node) - 1]),
        }


def random_tree(branching, states, metric):
    """Every node has a kernel of its own, and the learner is any kernel to 4 hypotheses."""
    rng = np.random.default_rng([*branching, *states])
    widths = np.cumprod(branching)
    table = rng.dirichlet([0.5] * 4, [states[-1]] * widths[-1])
    points = {"discrete": np.eye(4) / math.sqrt(2), "line": rng.random((4, 1))}.get(
        metric, rng.random((4, 2))
    )
    return {
        "branching": branching,
        "kernels": [
            rng.dirichlet([2] * here, (width, above))
            for width, above, here in zip(widths, [1, *states], states, strict=False)
        ],
        "learner": table.__getitem__,
        "loss": rng.uniform(-1, 2, (4, states[-1])),
        "metric": np.linalg.norm(points[:, None] - points, axis=-1).round(14),
    }


@pytest.mark.parametrize(
    ("branching", "states", "metric"),
    [
        ([2], [3], "plane"),
        ([3], [2], "line"),
        ([1, 2], [3, 2], "plane"),
        ([2, 1], [2, 3], "discrete"),
        ([1, 1, 2], [2, 3, 2], "line"),
        ([2, 2], [1, 2], "line"),
        ([2, 2], [2, 2], "plane"),
    ],
)
def test_every_quantity_of_every_layer(branching, states, metric):
    tree = random_tree(branching, states, metric)
    literal, solution = Supersample(**tree), solve_tree(**tree)
    for nodes, layer in zip(literal.layers, solution.layers, strict=True):
        values = [literal.node_values(node) for node in nodes]
        for name in values[0]:
            expected = np.mean([each[name] for each in values])
            tolerance = 1e-7 if "cmi" in name else 1e-9
            assert getattr(layer, name) == pytest.approx(expected, abs=tolerance), name


def test_the_rigorous_evaluator_agrees_under_a_general_metric():
    tree = random_tree([2, 1], [3, 2], "plane")
    for layer, rigorous in zip(solve_tree(**tree).layers, ExactTree(**tree).layers, strict=True):
        for name in ("gap", *WASSERSTEIN_BOUNDS, *BOUNDED_LOSS_BOUNDS):
            enclosure = getattr(rigorous, name)
            assert getattr(layer, name) == pytest.approx(float(enclosure), abs=1e-12), name
            assert float(enclosure.rad()) < 1e-7, name
