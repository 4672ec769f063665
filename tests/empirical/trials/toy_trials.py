"""Trials for the tests, in a module that worker processes can import.

Files in ``settings["folder"]`` record each computation, and make a trial wait or die.
"""

import os
import signal
import time
import uuid
from pathlib import Path

from threadpoolctl import threadpool_info

from empirical.trials.seeds import trial_rng


def draw(settings, run):
    folder = Path(settings["folder"])
    (folder / f"computed-{run}-{uuid.uuid4().hex}").touch()
    while (folder / f"wait-at-{run}").exists():
        time.sleep(0.01)
    if (folder / f"die-at-{run}").exists():
        (folder / f"die-at-{run}").unlink()
        os.kill(os.getpid(), signal.SIGKILL)
    rng = trial_rng(settings["seed"], "toy", settings["n"], run)
    return {"mean": rng.random(settings["n"]).mean(), "pair": list(rng.random(2)), "run": run}


def draw_together(trials):
    return [{**draw(*trial), "batch": len(trials)} for trial in trials]


def blas_threads(settings, run):
    return {"threads": max(pool["num_threads"] for pool in threadpool_info())}
