import gzip
import runpy
from pathlib import Path

import numpy as np
import pytest

from empirical.data import idx
from empirical.data.idx import FILES, read_folder
from empirical.data.images import load_images, locate_images
from symbolic.errors import InputError


def locate(digits, folder=None):
    return locate_images({"digits": digits, "dataset": "mnist", "folder": folder})


@pytest.mark.parametrize(
    ("digits", "train", "test", "checksum"),
    [
        ((1, 6), [6742, 5918], [1135, 958], "dd1ddb34dcfbac88"),
        ((9, 6), [5949, 5918], [1009, 958], "156373a024151e0c"),
    ],
)
def test_the_package_holds_every_mnist_image_of_its_digits(digits, train, test, checksum):
    source = locate(digits)
    pair = load_images(source)
    assert [np.sum(pair.train_labels == sign) for sign in (-1, 1)] == train
    assert [np.sum(pair.test_labels == sign) for sign in (-1, 1)] == test
    assert source["checksum"].startswith(checksum)  # as computed from the original IDX files


def test_pixels_are_standardised_and_shared_images_cannot_be_changed():
    pair = load_images(locate((1, 6)))
    black_and_white = pair.standardise(np.array([0, 255], np.uint8))
    assert black_and_white == pytest.approx([-0.1307 / 0.3081, 0.8693 / 0.3081])
    with pytest.raises(ValueError, match="read-only"):
        pair.train_images[0] += 1


def test_any_two_classes_come_from_a_folder(folder, arrays):
    pair = load_images(locate((3, 0), folder))
    assert pair.test_labels.tolist() == [1, -1, 1, -1]
    assert np.array_equal(pair.test_images, arrays[2][[0, 3, 5, 8]].reshape(4, 784))


@pytest.mark.parametrize("zipped", [True, False])
@pytest.mark.parametrize("suffix", ["", ".gz"])
@pytest.mark.parametrize("joint", ["-idx", ".idx"])
def test_every_usual_spelling_reads_alike(tmp_path, arrays, write_idx, zipped, suffix, joint):
    for name, array in zip(FILES, arrays, strict=True):
        write_idx(tmp_path / (name.replace("-idx", joint) + suffix), array, zipped=zipped)
    for read, written in zip(read_folder(tmp_path), arrays, strict=True):
        assert np.array_equal(read.reshape(written.shape), written)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: b"\n<!DOCTYPE html><h1>404</h1>", "is an HTML page"),
        (lambda content: b"", "not an IDX file of images"),
        (lambda content: gzip.decompress(content)[:9], "not an IDX file of images"),
        (lambda content: gzip.decompress(content)[:-1], "announces 15680 values and holds 15679"),
        (lambda content: content[:-20], "cannot read"),
    ],
)
def test_a_damaged_file_is_named(folder, damage, message):
    path = folder / f"{FILES[0]}.gz"
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=message) as raised:
        read_folder(folder)
    assert FILES[0] in str(raised.value)


@pytest.mark.parametrize(
    ("shape", "message"),
    [((20, 32, 32), "32 by 32"), ((19, 28, 28), "19 images"), ((20,), "not an IDX file")],
)
def test_images_of_the_wrong_shape_are_named(folder, write_idx, shape, message):
    write_idx(folder / f"{FILES[0]}.gz", np.zeros(shape, np.uint8))
    with pytest.raises(InputError, match=message):
        read_folder(folder)


def test_a_file_that_unzips_past_the_limit_is_refused(folder, monkeypatch):
    monkeypatch.setattr(idx, "MOST_BYTES", 1000)
    with pytest.raises(InputError, match="the limit for one file"):
        read_folder(folder)


def test_what_is_missing_is_named(folder):
    with pytest.raises(InputError, match="no training image of class 7"):
        locate((1, 7), folder)
    with pytest.raises(InputError, match="cannot read the folder"):
        locate((1, 2), folder / "absent")
    (folder / f"{FILES[3]}.gz").unlink()
    with pytest.raises(InputError, match=f"has no file {FILES[3]}"):
        locate((1, 2), folder)


@pytest.mark.parametrize("digits", [(6,), (6, 6)])
def test_the_classes_must_be_two(digits):
    with pytest.raises(InputError, match="two different classes"):
        locate(digits)


def test_changed_images_change_a_trials_settings(folder, arrays, write_idx):
    before = locate((0, 1), folder)
    write_idx(folder / f"{FILES[0]}.gz", 255 - arrays[0])
    assert locate((0, 1), folder) != before
    with pytest.raises(InputError, match="not those the run started with"):
        load_images(before)


def test_the_rebuild_script_takes_nothing_but_mnist(folder, tmp_path):
    script = runpy.run_path(Path(__file__).parents[3] / "scripts" / "rebuild_mnist.py")
    with pytest.raises(InputError, match="is not MNIST's"):
        script["rebuild"](folder, tmp_path / "out.npz")
    assert not (tmp_path / "out.npz").exists()
