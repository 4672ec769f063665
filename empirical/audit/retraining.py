"""Auditing a data set by training a model on many splits of it."""

import functools
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from empirical.audit.dataset import Dataset
from empirical.audit.groups import Floats, Indices
from empirical.audit.heterogeneity import label_distance, measure_heterogeneity, variance_share
from empirical.audit.information import estimate_information
from empirical.audit.models.choice import row_losses
from empirical.audit.models.training_set import TrainingFunction, TrainingSet
from empirical.audit.paired import RunLosses, Scoring
from empirical.audit.results import Measurement
from empirical.audit.shuffling import compare_with_shuffled
from empirical.audit.splits import fewest_runs, rotating_roles
from empirical.audit.twin_pools import check_table_size, draw_pools, read_mask_count
from empirical.trials.execution import Execution
from empirical.trials.runner import run_trials
from empirical.trials.seeds import trial_rng
from empirical.trials.trial import Settings
from symbolic.errors import InputError
from symbolic.parameters import Integers, require

DEFAULT_RUNS = 40


@dataclass(frozen=True, kw_only=True)
class Retraining:
    """A data set with the way to train and score a model on part of it."""

    dataset: Dataset
    train: TrainingFunction
    metric: str
    scoring: Scoring
    preprocess: bool
    seed: int

    def losses(
        self, roles: NDArray[np.int8], name: str, execution: Execution, dealt: Indices | None = None
    ) -> Floats:
        """Each place's loss in each run. ``dealt`` gives the row that sits in each place."""
        tree = self.dataset.tree
        rows = np.arange(tree.rows) if dealt is None else dealt
        trial = functools.partial(self._run, roles > tree.depth, rows)
        outcome = run_trials(trial, {"name": name}, len(roles), execution=execution, label=name)
        return outcome["losses"]

    def _run(
        self, trains: NDArray[np.bool_], rows: Indices, settings: Settings, run: int
    ) -> dict[str, Floats]:
        dataset, tree = self.dataset, self.dataset.tree
        places = np.flatnonzero(trains[run])
        places = places[np.argsort(tree.clients[places], kind="stable")]
        clients, starts = np.unique(tree.clients[places], return_index=True)
        weights = np.bincount(tree.clients, tree.weights(self.scoring.weighting))[clients]
        training = rows[places]
        features = dataset.features.encode(training) if self.preprocess else dataset.raw
        predict = self.train(
            TrainingSet(
                features=features.take(training, axis=0),
                labels=dataset.labels[training],
                starts=np.append(starts, len(places)),
                weights=weights / weights.sum(),
                classes=len(dataset.classes),
                seed=int(trial_rng(self.seed, settings["name"], run).integers(2**31)),
            )
        )
        if not callable(predict):
            raise InputError(
                "a training function must return a function from rows to predictions, such as "
                f"model.predict; got {type(predict).__name__}"
            )
        losses = row_losses(predict(features), dataset.labels, len(dataset.classes), self.metric)
        return {"losses": losses[rows]}

    def measure(
        self,
        *,
        runs: int | None,
        holdout: float,
        shuffled: bool,
        pools: int,
        masks: int | None,
        execution: Execution,
    ) -> Measurement:
        """Train ``runs`` models, as many on shuffled rows, and ``pools * masks`` on twin pools."""
        dataset, tree = self.dataset, self.dataset.tree
        fewest = fewest_runs(tree.depth, holdout)
        runs = max(DEFAULT_RUNS, fewest) if runs is None else runs
        runs = require("runs", runs, Integers(fewest, 100_000))
        masks = read_mask_count(masks, tree)
        check_table_size(tree, max(runs, pools * masks))

        roles = rotating_roles(tree, runs, holdout, trial_rng(self.seed, "splits"))
        real = RunLosses(tree, roles, self.losses(roles, "real clients", execution), self.scoring)
        comparisons = []
        if shuffled:
            dealt = trial_rng(self.seed, "shuffle").permutation(tree.rows)
            losses = self.losses(roles, "shuffled rows", execution, dealt)
            mixed = RunLosses(tree, roles, losses, self.scoring)
            comparisons = compare_with_shuffled(real, mixed, dealt)
        twins = (
            (pool, self.losses(pool.roles(tree), f"twin pool {number}", execution))
            for number, pool in enumerate(draw_pools(tree, pools, masks, self.seed), 1)
        )
        information = estimate_information(tree, twins, self.scoring, trial_rng(self.seed, "floor"))
        # No model sees this encoding, which only puts the columns on one scale.
        encoded = dataset.features.encode(np.arange(tree.rows))
        statistics = {"labels": label_distance(dataset.labels), "features": variance_share(encoded)}
        return replace(
            real.measure(),
            setup={
                "classes": dataset.classes,
                "numeric": dataset.features.numeric_names,
                "categorical": dataset.features.categorical_names,
                "runs": runs,
                "training_share": float(np.mean(roles > tree.depth)),
                "pools": pools,
                "masks": masks,
                "seed": self.seed,
            },
            heterogeneity=measure_heterogeneity(
                tree, statistics, trial_rng(self.seed, "heterogeneity"), cells=encoded.size
            ),
            shuffled=comparisons,
            information=information,
            warnings=dataset.warnings + self._compare_with_majority(real),
        )

    def _compare_with_majority(self, real: RunLosses) -> list[str]:
        """A model that has learnt nothing has no gap, which is no success."""
        labels, classes = self.dataset.labels, len(self.dataset.classes)
        held_out = real.tree.depth
        role = held_out if real.having(held_out).any() else 0
        weights = real.weights(role)
        shares = np.broadcast_to(np.bincount(labels, weights, classes), (len(labels), classes))
        constant = row_losses(shares, labels, classes, self.metric)
        excess = real.mean_of(real.means[role] - constant, weights)
        if excess.mean + 2 * np.linalg.norm(excess.errors) < -1e-12:
            return []
        rival = "the majority class" if self.scoring.zero_one else "the class shares"
        baseline = weights @ constant
        return [
            f"On unseen rows the model is no better than {rival}, within the noise (risk "
            f"{baseline + excess.mean:.3g} against {baseline:.3g}), so a small gap is no success."
        ]
