"""Running trials on local workers or a cluster, and reusing those that a store holds.

A trial is ``function(settings, run)``, which returns a dict of numbers, lists or arrays.

- ``function`` is defined at the top level of a module, so that workers can import it.
- ``settings`` hold only what JSON can, and everything that the numbers depend on, the seed
  included. Leave out ``runs``, so that asking for more runs reuses the stored ones.
- All randomness comes from ``trial_rng(settings["seed"], ..., run)``.
"""

import functools
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from empirical.trials.cluster import compute_on_cluster
from empirical.trials.execution import Execution
from empirical.trials.store import TrialStore
from empirical.trials.trial import BatchFunction, Outcome, Settings, Trial, TrialFunction
from empirical.trials.workers import compute_locally
from symbolic.errors import InputError

MOST_TRIALS = 1_000_000


def run_trials(
    function: TrialFunction, settings: Settings, runs: int, *, execution: Execution, label: str
) -> Outcome:
    """Run ``function(settings, run)`` for each run. Each result gains a first axis, the run."""
    return run_sweep(function, [settings], runs, execution=execution, label=label)[0]


def run_sweep(
    function: TrialFunction,
    sweep: Sequence[Settings],
    runs: int,
    *,
    execution: Execution,
    label: str,
) -> list[Outcome]:
    """``run_trials`` for several settings at once, sharing the workers and one progress bar."""
    in_turn = functools.partial(_in_turn, function)
    return _run(function, in_turn, 1, sweep, runs, execution, label)


def run_sweep_in_batches(
    function: BatchFunction,
    sweep: Sequence[Settings],
    runs: int,
    *,
    batch_size: int,
    execution: Execution,
    label: str,
) -> list[Outcome]:
    """``run_sweep`` for a function that computes up to ``batch_size`` trials at once.

    Each trial is still stored by itself, and a batch holds only trials that the store lacks.
    """
    return _run(function, function, batch_size, sweep, runs, execution, label)


def _run(
    function: Callable[..., Any],
    compute: BatchFunction,
    batch_size: int,
    sweep: Sequence[Settings],
    runs: int,
    execution: Execution,
    label: str,
) -> list[Outcome]:
    total = len(sweep) * runs
    if total > MOST_TRIALS:
        raise InputError(f"{label} would need {total:,} trials; the limit is {MOST_TRIALS:,}")
    # Run by run, so that an interrupted sweep holds the first runs of every setting.
    trials = [Trial(dict(settings), run) for run in range(runs) for settings in sweep]
    store = TrialStore(execution.store, function) if execution.store else None
    columns: list[Outcome] = [{} for _ in sweep]
    done = 0

    def keep(position: int, outcome: Outcome) -> None:
        nonlocal done
        run, setting = divmod(position, len(sweep))
        _place(columns[setting], outcome, run, runs)
        done += 1

    def report() -> None:
        if execution.progress:
            execution.progress(label, done, total)

    missing = []
    for position, trial in enumerate(trials):
        stored = store.load(trial) if store else None
        if stored is None:
            missing.append(position)
        else:
            keep(position, stored)
    report()
    if not missing:
        return columns

    groups = [missing[start : start + batch_size] for start in range(0, len(missing), batch_size)]
    batches = [[trials[position] for position in group] for group in groups]
    finishing = (
        compute_on_cluster(compute, batches, execution.scheduler, module=function.__module__)
        if execution.scheduler
        else compute_locally(compute, batches, execution.workers)
    )
    with closing(finishing):
        for batch, outcomes in finishing:
            for position, outcome in zip(groups[batch], outcomes, strict=True):
                if store:
                    store.save(trials[position], outcome)
                keep(position, outcome)
            report()
    return columns


def _in_turn(function: TrialFunction, batch: Sequence[Trial]) -> list[Mapping[str, ArrayLike]]:
    return [function(*trial) for trial in batch]


def _place(columns: Outcome, outcome: Outcome, run: int, runs: int) -> None:
    """Write one run's row. A column widens when, say, one run returns 0 and the next 0.5."""
    if columns and _shapes(outcome, skip=0) != _shapes(columns, skip=1):
        raise ValueError("every run of a trial must return the same names and shapes")
    for name, array in outcome.items():
        if name not in columns:
            columns[name] = np.zeros((runs, *array.shape), array.dtype)
        columns[name] = columns[name].astype(np.result_type(columns[name], array), copy=False)
        columns[name][run] = array


def _shapes(arrays: Outcome, *, skip: int) -> dict[str, tuple[int, ...]]:
    return {name: array.shape[skip:] for name, array in arrays.items()}
