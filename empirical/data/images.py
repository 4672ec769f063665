"""Two classes of images for a binary task, and the keys that choose them.

An experiment adds ``image_parameters(...)`` to its keys, calls ``locate_images(settings)`` once,
puts the result in its trials' settings, and calls ``load_images`` on it inside each trial.
"""

import functools
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from empirical.data.download import download
from empirical.data.idx import LabelledImages, read_folder
from symbolic.errors import InputError
from symbolic.parameters import Choice, Integers, ListOf, Parameter, Text

PACKAGED_FILE = Path(__file__).with_name("mnist-1-6-9.npz")
PACKAGED_DIGITS = (1, 6, 9)
# The mean and standard deviation of all training pixels, scaled to [0, 1].
PIXEL_MOMENTS = {"mnist": (0.1307, 0.3081), "fashion-mnist": (0.2860, 0.3530)}


def image_parameters(*, digits: tuple[int, int]) -> tuple[Parameter, ...]:
    """The keys ``digits``, ``dataset`` and ``folder``."""
    return (
        Parameter("digits", "the two classes", ListOf(Integers(0, 9), longest=2), digits),
        Parameter("dataset", "the data set", Choice(tuple(PIXEL_MOMENTS)), "mnist"),
        Parameter(
            "folder",
            "the data set's four IDX files; without it, all but MNIST's 1, 6 and 9 are downloaded",
            Text("a folder"),
            None,
        ),
    )


@dataclass(frozen=True, kw_only=True)
class ImagePair:
    """Read-only rows of 784 bytes. The first class has the label -1 and the second +1."""

    train_images: NDArray[np.uint8]
    train_labels: NDArray[np.int8]
    test_images: NDArray[np.uint8]
    test_labels: NDArray[np.int8]
    pixel_mean: float
    pixel_deviation: float

    def standardise(self, images: NDArray[np.uint8]) -> NDArray[np.float32]:
        """(x/255 - mean)/deviation, with the moments of the whole data set."""
        scaled = (images.astype(np.float32) / 255 - self.pixel_mean) / self.pixel_deviation
        return np.asarray(scaled, dtype=np.float32)


def locate_images(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Check the keys ``digits``, ``dataset`` and ``folder``, and download the files if need be.

    The result is plain data for a trial's settings. It holds a checksum of the images, so a stored
    trial is never reused for other data.

    >>> source = locate_images({"digits": (1, 6), "dataset": "mnist", "folder": None})
    >>> load_images(source).train_images.shape
    (12660, 784)
    """
    dataset, digits, folder = settings["dataset"], tuple(settings["digits"]), settings["folder"]
    if len(digits) != 2 or digits[0] == digits[1]:
        typed = ",".join(map(str, digits))
        raise InputError(f"digits must be two different classes, such as 1,6; got {typed}")
    if folder is not None:
        folder = str(Path(folder).expanduser().resolve())
    checksum = _checksum(_read(dataset, digits, folder))
    return {"dataset": dataset, "digits": list(digits), "folder": folder, "checksum": checksum}


def load_images(source: Mapping[str, Any]) -> ImagePair:
    """The images that ``locate_images`` found. A process reads them once."""
    return _load(source["dataset"], tuple(source["digits"]), source["folder"], source["checksum"])


@functools.lru_cache(maxsize=2)
def _load(dataset: str, digits: tuple[int, ...], folder: str | None, checksum: str) -> ImagePair:
    images = _read(dataset, digits, folder)
    if _checksum(images) != checksum:
        raise InputError(f"the images in {folder or dataset} are not those the run started with")
    train_labels, test_labels = (
        np.where(labels == digits[1], 1, -1).astype(np.int8)
        for labels in (images.train_labels, images.test_labels)
    )
    for shared in (images.train_images, images.test_images, train_labels, test_labels):
        shared.flags.writeable = False
    mean, deviation = PIXEL_MOMENTS[dataset]
    return ImagePair(
        train_images=images.train_images,
        train_labels=train_labels,
        test_images=images.test_images,
        test_labels=test_labels,
        pixel_mean=mean,
        pixel_deviation=deviation,
    )


def _read(dataset: str, digits: tuple[int, ...], folder: str | None) -> LabelledImages:
    if folder is not None:
        images = read_folder(Path(folder))
    elif dataset == "mnist" and set(digits) <= set(PACKAGED_DIGITS):
        with np.load(PACKAGED_FILE) as archive:
            images = LabelledImages(*(archive[name] for name in LabelledImages._fields))
    else:
        images = read_folder(download(dataset))
    for digit in digits:
        for split, labels in (("training", images.train_labels), ("test", images.test_labels)):
            if digit not in labels:
                raise InputError(f"{folder or dataset} has no {split} image of class {digit}")
    return images.only(digits)


def _checksum(images: LabelledImages) -> str:
    digest = hashlib.sha256()
    for array in images:
        digest.update(array.data)
    return digest.hexdigest()
