"""The pytest plugin: a test module's ``CLAIMS`` become tests, with an optional report.

Pytest loads this module in every session, so fedgap itself is imported only once it is needed.
"""

import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from verify.claim import Claim, Context

_CONTEXT = pytest.StashKey["Context"]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("fedgap")
    group.addoption("--fedgap-report", metavar="DIR", help="Write the claims' report here.")
    group.addoption("--fedgap-profile", default="quick", choices=("quick", "paper"))
    group.addoption("--fedgap-seed", default=0, type=int, help="The claims' seed.")


def pytest_configure(config: pytest.Config) -> None:
    folder = config.getoption("fedgap_report")
    if folder and not hasattr(config, "workerinput"):  # under xdist the controller writes it
        config.pluginmanager.register(_Reporter(config.invocation_params.dir / folder))


def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> Any:
    # Without verify.claim loaded there can be no Claim, and other projects pay for no import.
    if name != "CLAIMS" or "verify.claim" not in sys.modules:
        return None
    from verify.catalogue import is_claim_list
    from verify.claim import require_distinct

    if not is_claim_list(obj):
        return None
    require_distinct(obj)
    return [ClaimItem.from_parent(collector, name=claim.id, claim=claim) for claim in obj]


@pytest.fixture
def assert_gap_below() -> Callable[..., None]:
    """Assert that the upper limit of an audit's gap, in total or for a layer, is below a limit."""
    import verify

    return verify.assert_gap_below


def _context(config: pytest.Config) -> "Context":
    from verify.claim import Context

    if _CONTEXT not in config.stash:
        profile, seed = config.getoption("fedgap_profile"), config.getoption("fedgap_seed")
        config.stash[_CONTEXT] = Context(profile=profile, seed=seed)
    return config.stash[_CONTEXT]


class ClaimItem(pytest.Item):
    """Passes when the claim gets a verdict that it expects, and skips when it is not run."""

    def __init__(self, *, claim: "Claim", **node: Any) -> None:
        super().__init__(**node)
        self.claim = claim
        self.address = self.nodeid  # xdist appends the group to the node id later
        if self.config.pluginmanager.hasplugin("xdist"):
            # Claims of one subject share computations, so they do best on one worker.
            self.add_marker(pytest.mark.xdist_group(claim.id.partition(".")[0]))

    def runtest(self) -> None:
        from verify.checking import check_claim
        from verify.documents import as_json
        from verify.evidence import Verdict

        context = _context(self.config)
        options = [f"--fedgap-profile={context.profile}", f"--fedgap-seed={context.seed}"]
        rerun = shlex.join(["pytest", self.address, *options])
        outcome = check_claim(self.claim, context, rerun=rerun)
        if self.config.getoption("fedgap_report"):
            self.user_properties.append(("fedgap", as_json(outcome)))
        if outcome.failed:
            pytest.fail(f"{outcome.id}: {outcome.mismatch}. {outcome.evidence.summary}", False)
        if outcome.verdict is Verdict.NOT_RUN:
            pytest.skip(outcome.evidence.summary)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"claim {self.name}"


class _Reporter:
    """Gathers outcomes from the test reports, which also arrive from xdist's workers."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.outcomes: list[Any] = []
        self.message = ""

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call":
            self.outcomes += [value for name, value in report.user_properties if name == "fedgap"]

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        from symbolic.errors import InputError
        from verify.claim import require_distinct
        from verify.report.writing import write_report
        from verify.results import Outcome, Results, describe_environment

        outcomes = [Outcome(**fields) for fields in self.outcomes]
        try:
            require_distinct(outcomes)
            environment = describe_environment(_context(session.config))
            page = write_report(Results(environment=environment, claims=outcomes), self.folder)
            self.message = f"fedgap report of {len(outcomes)} claims: {page}"
        except InputError as error:
            self.message = f"fedgap: {error}"
            session.exitstatus = pytest.ExitCode.USAGE_ERROR

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.write_line(self.message)
