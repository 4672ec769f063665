"""Writing a run's report folder."""

from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from empirical.files import write_atomically
from verify.baseline import Baseline
from verify.charts import Chart, Table
from verify.documents import write_document
from verify.gate import compare
from verify.report.drawing import draw_chart
from verify.report.exports import chart_csv, table_csv, table_latex
from verify.report.overview import overview_of
from verify.report.page import render_template
from verify.report.summaries import junit_xml, markdown_summary
from verify.results import Outcome, Results

Exhibit = TypeVar("Exhibit", Chart, Table)


def write_report(results: Results, folder: str | Path, *, baseline: Baseline | None = None) -> Path:
    """Write ``results.json``, ``index.html``, the CI summaries and the exports; return the page."""
    folder = Path(folder)
    # First, so that a fault in the presentation cannot lose a long run.
    write_document(folder / "results.json", results)
    changes = compare(results, baseline) if baseline else None
    results = _with_distinct_exhibits(results)
    write_atomically(folder / "junit.xml", junit_xml(results))
    write_atomically(folder / "summary.md", markdown_summary(results, changes))
    page = render_template(
        "report.html",
        results=results,
        overview=overview_of(results),
        changes=changes,
        present={outcome.id: outcome for outcome in results.claims},
    )
    write_atomically(folder / "index.html", page)
    tables = [_verdict_table(results)]
    for outcome in results.claims:
        tables += outcome.evidence.tables + _estimate_table(outcome)
        for chart in outcome.evidence.charts:
            write_atomically(folder / "figures" / f"{chart.name}.svg", draw_chart(chart, "svg"))
            write_atomically(folder / "figures" / f"{chart.name}.pdf", draw_chart(chart, "pdf"))
            write_atomically(folder / "figures" / f"{chart.name}.csv", chart_csv(chart))
    for table in _renamed(tables, {}):
        write_atomically(folder / "tables" / f"{table.name}.tex", table_latex(table))
        write_atomically(folder / "tables" / f"{table.name}.csv", table_csv(table))
    return folder / "index.html"


def _with_distinct_exhibits(results: Results) -> Results:
    """Show a chart that several claims share once, and keep different ones from sharing a name."""
    seen: dict[str, Chart] = {}
    outcomes = [
        replace(each, evidence=replace(each.evidence, charts=_renamed(each.evidence.charts, seen)))
        for each in results.claims
    ]
    return replace(results, claims=outcomes)


def _renamed(exhibits: list[Exhibit], seen: dict[str, Exhibit]) -> list[Exhibit]:
    fresh = []
    for exhibit in exhibits:
        if seen.get(exhibit.name) == exhibit:
            continue
        name = f"{exhibit.name[:70]}-{len(seen)}" if exhibit.name in seen else exhibit.name
        seen[name] = replace(exhibit, name=name)
        fresh.append(seen[name])
    return fresh


def _verdict_table(results: Results) -> Table:
    return Table(
        name="verdicts",
        title="Claims and their verdicts",
        columns=["Claim", "Verdict", "Instances", "Largest ratio"],
        rows=[
            [each.id, str(each.verdict), each.evidence.instances, each.evidence.largest_ratio]
            for each in results.claims
        ],
    )


def _estimate_table(outcome: Outcome) -> list[Table]:
    estimates = outcome.evidence.estimates
    if not estimates or outcome.twin_of:
        return []
    slug = "".join(c if c.isascii() and c.isalnum() else "-" for c in outcome.id.lower())
    return [
        Table(
            name=f"estimates-{slug}"[:80],
            title=f"Estimates of {outcome.id}",
            columns=["Estimate", "Mean", "Low", "High", "Standard error"],
            rows=[[name, e.mean, e.low, e.high, e.standard_error] for name, e in estimates.items()],
        )
    ]
