"""The ``fedgap`` command."""

import sys

import typer

from symbolic.errors import InputError
from verify.commands import audit, bound, claims, gate, plan, prove, report, run, verify

app = typer.Typer(
    help="Verify generalization bounds for federated learning.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (verify, claims, gate, report, bound, prove, run, audit, plan):
    # An inequality may start with a minus sign.
    settings = {"ignore_unknown_options": module is prove}
    app.command(module.__name__.rpartition(".")[2], context_settings=settings)(module.command)


def main() -> None:
    """Run the command line; bad input ends with one message and status 2."""
    try:
        app()
    except InputError as error:
        print(f"fedgap: {error}", file=sys.stderr)
        sys.exit(2)
