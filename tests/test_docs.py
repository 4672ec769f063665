"""The manual's examples run, and its links lead somewhere.

A page's blocks run in order in one empty folder. A ``python`` block that starts with ``# NAME.py``
is saved under that name, and the others share a namespace. In a ``console`` block, each ``$`` line
must exit 0, or as its ``# exits N`` says. An ``sh`` block is too slow or needs a network.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
RUNNABLE = [page for page in PAGES if re.search("^```(python|console)", page.read_text(), re.M)]


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_examples_run(page, fedgap, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "example"}
    for language, code in BLOCK.findall(page.read_text()):
        if language == "python" and (named := re.match(r"# (\w+\.py)\n", code)):
            Path(named[1]).write_text(code)
        elif language == "python":
            exec(compile(code, page.name, "exec"), namespace)
        elif language == "console":
            for line in re.findall(r"^\$ (.*)", code.replace("\\\n", " "), re.MULTILINE):
                program, *arguments = shlex.split(line, comments=True)
                if program == "pytest":
                    command = [sys.executable, "-m", "pytest", *arguments]
                    ran = subprocess.run(command, capture_output=True, text=True)
                    status, error = ran.returncode, ran.stdout
                else:
                    assert program == "fedgap"
                    status, _, error = fedgap(*arguments)
                stated = re.search(r"# exits (\d)", line)
                assert status == (int(stated[1]) if stated else 0), f"{line}\n{error}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    prose = re.sub(r"\$[^$\n]+\$", "", BLOCK.sub("", page.read_text()))
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
