"""How often the audit's 95% intervals hold the truth, on federations whose risks are known.

A row is a sum of Gaussian effects: one for each of its groups, and its own noise. The model is the
mean of the clients' means, or FedAvg's logistic regression. Given the model, the risk on a fresh
row, client or region has a closed form, so the true gaps use no held-out row and none of the
audit's estimators.

    nice python scripts/audit_coverage.py [--federations 600] [--seed 0] [NAME...]
"""

import argparse
import math
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from empirical.audit.groups import Floats, Hierarchy, Mask
from empirical.audit.models.logistic import train_logistic
from empirical.audit.models.training_set import TrainingSet
from empirical.audit.paired import RunLosses, Scoring
from empirical.audit.retraining import DEFAULT_RUNS
from empirical.audit.shuffling import compare_with_shuffled
from empirical.audit.single_model import ModelLosses, roles_from_training
from empirical.audit.splits import rotating_roles
from empirical.audit.twin_pools import draw_pools
from empirical.trials.seeds import trial_rng

TARGET = 0.9
HOLDOUT = 0.2
RISK = "risk on new groups"


@dataclass(frozen=True, kw_only=True)
class Scenario:
    """``groups`` counts the children at each level, and ``spreads`` sizes their effects.

    ``sizes`` is equal (20 rows), unequal (log-normal around 12) or tiny (most have one row). Unless
    it is equal, smaller clients are noisier, so a layer that mixed up sizes would be biased.
    """

    route: str
    groups: tuple[int, ...]
    spreads: tuple[float, ...] = (0.5,)
    sizes: str = "equal"
    loss: str = "0-1"
    dimension: int = 10
    signal: float = 1.0
    weighting: str = "clients"
    learner: str = "mean"


def _on_route(route: str) -> dict[str, Scenario]:
    two_levels: dict[str, Any] = {"route": route, "spreads": (0.5, 0.5)}
    return {
        "6 clients": Scenario(route=route, groups=(6,)),
        "40 clients": Scenario(route=route, groups=(40,)),
        "10 clients, squared loss": Scenario(
            route=route, groups=(10,), loss="squared", dimension=1
        ),
        "20 unequal, by rows": Scenario(
            route=route, groups=(20,), sizes="unequal", weighting="rows"
        ),
        "150 tiny": Scenario(route=route, groups=(150,), sizes="tiny"),
        "8 x 5 unequal": Scenario(groups=(8, 5), sizes="unequal", **two_levels),
        "20 x 8 tiny": Scenario(groups=(20, 8), sizes="tiny", **two_levels),
        "12 alike, rare errors": Scenario(route=route, groups=(12,), spreads=(0,), signal=2.7),
        "12 alike, no signal": Scenario(route=route, groups=(12,), spreads=(0,), signal=0),
    }


SCENARIOS = {
    **{f"data: {name}": scenario for name, scenario in _on_route("data").items()},
    "data: 3 clients": Scenario(route="data", groups=(3,)),
    "data: 15 unequal, FedAvg": Scenario(
        route="data", groups=(15,), sizes="unequal", learner="logistic"
    ),
    **{f"losses: {name}": scenario for name, scenario in _on_route("losses").items()},
    "losses: 1000 tiny, split by coin": Scenario(route="coin", groups=(1000,), sizes="tiny"),
    "plan: 7 clients": Scenario(route="plan", groups=(7,)),
    "plan: 8 x 5 unequal": _on_route("plan")["8 x 5 unequal"],
}


class Federation:
    """One draw of a scenario. ``centres[level]`` sums each row's effects above that level."""

    def __init__(self, scenario: Scenario, rng: np.random.Generator) -> None:
        self.scenario = scenario
        clients, depth = math.prod(scenario.groups), len(scenario.groups)
        sizes = {
            "equal": np.full(clients, 20),
            "unequal": np.ceil(rng.lognormal(math.log(12), 0.9, clients)).astype(int),
            "tiny": rng.geometric(0.6, clients),
        }[scenario.sizes]
        client = np.repeat(np.arange(clients), sizes)
        self.names = {
            name: client // math.prod(scenario.groups[level + 1 :])
            for level, name in enumerate(("region", "client")[-depth:])
        }
        self.tree = Hierarchy.from_names(self.names)
        self.noise = np.ones(len(client)) if scenario.sizes == "equal" else 0.5 + 2 / sizes[client]
        shape = (len(client), scenario.dimension)
        self.centres = [np.full(shape, scenario.signal / math.sqrt(scenario.dimension))]
        for nodes, spread in zip(self.names.values(), scenario.spreads, strict=True):
            effects = rng.normal(0, spread, (nodes[-1] + 1, scenario.dimension))
            self.centres.append(self.centres[-1] + effects[nodes])
        self.rows = self.centres[-1] + self.noise[:, None] * rng.normal(size=shape)

    def fit(self, trains: Mask, rows: Floats, rng: np.random.Generator) -> Floats:
        """One model for each run."""
        if self.scenario.learner == "logistic":
            return np.array([self._fit_logistic(mask, rows, rng) for mask in trains])
        return np.array([self._shares(mask) for mask in trains]) @ rows

    def _fit_logistic(self, used: Mask, rows: Floats, rng: np.random.Generator) -> Floats:
        """The weights of the built-in FedAvg, read from its log-odds along each axis."""
        labels = np.flatnonzero(used) % 2
        starts = np.unique(self.tree.clients[used], return_index=True)[1]
        training = TrainingSet(
            features=rows[used] * (2 * labels[:, None] - 1),
            labels=labels,
            starts=np.append(starts, len(labels)),
            weights=np.add.reduceat(self._shares(used)[used], starts),
            classes=2,
            seed=int(rng.integers(2**31)),
        )
        predict = train_logistic(training, rounds=10, epochs=1, step=2.0)
        odds = special.logit(predict(np.eye(rows.shape[1] + 1)[:, :-1])[:, 1])
        return np.asarray(odds[:-1] - odds[-1])

    def _shares(self, used: Mask) -> Floats:
        clients = self.tree.clients
        counts = np.bincount(clients, used)
        masses = np.bincount(clients) if self.scenario.weighting == "rows" else 1
        shares = used * (masses / np.maximum(counts, 1))[clients]
        return np.asarray(shares / shares.sum())

    def risks(self, models: Floats, centres: Floats, variances: Any) -> Floats:
        """Each model's mean loss on Gaussian rows. A row is a class times its features."""
        if self.scenario.loss == "squared":
            distances = ((models[:, None] - centres) ** 2).sum(axis=2)
            return np.asarray(distances + self.scenario.dimension * variances)
        margins = models @ centres.T / np.linalg.norm(models, axis=1)[:, None]
        return np.asarray(special.ndtr(-margins / np.sqrt(variances + 1e-300)))

    def truth(self, models: Floats, roles: Any) -> dict[str, float]:
        """The risk on new groups, and each layer's gap over the groups that it can use."""
        tree, trains = self.tree, roles > self.tree.depth
        variances = np.array(self.scenario.spreads) ** 2
        risks = [
            self.risks(models, centres, variances[level:].sum() + self.noise**2)
            for level, centres in enumerate(self.centres)
        ]
        risks.append(self.risks(models, self.rows, 0))
        risks = [(risk * trains).sum(axis=0) / np.maximum(trains.sum(axis=0), 1) for risk in risks]
        trained = trains.any(axis=0)
        split = [
            (np.bincount(nodes, (roles == level + 1).any(axis=0)) > 0)[nodes]
            for level, nodes in enumerate(tree.nodes[:-1])
        ]
        usable, shares = [trained, *split, trained], self._shares(trained)
        truth = {RISK: shares @ risks[0], "total": shares @ (risks[0] - risks[-1])}
        for level, name in enumerate(tree.layer_names):
            used = trained & usable[level] & usable[level + 1]
            truth[name] = self._shares(used) @ (risks[level] - risks[level + 1])
        return truth

    def luck(self, roles: Any) -> dict[str, float]:
        """The gaps of a model that ignores the data. Their mean is 0, and they share its noise."""
        return self.truth(self.centres[0][:1] + 1e-9, roles) | {RISK: 0.0}


def draw_roles(route: str, tree: Hierarchy, rng: np.random.Generator) -> Any:
    """Each row's role in each run. For one model, a third of the groups of each level are new."""
    if route == "data":
        return rotating_roles(tree, DEFAULT_RUNS, HOLDOUT, rng)
    if route == "plan":
        pools = draw_pools(tree, 5, 24, int(rng.integers(2**31)))
        return np.concatenate([pool.roles(tree) for pool in pools])
    roles = rotating_roles(tree, 1, 1 / 3, rng)[0]
    trains = roles > tree.depth
    if route == "coin":
        first = np.diff(tree.clients, prepend=-1) > 0
        trains = (roles > 0) & (first | (rng.random(tree.rows) > HOLDOUT))
    return roles_from_training(tree, trains)[None]


def trial(scenario: Scenario, rng: np.random.Generator) -> Iterator[tuple[str, list[Any]]]:
    """Yield each quantity with its estimate, limits, true value here, and the luck in that."""
    federation = Federation(scenario, rng)
    tree, rows, zero_one = federation.tree, federation.rows, scenario.loss == "0-1"
    scoring = Scoring(
        weighting=scenario.weighting,
        error_level=0.05,
        max_loss=1.0 if zero_one else None,
        zero_one=zero_one,
    )
    roles = draw_roles(scenario.route, tree, rng)
    models = federation.fit(roles > tree.depth, rows, rng)
    losses = federation.risks(models, rows, 0)
    truth, luck = federation.truth(models, roles), federation.luck(roles)
    audited = (
        ModelLosses(tree, roles[0], losses[0], scoring)
        if len(roles) == 1
        else RunLosses(tree, roles, losses, scoring)
    )
    for layer in map(audited.layer, (*range(tree.depth + 1), None)):
        yield layer.name, [layer.gap, layer.low, layer.high, truth[layer.name], luck[layer.name]]
    risk = audited.risk(0)
    yield RISK, [risk.risk, risk.low, risk.high, truth[RISK], 0]
    if isinstance(audited, RunLosses) and not any(scenario.spreads):
        dealt = rng.permutation(tree.rows)
        models = federation.fit(roles > tree.depth, rows[dealt], rng)
        mixed = RunLosses(tree, roles, federation.risks(models, rows[dealt], 0), scoring)
        for found in compare_with_shuffled(audited, mixed, dealt):
            yield f"shuffled {found.quantity}", [found.difference, found.low, found.high, 0, 0]


@dataclass(frozen=True, kw_only=True)
class Coverage:
    """``covered`` is the share of intervals that hold ``truth``, the mean over federations.

    ``own`` is the share that hold their own federation's value, and ``too_low`` the share of upper
    limits below ``truth``, each of which could pass a gate wrongly. ``width`` is the median width
    over that of the central 95% of the estimates, and ``bias`` is in their standard deviations.
    """

    truth: float
    covered: float
    own: float
    too_low: float
    width: float
    bias: float


def summarise(trials: list[list[Any]]) -> Coverage:
    """Federations in which the layer could not be measured claim nothing, and are left out."""
    found = np.array(trials, np.float64)
    estimate, low, high, own, luck = found[~np.isnan(found[:, 1])].T
    truth = float((own - luck).mean())
    return Coverage(
        truth=truth,
        covered=float(np.mean((low <= truth) & (truth <= high))),
        own=float(np.mean((low <= own) & (own <= high))),
        too_low=float(np.mean(high < truth)),
        width=float(np.median(high - low) / np.ptp(np.quantile(estimate, [0.025, 0.975]))),
        bias=float((estimate.mean() - truth) / estimate.std()),
    )


def simulate(name: str, federations: int, seed: int) -> dict[str, Coverage]:
    trials = defaultdict(list)
    for number in range(federations):
        for quantity, values in trial(SCENARIOS[name], trial_rng(seed, name, number)):
            trials[quantity].append(values)
    return {quantity: summarise(values) for quantity, values in trials.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("names", nargs="*", help="only scenarios whose names hold one of these")
    parser.add_argument("--federations", type=int, default=600)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print(f"{'':62} {'truth':>7} covered     own too low  width bias/sd")
    lowest = 1.0
    for name in SCENARIOS:
        if any(part in name for part in options.names or [""]):
            for quantity, found in simulate(name, options.federations, options.seed).items():
                lowest = min(lowest, found.covered)
                print(
                    f"{name:34} {quantity:27} {found.truth:7.4f} {found.covered:7.1%} "
                    f"{found.own:7.1%} {found.too_low:7.1%} {found.width:6.2f} {found.bias:7.2f}",
                    flush=True,
                )
    print(f"Lowest coverage: {lowest:.1%}; the target is {TARGET:.0%}.")
    return int(lowest < TARGET)


if __name__ == "__main__":
    sys.exit(main())
