"""What a federation's expectations come to, client by client, in floats or in balls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, Generic, TypeVar

import sympy

from symbolic.one_round import formulas

Number = TypeVar("Number")


@dataclass(frozen=True)
class Measures(Generic[Number]):
    """One entry a client: the averaged model's expected risks there, and I_J and I_T in nats."""

    gaps: tuple[Number, ...]
    risks: tuple[Number, ...]
    train_risks: tuple[Number, ...]
    cmi_pairs: tuple[Number, ...]
    cmi_subset: tuple[Number, ...]


def mean(values: Sequence[Any]) -> Any:
    return sum(values) / len(values)


def distortions(plain: Measures[Any], compressed: Measures[Any]) -> tuple[Any, ...]:
    """How much of each client's expected gap compression hides."""
    return tuple(full - less for full, less in zip(plain.gaps, compressed.gaps, strict=True))


def symbol_values(
    plain: Measures[Any], compressed: Measures[Any], larger: Callable[[Any, Any], Any]
) -> dict[sympy.Symbol, Any]:
    """The measured symbols of Theorems 1, 3, 4 and 5."""
    hidden = distortions(plain, compressed)
    return {
        formulas.K: len(plain.gaps),
        formulas.gap: mean(plain.gaps),
        formulas.risk: mean(plain.risks),
        formulas.train_risk: mean(plain.train_risks),
        formulas.cmi_pairs: mean(plain.cmi_pairs),
        formulas.cmi_subset: mean(plain.cmi_subset),
        formulas.rate_pairs: mean(compressed.cmi_pairs),
        formulas.rate_subset: mean(compressed.cmi_subset),
        formulas.mean_root_rate: mean([rate**0.5 for rate in compressed.cmi_pairs]),
        formulas.compressed_train_risk: mean(compressed.train_risks),
        formulas.largest_distortion: reduce(larger, hidden),
        formulas.mean_distortion: mean(hidden),
    }
