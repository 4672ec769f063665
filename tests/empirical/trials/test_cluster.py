import importlib
import socket
import sys

import pytest

from empirical.trials import cluster as cluster_module
from symbolic.errors import InputError

distributed = pytest.importorskip("distributed", reason="needs the extra 'cluster'")


def local_cluster(workers):
    return distributed.LocalCluster(
        host="127.0.0.1",
        protocol="tcp://",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        n_workers=workers,
        threads_per_worker=1,
    )


@pytest.fixture(scope="module")
def address(toy_trials):
    with local_cluster(workers=2) as cluster:
        yield cluster.scheduler_address


def test_a_cluster_gives_the_same_numbers_though_a_worker_is_killed(
    toy, address, tmp_path, monkeypatch
):
    monkeypatch.setattr(cluster_module, "MOST_IN_FLIGHT", 4)
    expected = toy.run(12)
    toy.computed()
    (toy.folder / "die-at-5").touch()
    assert toy.run(12, scheduler=address, store=tmp_path / "store") == expected
    assert toy.computed().count(5) == 2
    assert toy.run(12, store=tmp_path / "store") == expected
    assert toy.computed() == []


def test_workers_with_other_code_refuse_the_work(toy, address, monkeypatch):
    monkeypatch.setattr(cluster_module, "code_version", lambda module: "edited")
    with pytest.raises(InputError, match="a worker has another version"):
        toy.run(2, scheduler=address)
    assert toy.computed() == []


def test_a_package_that_the_workers_lack_is_named(toy, address, tmp_path, monkeypatch):
    (tmp_path / "only_here.py").write_text("def trial(settings, run):\n    return {}\n")
    monkeypatch.syspath_prepend(tmp_path)
    toy.function = importlib.import_module("only_here").trial
    with pytest.raises(InputError, match="lacks a package: No module named 'only_here'"):
        toy.run(2, scheduler=address)


def test_a_scheduler_with_no_workers_is_named(toy, monkeypatch):
    monkeypatch.setattr(cluster_module, "WAIT_FOR_WORKER_SECONDS", 0.2)
    with local_cluster(workers=0) as cluster, pytest.raises(InputError, match="got no worker"):
        toy.run(2, scheduler=cluster.scheduler_address)


@pytest.mark.parametrize("form", ["tcp://127.0.0.1:{}", "odd://127.0.0.1:{}", "127.0.0.1:x{}"])
def test_an_unreachable_scheduler_is_named(toy, monkeypatch, form):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match=r"cannot reach a Dask scheduler at .*127\.0\.0\.1"):
            toy.run(2, scheduler=form.format(deaf.getsockname()[1]))


def test_a_missing_dask_names_the_extra(toy, address, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"extra \[cluster\]"):
        toy.run(2, scheduler=address)
