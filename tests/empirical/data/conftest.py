import gzip
import struct

import numpy as np
import pytest

from empirical.data import download
from empirical.data.idx import FILES


@pytest.fixture(autouse=True)
def no_real_mirrors(monkeypatch, tmp_path):
    monkeypatch.setattr(download, "MIRRORS", {})
    monkeypatch.setenv(download.CACHE_VARIABLE, str(tmp_path / "cache"))


@pytest.fixture
def arrays():
    """A tiny data set of the classes 0 to 4, in the order of FILES."""
    rng = np.random.default_rng(0)
    return [
        array.astype(np.uint8)
        for count in (20, 10)
        for array in (rng.integers(256, size=(count, 28, 28)), np.arange(count) % 5)
    ]


@pytest.fixture
def write_idx():
    def write(path, array, *, zipped=True):
        header = struct.pack(f">4B{array.ndim}I", 0, 0, 8, array.ndim, *array.shape)
        content = header + array.tobytes()
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(gzip.compress(content) if zipped else content)

    return write


@pytest.fixture
def folder(tmp_path, arrays, write_idx):
    for name, array in zip(FILES, arrays, strict=True):
        write_idx(tmp_path / "idx" / f"{name}.gz", array)
    return tmp_path / "idx"
