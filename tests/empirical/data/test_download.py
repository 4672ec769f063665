import functools
import hashlib
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

from empirical.data import download
from empirical.data.idx import FILES
from empirical.data.images import load_images, locate_images
from symbolic.errors import InputError

FASHION = {"digits": (2, 4), "dataset": "fashion-mnist", "folder": None}


@pytest.fixture
def requests_served(folder, monkeypatch):
    """Serve ``folder`` on the loopback interface, as the mirror of both data sets."""
    served = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            served.append(self.path)

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    md5 = tuple(hashlib.md5((folder / f"{name}.gz").read_bytes()).hexdigest() for name in FILES)
    with HTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=folder)) as server:
        mirror = download.Mirror(f"http://127.0.0.1:{server.server_port}/", md5)
        download.MIRRORS.update({"mnist": mirror, "fashion-mnist": mirror})
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield served
        server.shutdown()


def test_a_data_set_is_downloaded_once(requests_served, arrays):
    pair = load_images(locate_images(FASHION))
    assert np.array_equal(pair.train_images[0], arrays[0][2].ravel())
    assert pair.pixel_mean == 0.2860
    locate_images(FASHION | {"digits": (0, 1)})
    assert len(requests_served) == 4


def test_only_unpackaged_digits_of_mnist_are_downloaded(requests_served):
    locate_images(FASHION | {"dataset": "mnist", "digits": (9, 1)})
    assert requests_served == []
    locate_images(FASHION | {"dataset": "mnist", "digits": (1, 2)})
    assert len(requests_served) == 4


def test_packaged_digits_never_stand_in_for_fashion(requests_served):
    with pytest.raises(InputError, match="fashion-mnist has no training image of class 6"):
        locate_images(FASHION | {"digits": (1, 6)})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"<html>Sign in to this network</html>", "is an HTML page"),
        (b"\x1f\x8b other bytes", "does not have its published checksum"),
        (None, "cannot download .*404.*give folder="),
    ],
)
def test_a_bad_download_is_named_and_never_cached(
    requests_served, folder, tmp_path, content, message
):
    path = folder / f"{FILES[0]}.gz"
    good = path.rename(tmp_path / "good")
    if content:
        path.write_bytes(content)
    with pytest.raises(InputError, match=message):
        locate_images(FASHION)
    assert not any(found.is_file() for found in (tmp_path / "cache").rglob("*"))
    good.replace(path)
    assert len(load_images(locate_images(FASHION)).train_labels) == 8


def test_a_damaged_cache_is_fetched_again(requests_served, tmp_path):
    before = locate_images(FASHION)
    (tmp_path / "cache" / "fashion-mnist" / f"{FILES[1]}.gz").write_bytes(b"damaged")
    assert locate_images(FASHION) == before
    assert len(requests_served) == 5
