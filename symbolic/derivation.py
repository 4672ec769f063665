"""Derivations kept as steps, each with the outcome of the check that backs it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    """One move of a proof: what was done, the resulting formula, and whether its check passed."""

    reason: str
    latex: str
    checked: bool
