"""Layer gaps of one trained model, from each row's role and loss.

Each layer compares two roles inside the groups that have both, and averages upwards through the
tree. The outermost layer and the total compare different groups: the new with the known.
"""

import numpy as np
from numpy.typing import NDArray

from empirical.audit.groups import Floats, Hierarchy, Mask
from empirical.audit.intervals import GroupMean
from empirical.audit.paired import Scoring
from empirical.audit.results import Layer, Measurement, client_table, describe_layer


def roles_from_training(tree: Hierarchy, trained: Mask) -> NDArray[np.int8]:
    """A group is held out when none of its rows trained."""
    return tree.roles([np.bincount(nodes, trained) == 0 for nodes in tree.nodes])


class ModelLosses:
    """Every row's role and loss under one model."""

    def __init__(
        self, tree: Hierarchy, roles: NDArray[np.int8], losses: Floats, scoring: Scoring
    ) -> None:
        self.tree, self.roles, self.losses, self.scoring = tree, roles, losses, scoring
        weights = tree.weights(scoring.weighting)
        self.masses = [np.bincount(nodes, weights) for nodes in tree.nodes]

    def _lift(self, values: Floats, level: int, target: int) -> Floats:
        """Average the nodes' values, where they have one, up to the nodes of ``target``."""
        for below in range(level, target, -1):
            parents = self.tree.parents[below]
            masses = np.where(np.isnan(values), 0, self.masses[below])
            totals = np.bincount(parents, masses)
            sums = np.bincount(parents, masses * np.nan_to_num(values))
            values = sums / np.where(totals > 0, totals, np.nan)
        return values

    def _risks(self, rows: Mask, level: int) -> Floats:
        return self._lift(np.where(rows, self.losses, np.nan), self.tree.depth, level)

    def _mean(self, outer_values: Floats) -> GroupMean:
        return GroupMean.of(outer_values, self.masses[0], np.arange(len(outer_values)))

    def _least_variance(self, rows: Mask) -> float:
        return self.scoring.least_variance(self.tree.weights(self.scoring.weighting, rows))

    def layer(self, level: int | None) -> Layer:
        """The layer at ``level``, or the total for None."""
        tree, names = self.tree, self.tree.role_names
        roles = (0, tree.depth + 1) if level is None else (level, level + 1)
        worse, better = self.roles == roles[0], self.roles == roles[1]
        reasons = [f"it compares {names[roles[0]]} rows with {names[roles[1]]} rows"]
        if level is not None and level < tree.depth:
            too_small = worse & self._like_the_unsplit(level)
            if too_small.any() and (worse & ~too_small).any():
                worse = worse & ~too_small
                reasons.append(
                    f"a new {tree.columns[level]} is left out if it is as small as the known ones "
                    "that were too small to split"
                )
        if level:
            nodes = tree.nodes[level - 1]
            complete = ((np.bincount(nodes, worse) > 0) & (np.bincount(nodes, better) > 0))[nodes]
            if ((worse | better) & ~complete).any():
                reasons.append(f"a {tree.columns[level - 1]} needs both kinds")
            worse, better = worse & complete, better & complete
        estimate = None
        if worse.any() and better.any():
            if level:
                within = self._risks(worse, level - 1) - self._risks(better, level - 1)
                gap = self._mean(self._lift(within, level - 1, 0))
            else:
                gap = self._mean(self._risks(worse, 0)).minus(self._mean(self._risks(better, 0)))
            least = max(self._least_variance(worse), self._least_variance(better))
            estimate = self.scoring.gap_interval(gap, least)
        plain = estimate is not None and len(reasons) == 1
        return describe_layer(
            tree, level, estimate, worse | better, "" if plain else "; ".join(reasons)
        )

    def _like_the_unsplit(self, level: int) -> Mask:
        """The rows of nodes no larger than those that trained whole, if size set those apart.

        Such nodes have no held-out part, so they are missing from the known side of the layer.
        """
        nodes = self.tree.nodes[level]
        children = np.bincount(self.tree.parents[level + 1])
        split = np.bincount(nodes, self.roles == level + 1) > 0
        whole = (np.bincount(nodes, self.roles > level) > 0) & ~split
        if whole.any() and split.any() and children[whole].max() < children[split].min():
            return np.asarray(children[nodes] <= children[whole].max())
        return np.zeros(self.tree.rows, np.bool_)

    def measure(self) -> Measurement:
        """The layers, the total and the risks."""
        tree = self.tree
        by_role = {name: self.roles == role for role, name in enumerate(tree.role_names)}
        return Measurement(
            setup={},
            layers=[self.layer(level) for level in range(tree.depth + 1)],
            total=self.layer(None),
            risks=[
                self.scoring.risk(
                    name, self._mean(self._risks(rows, 0)), self._least_variance(rows)
                )
                for name, rows in by_role.items()
                if rows.any()
            ],
            clients=client_table(
                tree, [self._risks(rows, tree.depth - 1) for rows in by_role.values()]
            ),
        )
