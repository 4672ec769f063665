"""The two ways in which work stops early: a step does not apply, or the time is up."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from symbolic.errors import InputError

DEFAULT_BUDGET = 20.0

_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)


class Stuck(Exception):
    """A step does not apply, or would grow too large. It says nothing about what is true."""


class OutOfTime(Exception):
    """The innermost ``time_limit`` has passed."""


def check_budget(budget: float) -> None:
    if not (isinstance(budget, int | float) and 0 < budget < math.inf):
        raise InputError(f"the budget must be a positive number of seconds; got {budget!r}")


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    token = _deadline.set(min(_deadline.get(), time.monotonic() + seconds))
    try:
        yield
    finally:
        _deadline.reset(token)


def watch_clock() -> None:
    """Called by every loop whose length depends on the input."""
    if time.monotonic() > _deadline.get():
        raise OutOfTime
