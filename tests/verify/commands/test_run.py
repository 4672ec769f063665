import json

import pytest

from verify.commands import run

SMALL = ["run", "mnist-labels", "n=16", "batch=4", "rounds=1", "runs=2", "alpha=0", "--jobs", "1"]


def test_with_no_name_it_lists_the_experiments(fedgap):
    status, out, _ = fedgap("run")
    assert status == 0
    assert "mnist-labels" in out
    listed = {e["name"]: e for e in json.loads(fedgap("run", "--json")[1])}
    assert {key["name"]: key["default"] for key in listed["mnist-labels"]["keys"]}["rounds"] == 300


def test_keys_shows_defaults_as_they_are_typed(fedgap):
    status, out, _ = fedgap("run", "mnist-labels", "--keys")
    assert status == 0
    assert "0,0.1,0.2,0.3,0.4,0.5" in out


def test_the_table_and_the_json_show_the_same_stored_trials(fedgap, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "LONG_RUN_SECONDS", 0)
    status, out, err = fedgap(*SMALL, "--json", "--store", tmp_path)
    assert status == 0
    assert "This takes about" in err
    assert "warning: A model is hardly better" in err
    assert len(list(tmp_path.glob("*/*.npz"))) == 4
    (cell,) = json.loads(out)["cells"]
    lines = fedgap(*SMALL, "--store", tmp_path)[1].splitlines()
    rows = {words[2]: words[3:] for words in map(str.split, lines[3:])}
    assert rows["homogeneous"][3] == f"{cell['arms']['homogeneous']['risk']:.4f}"
    mean, low = cell["difference"]["mean"], cell["difference"]["low"]
    assert rows["difference"][:3] == [f"{mean:.4f}", "+-", f"{mean - low:.4f}"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nothing"], "no experiment 'nothing'"),
        (["mnist-labels", "n=0"], "n must be"),
        (["mnist-labels", "theta=-1"], "theta must be"),
        (["mnist-labels", "execution=1"], "no key 'execution'"),
        (["mnist-labels", "self=1"], "no key 'self'"),
        (["mnist-labels", "rounds"], "expected key=value"),
        (["mnist-labels", "--jobs", "0"], "jobs must be"),
        (["mnist-labels", "--device", "tpu"], "device must be"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(fedgap, arguments, message):
    status, out, err = fedgap("run", *arguments, "--json")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
