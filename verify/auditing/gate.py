"""An audit as a gate: the upper limit of a gap must lie below the user's own threshold."""

from dataclasses import dataclass

from empirical.audit.groups import TOTAL
from symbolic.parameters import Reals, require
from verify.auditing.result import Audit

LIMITS = Reals()


@dataclass(frozen=True, kw_only=True)
class GateOutcome:
    layer: str
    limit: float
    passed: bool
    reason: str


def check_gap(audit: Audit, limit: float, *, layer: str = TOTAL) -> GateOutcome:
    """A layer that could not be measured never passes."""
    limit = require("the limit of the gap", limit, LIMITS)
    found = audit.layer(layer)
    passed = found.high is not None and found.high < limit
    if found.low is None or found.high is None:
        reason = f"the {found.name} gap has no upper limit. {found.note}"
    else:
        reason = (
            f"the {found.name} gap is {found.gap:.4g}, and its upper limit {found.high:.4g} is "
            f"{'' if passed else 'not '}below {limit:g}"
        )
        if not passed and found.low < limit:
            reason += "; the interval holds the limit, so more clients might settle it"
    return GateOutcome(layer=found.name, limit=limit, passed=passed, reason=reason)


def assert_gap_below(audit: Audit, limit: float, *, layer: str = TOTAL) -> None:
    """Assert that the upper limit of the total gap, or of a layer's, is below ``limit``."""
    __tracebackhide__ = True
    outcome = check_gap(audit, limit, layer=layer)
    if not outcome.passed:
        raise AssertionError("\n".join([outcome.reason, repr(audit), *audit.warnings]))
