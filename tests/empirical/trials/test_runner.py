import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from empirical.trials.execution import Execution
from empirical.trials.runner import run_sweep, run_sweep_in_batches, run_trials
from empirical.trials.seeds import trial_rng
from symbolic.errors import InputError

ALONE = Execution(jobs=1)


def test_a_stream_depends_on_each_part_of_its_name():
    names = [(0, "a", 1), (1, "a", 1), (0, "b", 1), (0, "a", 2), (0, "a", "1"), (0, "a", 1.5)]
    names += [(0, "a", 1, 0), (0, "a", 11), (0, "a1", 1), (1, "a", 0)]
    assert len({trial_rng(*name).random() for name in names}) == len(names)


def test_numbers_name_a_stream_by_their_value():
    assert len({trial_rng(0, one).random() for one in (1, 1.0, np.int64(1), np.float32(1))}) == 1


def test_a_cell_is_the_same_alone_in_a_sweep_and_with_two_workers(toy):
    alone = toy.run(6)
    assert alone["run"] == list(range(6))
    assert len(set(alone["mean"])) == 6
    sweep = [toy.settings | {"n": 9}, toy.settings]
    other, same = run_sweep(toy.function, sweep, 6, execution=Execution(jobs=2), label="")
    assert {name: array.tolist() for name, array in same.items()} == alone
    assert other["mean"].tolist() == toy.run(6, {"n": 9})["mean"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_trial_has_one_blas_thread(toy_trials, jobs, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    with threadpool_limits(2):
        seen = run_trials(toy_trials.blas_threads, {}, 2, execution=Execution(jobs=jobs), label="")
    assert seen["threads"].tolist() == [1, 1]


def test_a_dead_worker_is_reported(toy):
    (toy.folder / "die-at-1").touch()
    with pytest.raises(InputError, match="a worker process died"):
        toy.run(3, jobs=2)


def test_progress_counts_stored_trials_as_done(toy, tmp_path):
    heard = []
    toy.run(2, store=tmp_path / "store")
    toy.run(4, store=tmp_path / "store", progress=lambda *report: heard.append(report))
    assert heard == [("toy", 2, 4), ("toy", 3, 4), ("toy", 4, 4)]


def test_batches_hold_only_the_missing_trials(toy, toy_trials, tmp_path):
    def together(runs):
        execution = Execution(jobs=1, store=tmp_path / "store")
        return run_sweep_in_batches(
            toy_trials.draw_together,
            [toy.settings],
            runs,
            batch_size=3,
            execution=execution,
            label="",
        )[0]

    together(2)
    outcome = together(6)
    assert outcome["batch"].tolist() == [2, 2, 3, 3, 3, 1]
    assert outcome["mean"].tolist() == toy.run(6)["mean"]


def test_a_whole_first_value_does_not_truncate_later_ones():
    outcome = run_trials(lambda _, run: {"x": run / 2 or 0}, {}, 2, execution=ALONE, label="")
    assert outcome["x"].tolist() == [0, 0.5]


@pytest.mark.parametrize(
    ("trial", "error"),
    [
        (lambda _, run: {"x": None}, TypeError),
        (lambda _, run: {"x": [1] * (2 - run)}, ValueError),
        (lambda _, run: {f"x{run}": 1}, ValueError),
    ],
)
def test_outcomes_must_be_arrays_of_one_shape(trial, error):
    with pytest.raises(error, match="trial"):
        run_trials(trial, {}, 2, execution=ALONE, label="")


def test_too_many_trials_are_refused_before_any_runs(toy):
    with pytest.raises(InputError, match="limit is 1,000,000"):
        toy.run(10**6 + 1)
    assert toy.computed() == []


@pytest.mark.parametrize(
    "bad", [{"jobs": 0}, {"jobs": 1.5}, {"device": "tpu"}, {"scheduler": " "}, {"store": __file__}]
)
def test_a_bad_execution_names_its_field(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        Execution(**bad)
