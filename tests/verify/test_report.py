import csv
import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import sync_playwright

from verify import read_results, write_report
from verify.baseline import updated_baseline
from verify.documents import as_json, write_document
from verify.report.typesetting import typeset_text

COMMITTED = Path(__file__).parents[2] / "reports/paper"
pytestmark = pytest.mark.xdist_group("report")


@pytest.fixture(scope="module")
def folder(sample_results, tmp_path_factory):
    return write_report(sample_results, tmp_path_factory.mktemp("report")).parent


@pytest.fixture(scope="module")
def browser():
    found = [shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome")]
    if not any(found):
        pytest.skip("no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=next(filter(None, found)))


@pytest.fixture
def visit(browser):
    """Open a page offline; the test fails on any console error, dialog or request."""
    page, problems, visited = browser.new_page(offline=True), [], []
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda r: r.url.startswith(("data:", *visited)) or problems.append(r.url))

    def open_page(path, fragment=""):
        visited.append(path.as_uri())
        page.goto(path.as_uri() + fragment)
        return page

    yield open_page
    page.close()
    assert problems == []


def shown(page):
    return page.locator(".claim:visible").evaluate_all("claims => claims.map(claim => claim.id)")


def test_the_filter_narrows_by_verdict_text_and_twin(visit, folder):
    page = visit(folder / "index.html")
    assert len(shown(page)) == 4
    page.select_option("#filter-verdict", "refuted")
    assert shown(page) == ["js.printed", "js.twin"]
    page.uncheck("#filter-twins")
    assert shown(page) == ["js.printed"]
    page.select_option("#filter-verdict", "")
    page.fill("#filter-text", "SQUARE")
    assert shown(page) == ["js.repaired"]
    page.click(".answers >> text=A constant")
    assert page.locator('[id="js.printed"] dd').first.is_visible()


def test_a_link_opens_its_claim_and_printing_opens_all(visit, folder):
    page = visit(folder / "index.html", "#js.repaired")
    assert page.locator("details[open]").count() == 1
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("details[open]").count() == 4


def test_hostile_text_stays_text_in_the_page(visit, folder, hostile_text):
    page = visit(folder / "index.html")
    assert page.locator("figcaption").inner_text().startswith(hostile_text)
    assert page.locator("script").count() == 1
    assert page.locator("img[onerror], math [href]").count() == 0


def test_the_committed_report_is_whole_small_and_fits_a_phone(visit):
    results = read_results(COMMITTED / "results.json")
    assert (results.environment.profile, results.failures, results.not_run) == ("paper", [], [])
    assert (COMMITTED / "index.html").stat().st_size < 3_000_000
    page = visit(COMMITTED / "index.html")
    page.set_viewport_size({"width": 375, "height": 700})
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert len(shown(page)) == len(results.claims)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.locator("code.latex").count() == 0
    for number in range(3, 12):
        assert page.locator(f"#figure-{number}").count() == 1


def test_figures_and_tables_export_with_text_kept_as_text(folder, hostile_text):
    assert (folder / "figures/figure-7.pdf").read_bytes().startswith(b"%PDF")
    assert hostile_text in "".join(
        ElementTree.parse(folder / "figures/figure-7.svg").getroot().itertext()
    )
    with (folder / "figures/figure-7.csv").open(newline="") as file:
        first = next(csv.DictReader(file))
    assert (first["series"], first["y"], first["high"]) == ("'" + hostile_text, "0.1", "0.2")
    latex = (folder / "tables/risks.tex").read_text()
    assert r"\caption{50\%}" in latex
    assert r"\$\_\textasciicircum{} \& {[}x](y) & -0.5 \\" in latex
    assert r"\<img" in (folder / "summary.md").read_text()


def test_report_redraws_results_and_shows_changes(fedgap, sample_results, tmp_path):
    write_document(tmp_path / "baseline.json", updated_baseline(sample_results))
    document = as_json(sample_results)
    document["claims"][0]["verdict"] = "not-run"
    document["claims"][0]["evidence"]["charts"] = []
    document["claims"][2]["verdict"] = "inconclusive"
    (tmp_path / "run.json").write_text(json.dumps(document))
    options = ["--out", tmp_path, "--baseline", tmp_path / "baseline.json"]
    assert fedgap("report", tmp_path / "run.json", *options)[0] == 0
    for name in ("index.html", "summary.md"):
        assert "inconclusive; the baseline accepts proved" in (tmp_path / name).read_text()
    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "skipped")] == ["4", "1", "1"]
    assert suite.find("testcase[failure]").get("name") == "js.repaired"


def test_results_survive_a_round_trip(folder, sample_results):
    assert read_results(folder / "results.json") == sample_results


def test_prices_are_not_formulas():
    assert typeset_text("from $5 to $10") == "from $5 to $10"
