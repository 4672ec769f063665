import io
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from empirical.trials import store as store_module
from empirical.trials.store import TrialStore
from empirical.trials.trial import Trial
from symbolic.errors import InputError

RUN_SIX = """
import json, sys
from empirical.trials.execution import Execution
from empirical.trials.runner import run_trials
from toy_trials import draw
execution = Execution(jobs=1, store=sys.argv[2])
run_trials(draw, json.loads(sys.argv[1]), 6, execution=execution, label="")
"""


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store"


def test_a_killed_run_resumes_to_the_same_numbers(toy, store):
    expected = toy.run(6)
    toy.computed()
    (toy.folder / "die-at-3").touch()
    command = [sys.executable, "-c", RUN_SIX, json.dumps(toy.settings), store]
    assert subprocess.run(command, cwd=Path(__file__).parent, timeout=300).returncode == -9
    assert toy.computed() == [0, 1, 2, 3]
    assert toy.run(6, store=store) == expected
    assert toy.computed() == [3, 4, 5]


def test_more_runs_add_only_the_new_ones(toy, store):
    toy.run(3, store=store)
    toy.computed()
    stored = toy.run(5, store=store)
    assert toy.computed() == [3, 4]
    assert stored == toy.run(5)


@pytest.mark.parametrize("change", [{"seed": 1}, {"n": 6}, {"unused": True}])
def test_other_settings_reuse_nothing_and_lose_nothing(toy, store, change):
    toy.run(2, store=store)
    toy.computed()
    toy.run(2, change, store=store)
    toy.run(2, store=store)
    assert toy.computed() == [0, 1]


def test_other_code_reuses_nothing(toy, store, monkeypatch):
    toy.run(2, store=store)
    toy.computed()
    monkeypatch.setattr(store_module, "code_version", lambda module: "edited")
    toy.run(2, store=store)
    assert toy.computed() == [0, 1]


def rewritten(path, drop=None, **changes):
    with np.load(path) as archive:
        entry = {name: archive[name] for name in archive if name != drop}
    content = io.BytesIO()
    np.savez(content, **entry | changes)
    return content.getvalue()


DAMAGE = {
    "empty": lambda path: b"",
    "cut short": lambda path: path.read_bytes()[:-40],
    "text": lambda path: b"not an archive",
    "another run's": lambda path: path.with_name("0.npz").read_bytes(),
    "newer format": lambda path: rewritten(path, format_version=2),
    "lost result": lambda path: rewritten(path, drop="result.pair"),
    "edited result": lambda path: rewritten(path, **{"result.mean": 0.5}),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_is_recomputed_and_replaced(toy, store, damage):
    expected = toy.run(3, store=store)
    toy.computed()
    (path,) = store.glob("*/1.npz")
    path.write_bytes(DAMAGE[damage](path))
    assert toy.run(3, store=store) == toy.run(3, store=store) == expected
    assert toy.computed() == [1]


def test_no_damaged_byte_changes_a_number(toy, store):
    expected = {name: values[0] for name, values in toy.run(1, store=store).items()}
    (path,) = store.glob("*/0.npz")
    content = path.read_bytes()
    for position in range(0, len(content), 5):
        damaged = bytearray(content)
        damaged[position] ^= 0x55
        path.write_bytes(damaged)
        loaded = TrialStore(store, toy.function).load(Trial(toy.settings, 0))
        assert loaded is None or {name: a.tolist() for name, a in loaded.items()} == expected


def test_a_pickle_in_the_store_is_never_run(toy, store, tmp_path):
    class Marks:
        def __reduce__(self):
            return Path.touch, (tmp_path / "unpickled",)

    expected = toy.run(1, store=store)
    (path,) = store.glob("*/0.npz")
    path.write_bytes(rewritten(path, **{"result.mean": np.array(Marks())}))
    assert toy.run(1, store=store) == expected
    assert not (tmp_path / "unpickled").exists()


def test_two_runs_share_a_store(toy, store):
    expected = toy.run(8)
    toy.computed()
    (toy.folder / "wait-at-2").touch()
    with ThreadPoolExecutor() as threads:
        both = [threads.submit(toy.run, runs, store=store) for runs in (8, 5)]
        while len(list(toy.folder.glob("computed-2-*"))) < 2 and not any(r.done() for r in both):
            time.sleep(0.01)
        (toy.folder / "wait-at-2").unlink()
    assert both[0].result() == expected
    assert both[1].result()["mean"] == expected["mean"][:5]
    toy.computed()
    assert toy.run(8, store=store) == expected
    assert toy.computed() == []
    assert len(list(store.glob("*/*"))) == 8


def test_a_store_that_cannot_be_made_is_named_before_any_trial_runs(toy, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=r"cannot keep trials in .*file"):
        toy.run(1, store=tmp_path / "file" / "store")
    assert toy.computed() == []
