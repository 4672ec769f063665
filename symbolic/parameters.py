"""Named parameters with their domains, shared by bounds and experiments.

A domain reads a Python value or the text of a ``key=value`` argument alike.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Protocol

from symbolic.errors import InputError


class Domain(Protocol):
    """A set of allowed values; ``str()`` describes it."""

    def read(self, value: Any) -> Any:
        """Return ``value`` in its canonical type, or raise ValueError or TypeError."""


def _finite_number(value: Any) -> float:
    if isinstance(value, bool):
        raise TypeError(value)
    number = float(Fraction(value) if isinstance(value, str) and "/" in value else value)
    if not math.isfinite(number):
        raise ValueError(value)
    return number


@dataclass(frozen=True)
class Integers:
    """Whole numbers from ``low`` to ``high``; ``1e6`` counts as one."""

    low: int
    high: int

    def read(self, value: Any) -> int:
        number = _finite_number(value)
        if not (number.is_integer() and self.low <= number <= self.high):
            raise ValueError(value)
        return int(number)

    def __str__(self) -> str:
        return f"a whole number from {self.low} to {self.high}"


@dataclass(frozen=True)
class Reals:
    """Finite numbers between ``low`` and ``high``; ``1/3`` counts as one."""

    low: float = -math.inf
    high: float = math.inf
    open_low: bool = False
    open_high: bool = False

    def read(self, value: Any) -> float:
        number = _finite_number(value)
        above = number > self.low if self.open_low else number >= self.low
        below = number < self.high if self.open_high else number <= self.high
        if not (above and below):
            raise ValueError(value)
        return number

    def __str__(self) -> str:
        left = "(" if self.open_low or math.isinf(self.low) else "["
        right = ")" if self.open_high or math.isinf(self.high) else "]"
        return f"a number in {left}{self.low:g}, {self.high:g}{right}"


@dataclass(frozen=True)
class Choice:
    """One of a few lower-case words, typed in any case."""

    words: tuple[str, ...]

    def read(self, value: Any) -> str:
        return self.words[self.words.index(str(value).strip().lower())]

    def __str__(self) -> str:
        return "one of " + ", ".join(self.words)


@dataclass(frozen=True)
class Flag:
    """True or false."""

    def read(self, value: Any) -> bool:
        word = str(value).strip().lower()
        if word not in {"true", "yes", "on", "1", "false", "no", "off", "0"}:
            raise ValueError(value)
        return word in {"true", "yes", "on", "1"}

    def __str__(self) -> str:
        return "true or false"


@dataclass(frozen=True)
class Text:
    """Free text, such as a folder's path."""

    description: str

    def read(self, value: Any) -> str:
        return str(value)

    def __str__(self) -> str:
        return self.description


@dataclass(frozen=True)
class ListOf:
    """One value, a sequence or a comma list, read as a tuple."""

    item: Domain
    longest: int = 100

    def read(self, value: Any) -> tuple[Any, ...]:
        if isinstance(value, str):
            value = value.split(",")
        items = list(value) if isinstance(value, Iterable) else [value]
        if not 1 <= len(items) <= self.longest:
            raise ValueError(value)
        return tuple(self.item.read(item) for item in items)

    def __str__(self) -> str:
        return f"a comma list of 1 to {self.longest} values, each {self.item}"


REQUIRED: Any = object()
SEEDS = Integers(0, 2**32 - 1)


@dataclass(frozen=True)
class Parameter:
    """A named input. A default of None makes it optional, and REQUIRED makes it mandatory."""

    name: str
    meaning: str
    domain: Domain
    default: Any = REQUIRED

    def read(self, value: Any) -> Any:
        if value is None and self.default is None:
            return None
        return require(self.name, value, self.domain)


def require(name: str, value: Any, domain: Domain) -> Any:
    """Read ``value`` in ``domain``, or raise an InputError that names the parameter and its range.

    >>> require("n", "1e3", Integers(1, 10**6))
    1000
    """
    try:
        return domain.read(value)
    except (ValueError, TypeError, ArithmeticError):
        raise InputError(f"{name} must be {domain}; got {value!r:.80}") from None


def resolve(
    parameters: Sequence[Parameter], given: Mapping[str, Any], *, owner: str
) -> dict[str, Any]:
    """Check ``given`` against ``parameters`` and fill in the defaults."""
    names = [parameter.name for parameter in parameters]
    for key in given:
        if key not in names:
            raise InputError(f"{owner} has no key {key!r}; its keys are {', '.join(names)}")
    values = {}
    for parameter in parameters:
        value = given.get(parameter.name, parameter.default)
        if value is REQUIRED:
            raise InputError(
                f"{owner} needs {parameter.name}= ({parameter.meaning}; {parameter.domain})"
            )
        values[parameter.name] = parameter.read(value)
    return values
