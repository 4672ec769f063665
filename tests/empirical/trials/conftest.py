import importlib
from pathlib import Path

import pytest
from joblib.externals.loky import get_reusable_executor

from empirical.trials.execution import Execution
from empirical.trials.runner import run_trials


@pytest.fixture(scope="session")
def toy_trials():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parent)
        get_reusable_executor().shutdown()  # workers started earlier lack that path
        yield importlib.import_module("toy_trials")


class Toy:
    """Runs ``toy_trials.draw``, and tells which runs were really computed."""

    def __init__(self, function, folder):
        folder.mkdir()
        self.function, self.folder = function, folder
        self.settings = {"seed": 0, "n": 5, "folder": str(folder)}

    def run(self, runs, settings=(), **execution):
        outcome = run_trials(
            self.function,
            self.settings | dict(settings),
            runs,
            execution=Execution(**{"jobs": 1, **execution}),
            label="toy",
        )
        return {name: array.tolist() for name, array in outcome.items()}

    def computed(self):
        """The runs computed since the last call."""
        marks = list(self.folder.glob("computed-*"))
        for mark in marks:
            mark.unlink()
        return sorted(int(mark.name.split("-")[1]) for mark in marks)


@pytest.fixture
def toy(toy_trials, tmp_path):
    return Toy(toy_trials.draw, tmp_path / "marks")
