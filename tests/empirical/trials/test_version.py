import sys

import pytest

from empirical.trials import version
from empirical.trials.version import code_version

SOURCES = {
    "__init__.py": "",
    "trial.py": (
        "import numpy\nfrom .steps import STEP\n\n"
        "def trial():\n    from versioned import lazy\n    return 1\n"
    ),
    "steps.py": "import versioned.inner.deep\nSTEP = 1\n",
    "inner/__init__.py": "",
    "inner/deep.py": "from .. import trial\nDEPTH = 1\n",
    "lazy.py": "raise RuntimeError('hashing must not import this')\n",
    "unrelated.py": "OTHER = 1\n",
}


@pytest.fixture
def package(tmp_path, monkeypatch):
    for name, source in SOURCES.items():
        (tmp_path / "versioned" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "versioned" / name).write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path / "versioned"
    del sys.modules["versioned"]


def current_version():
    return code_version.__wrapped__("versioned.trial")


@pytest.mark.parametrize(
    ("file", "old", "new", "matters"),
    [
        ("trial.py", "return 1", "return 2", True),
        ("steps.py", "STEP = 1", "STEP = 2", True),
        ("inner/deep.py", "DEPTH = 1", "DEPTH = 2", True),
        ("lazy.py", "Runtime", "Value", True),
        ("unrelated.py", "1", "2", False),
        ("trial.py", "return 1", "return (1)  # why", False),
        ("trial.py", "def trial():", 'def trial():\n    """Words."""', False),
    ],
)
def test_only_code_that_the_trial_imports_counts(package, file, old, new, matters):
    before = current_version()
    assert old in SOURCES[file]
    (package / file).write_text(SOURCES[file].replace(old, new))
    assert (current_version() != before) == matters


@pytest.mark.parametrize(("library", "matters"), [("numpy", True), ("scipy", False)])
def test_only_libraries_that_the_trial_imports_count(package, monkeypatch, library, matters):
    before, installed = current_version(), version.importlib.metadata.version
    monkeypatch.setattr(
        version.importlib.metadata, "version", lambda n: "99" if n == library else installed(n)
    )
    assert (current_version() != before) == matters
