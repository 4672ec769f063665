"""Running trials on local workers or a cluster, and reusing those that a store holds.

A trial is ``function(settings, run)``, which returns a dict of numbers, lists or arrays.

- ``function`` is defined at the top level of a module, so that workers can import it.
- ``settings`` hold only what JSON can, and everything that the numbers depend on, the seed
  included. Leave out ``runs``, so that asking for more runs reuses the stored ones.
- All randomness comes from ``trial_rng(settings["seed"], ..., run)``.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits

from empirical.trials.execution import Execution
from empirical.trials.trial import Outcome, Settings, Trial, TrialFunction, as_outcome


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
    trials = [Trial(settings, run) for settings in sweep for run in range(runs)]
    outcomes = []
    for outcome in _compute(function, trials, execution.workers):
        outcomes.append(outcome)
        if execution.progress:
            execution.progress(label, len(outcomes), len(trials))
    return [_stack(outcomes[start : start + runs]) for start in range(0, len(trials), runs)]


def _compute(function: TrialFunction, trials: Sequence[Trial], workers: int) -> Iterator[Outcome]:
    with threadpool_limits(1), parallel_config("loky", inner_max_num_threads=1):
        pool = Parallel(workers, return_as="generator")
        yield from map(as_outcome, pool(delayed(function)(*trial) for trial in trials))


def _stack(outcomes: Sequence[Outcome]) -> Outcome:
    return {name: np.stack([outcome[name] for outcome in outcomes]) for name in outcomes[0]}
