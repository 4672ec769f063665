import runpy
from pathlib import Path


def test_the_errata_page_is_in_step_with_the_claims():
    script = runpy.run_path(str(Path(__file__).parents[1] / "scripts/write_errata.py"))
    written = script["PAGE"].read_text(encoding="utf-8")
    assert written == script["errata_page"](), "run python scripts/write_errata.py"
