"""The one error that fedgap raises for bad input."""


class InputError(ValueError):
    """Input that fedgap cannot use. The message names the cause; commands exit with status 2."""
