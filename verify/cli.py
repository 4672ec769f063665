"""The ``fedgap`` command."""

import importlib
import importlib.util
import sys

import typer

from symbolic.errors import InputError

app = typer.Typer(
    help="Verify generalization bounds for federated learning.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def _options() -> None:
    pass


for name in ("verify", "claims", "gate", "report", "bound", "prove", "run", "audit", "plan"):
    if importlib.util.find_spec(f"verify.commands.{name}"):
        app.command(name)(importlib.import_module(f"verify.commands.{name}").command)


def main() -> None:
    """Run the command line; bad input ends with one message and status 2."""
    try:
        app()
    except InputError as error:
        print(f"fedgap: {error}", file=sys.stderr)
        sys.exit(2)
