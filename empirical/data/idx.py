"""Reading the IDX files in which MNIST and Fashion-MNIST are published."""

import gzip
import math
import re
import struct
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symbolic.errors import InputError

FILES = (
    "train-images-idx3-ubyte",
    "train-labels-idx1-ubyte",
    "t10k-images-idx3-ubyte",
    "t10k-labels-idx1-ubyte",
)
SIDE = 28
MOST_BYTES = 2**30


class LabelledImages(NamedTuple):
    """Images as rows of 784 bytes, each with its class; the fields follow the order of FILES."""

    train_images: NDArray[np.uint8]
    train_labels: NDArray[np.uint8]
    test_images: NDArray[np.uint8]
    test_labels: NDArray[np.uint8]

    def only(self, classes: tuple[int, ...]) -> "LabelledImages":
        """The images of these classes, in their original order."""
        train, test = np.isin(self.train_labels, classes), np.isin(self.test_labels, classes)
        return LabelledImages(
            self.train_images[train],
            self.train_labels[train],
            self.test_images[test],
            self.test_labels[test],
        )


def read_folder(folder: Path) -> LabelledImages:
    """Read the four files of a data set, zipped or not."""
    paths = [find_file(folder, name) for name in FILES]
    return LabelledImages(*_read_split(*paths[:2]), *_read_split(*paths[2:]))


def find_file(folder: Path, name: str) -> Path:
    """Find ``name``, which some mirrors spell with a dot (``train-images.idx3-ubyte``)."""
    spelling = re.compile(name.replace("-", "[-._]") + r"(\.gz)?", re.IGNORECASE)
    try:
        for path in sorted(folder.iterdir()):
            if spelling.fullmatch(path.name) and path.is_file():
                return path
    except OSError as error:
        raise InputError(f"cannot read the folder {folder}: {error.strerror}") from None
    raise InputError(f"{folder} has no file {name} or {name}.gz")


def unzipped(path: Path) -> bytes:
    """The file's content. Browsers unzip a download and keep its name, so the bytes decide."""
    try:
        with path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
            content = stream.read(MOST_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {error}") from None
    if len(content) > MOST_BYTES:
        raise InputError(f"{path} holds more than {MOST_BYTES >> 30} GiB, the limit for one file")
    return content


def refuse_web_page(content: bytes, origin: object) -> None:
    """Name the usual result of a failed download."""
    if content[:100].lstrip().startswith(b"<"):
        raise InputError(f"{origin} is an HTML page, not an IDX file: the download failed")


def _read_split(
    images_path: Path, labels_path: Path
) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    images, labels = _read_array(images_path, axes=3), _read_array(labels_path, axes=1)
    if images.shape[1:] != (SIDE, SIDE):
        size = " by ".join(map(str, images.shape[1:]))
        raise InputError(f"{images_path} holds images of {size} pixels, not {SIDE} by {SIDE}")
    if len(images) != len(labels):
        raise InputError(
            f"{images_path} holds {len(images)} images, and {labels_path} {len(labels)} labels"
        )
    return images.reshape(-1, SIDE * SIDE), labels


def _read_array(path: Path, *, axes: int) -> NDArray[np.uint8]:
    content = unzipped(path)
    refuse_web_page(content, path)
    header = struct.Struct(f">4x{axes}I")
    if not content.startswith(bytes([0, 0, 8, axes])) or len(content) < header.size:
        raise InputError(f"{path} is not an IDX file of {'images' if axes == 3 else 'labels'}")
    shape = header.unpack_from(content)
    values = np.frombuffer(content, np.uint8, offset=header.size)
    if values.size != math.prod(shape):
        raise InputError(
            f"{path} is damaged: it announces {math.prod(shape)} values and holds {values.size}"
        )
    return values.reshape(shape)
