"""Write docs/errata.md from the claims: python scripts/write_errata.py"""

from pathlib import Path

from verify import Context, Verdict, built_in_claims
from verify.catalogue import built_in_notes
from verify.claim import Claim

PAGE = Path(__file__).parents[1] / "docs/errata.md"
INTRODUCTION = """\
# Errata

Statements of Kavian et al. (arXiv 2503.01598) that fail as printed, and what holds in their place.
Each printed form is a claim that fedgap refutes, and each repair is a claim that it checks:
`fedgap verify ID` reruns either. `python scripts/write_errata.py` writes this page from the claims.
"""


def errata_page() -> str:
    claims = {claim.id: claim for claim in built_in_claims()}
    context = Context()
    sections = [_section(claim, claims, context) for claim in claims.values() if claim.erratum]
    notes = "".join(f"- **{note.source}.** {note.text}\n" for note in built_in_notes())
    closing = f"## Notes without a verdict\n\nNo computation can decide these.\n\n{notes}"
    return "\n".join([INTRODUCTION, *sections, closing])


def _section(claim: Claim, claims: dict[str, Claim], context: Context) -> str:
    assert claim.erratum
    finding = claim.check(context)
    if finding.verdict is not Verdict.REFUTED or not finding.evidence.witness:
        raise SystemExit(f"{claim.id} is an erratum, so it must be refuted by a witness")
    witness = "; ".join(f"{name}: `{value}`" for name, value in finding.evidence.witness.items())
    lines = [
        f"- **Printed** (`{claim.id}`; {claim.source}). {claim.statement}",
        f"- **Witness.** {witness}.",
        *(f"- **Repaired** (`{id}`). {claims[id].statement}" for id in claim.erratum.repaired_by),
        f"- **What it changes.** {claim.erratum.consequence}",
    ]
    return f"## {claim.erratum.title}\n\n" + "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(errata_page(), encoding="utf-8")
