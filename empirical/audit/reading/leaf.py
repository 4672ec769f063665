"""Folders in the JSON layout of the LEAF benchmarks."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from empirical.audit.reading.sheet import Sheet, check_size, listing
from symbolic.errors import InputError

LABEL, CLIENT, OUTER_GROUP = "y", "user", "hierarchy"


def is_leaf(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".json"


def read_leaf(path: Path, *, encoding: str) -> Sheet:
    """One row per sample: ``user``, ``hierarchy`` if given, ``y``, and ``x0``, ``x1``, ...

    A folder without JSON files of its own is read from ``train`` and then ``test``, since an audit
    makes its own splits. LEAF's other subfolders hold copies of the same samples.
    """
    files = sorted(path.glob("*.json")) if path.is_dir() else [path]
    files = files or [*sorted(path.glob("train/*.json")), *sorted(path.glob("test/*.json"))]
    if not files:
        raise InputError(f"{path} holds no LEAF .json files, and none under train or test")
    names: list[dict[str, Any]] = []
    blocks: list[Any] = []
    for file in files:
        for groups, features, labels in _read_users(file, encoding):
            if blocks and features.shape[1] != blocks[0].shape[1]:
                raise InputError(
                    f"user {groups[CLIENT]!r} of {file} has {features.shape[1]} features, and "
                    f"earlier users have {blocks[0].shape[1]}"
                )
            names += [{**groups, LABEL: label} for label in labels]
            blocks.append(features)
            check_size(str(path), len(names), features.shape[1])
    if not blocks:
        raise InputError(f"{path} holds no samples")
    table = pd.DataFrame(np.concatenate(blocks)).add_prefix("x")
    return Sheet(frame=pd.concat([pd.DataFrame(names), table], axis=1), source=str(path))


def _read_users(file: Path, encoding: str) -> list[tuple[dict[str, Any], Any, list[Any]]]:
    try:
        document = json.loads(file.read_text(encoding=encoding))
    except (ValueError, LookupError, RecursionError) as error:
        raise InputError(f"{file} is not JSON in {encoding}: {error}") from None
    try:
        users = document["users"]
        if absent := [user for user in users if str(user) not in document["user_data"]]:
            raise InputError(f"{file} lists users that have no user_data: {listing(absent, 5)}")
        outer = document.get("hierarchies") or [None] * len(users)
        samples = {
            user: (
                group,
                document["user_data"][str(user)]["x"],
                document["user_data"][str(user)]["y"],
            )
            for user, group in zip(users, outer, strict=True)
        }
        return [
            (
                {CLIENT: user} | ({} if group is None else {OUTER_GROUP: group}),
                _feature_rows(features, labels, f"user {user!r} of {file}"),
                labels,
            )
            for user, (group, features, labels) in samples.items()
            if features or labels
        ]
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError):
        raise InputError(
            f"{file} is not in LEAF's layout: it needs 'users', and 'user_data' with the lists "
            "'x' and 'y' for each user; 'hierarchies', if given, has one entry per user"
        ) from None


def _feature_rows(features: Any, labels: Any, owner: str) -> Any:
    if len(features) != len(labels):
        raise InputError(f"{owner} has {len(features)} samples in x and {len(labels)} in y")
    try:
        return np.array(features, np.float64).reshape(len(labels), -1)
    except (ValueError, TypeError, OverflowError):
        raise InputError(
            f"{owner}: each x must be equally many numbers. For text or image files, train the "
            "model yourself and audit its table of losses"
        ) from None
