"""The ``fedgap`` command."""

import sys
from typing import Annotated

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


def _print_version(asked: bool) -> None:
    if asked:
        from importlib import metadata

        print(f"fedgap {metadata.version('fedgap')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Typer calls this before each command."""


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
