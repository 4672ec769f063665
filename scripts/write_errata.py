"""Write docs/errata.md from the claims: python scripts/write_errata.py"""

from pathlib import Path

from verify import Context, Verdict, built_in_claims
from verify.catalogue import built_in_notes
from verify.claim import HETEROGENEITY_PAPER, Claim

PAGE = Path(__file__).parents[1] / "docs/errata.md"
INTRODUCTION = """\
# Errata

Statements of Kavian et al. (arXiv 2503.01598) that fail as printed, and what holds in their place.
Each printed form is a claim that fedgap refutes, and each repair is a claim that it checks:
`fedgap verify ID` reruns either. `python scripts/write_errata.py` writes this page from the claims.
"""


def errata_page() -> str:
    claims = built_in_claims()
    context = Context()
    unstated = {claim.id: claim.statement for claim in claims}
    sections = [_section(claim, unstated, context) for claim in claims if claim.erratum]
    notes = "".join(f"- **{_place(note.source)}.** {note.text}\n" for note in built_in_notes())
    closing = f"## Notes without a verdict\n\nNo computation can decide these.\n\n{notes}"
    return "\n".join([INTRODUCTION, *sections, closing])


def _place(source: str) -> str:
    place = source.removeprefix(f"{HETEROGENEITY_PAPER}, ")
    return place[0].upper() + place[1:]


def _section(claim: Claim, unstated: dict[str, str], context: Context) -> str:
    assert claim.erratum
    finding = claim.check(context)
    if finding.verdict is not Verdict.REFUTED or not finding.evidence.witness:
        raise SystemExit(f"{claim.id} is an erratum, so it must be refuted by a witness")
    witness = "; ".join(f"{name}: `{value}`" for name, value in finding.evidence.witness.items())
    lines = [
        f"- **Printed** ({_place(claim.source)}, `{claim.id}`). {claim.statement}",
        f"- **Witness.** {witness}.",
        *(
            f"- **Repaired** (`{repair}`). {unstated.pop(repair, 'As above.')}"
            for repair in claim.erratum.repaired_by
        ),
        f"- **What it changes.** {claim.erratum.consequence}",
    ]
    return f"## {claim.erratum.title}\n\n" + "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(errata_page(), encoding="utf-8")
