"""Verdicts on derivations: every step must have passed its check."""

from collections.abc import Sequence

from symbolic.derivation import Step
from verify.evidence import Evidence, Finding, Verdict


def judge_steps(steps: Sequence[Step]) -> Finding:
    """``proved`` if every step checked. A failed step shows no falsehood, so it refutes nothing."""
    failed = [step.reason for step in steps if not step.checked]
    if failed or not steps:
        summary = f"The derivation does not close: {failed[0] if failed else 'it has no steps'}"
        return Finding(Verdict.INCONCLUSIVE, Evidence(summary=summary, steps=list(steps)))
    summary = "Every step was checked by exact algebra or ball arithmetic."
    return Finding(Verdict.PROVED, Evidence(summary=summary, steps=list(steps)))


def judge_vacuity(steps: Sequence[Step], summary: str) -> Finding:
    """``vacuous`` if the steps, which show that a bound says nothing, all checked."""
    finding = judge_steps(steps)
    if finding.verdict is not Verdict.PROVED:
        return finding
    return Finding(Verdict.VACUOUS, Evidence(summary=summary, steps=list(steps)))
