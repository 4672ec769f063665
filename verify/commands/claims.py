"""``fedgap claims``."""

from verify.commands import terminal


def command(
    globs: terminal.GlobsArgument = None,
    as_json: terminal.JsonOption = False,
    claims: terminal.ClaimsOption = None,
) -> None:
    """List the claims, without checking them."""
    from verify.catalogue import built_in_claims, load_claims, select_claims

    chosen = select_claims(load_claims(claims) if claims else built_in_claims(), globs or [])
    if as_json:
        keys = ("id", "statement", "source", "expected")
        terminal.print_json([{key: getattr(claim, key) for key in keys} for claim in chosen])
    else:
        rows = [(claim.id, " or ".join(claim.expected), claim.source) for claim in chosen]
        terminal.print_table(["Claim", "Expected", "Source"], rows)
