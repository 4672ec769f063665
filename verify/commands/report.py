"""``fedgap report``."""

from verify.commands import terminal


def command(
    results: terminal.ResultsArgument,
    out: terminal.OutOption,
    baseline: terminal.ShownBaselineOption = None,
) -> None:
    """Write the report of stored results again."""
    from verify.baseline import read_baseline
    from verify.report.writing import write_report
    from verify.results import read_results

    run, recorded = read_results(results), read_baseline(baseline) if baseline else None
    print(f"Report: {write_report(run, out, baseline=recorded)}")
