"""Random streams that depend on the run's seed and a trial's identity, and on nothing else."""

import hashlib
import json

import numpy as np


def trial_rng(seed: int, *identity: str | float) -> np.random.Generator:
    """The stream named by ``identity``: the same wherever, and beside whatever, it is drawn.

    Streams with different names are independent. Numbers are compared by value, so 1, 1.0 and
    ``np.int64(1)`` name one stream. For scikit-learn, wrap the result as
    ``np.random.RandomState(rng.bit_generator)``.

    >>> trial_rng(0, "balls", 3).random() == trial_rng(0, "balls", 3.0).random()
    True
    """
    name = json.dumps([_canonical(part) for part in (seed, *identity)])
    return np.random.default_rng(int.from_bytes(hashlib.sha256(name.encode()).digest()))


def _canonical(part: str | float) -> str | float:
    if isinstance(part, str):
        return part
    return int(part) if int(part) == part else float(part)
