"""Where a client's features lie: all that the D-SVM bounds need to know about its data."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

from flint import arb

from symbolic.errors import InputError
from symbolic.parameters import Domain, Integers, Reals, require

SAMPLE_SIZES = Integers(1, 10**12)
CLIENT_COUNTS = Integers(1, 10**9)
LENGTHS = Reals(0, 1e12)
SCALES = Reals(1e-9, 1e9)
RISKS = Reals(0, 1)
MOST_KINDS = 1000


@dataclass(frozen=True, kw_only=True)
class SvmClient:
    """``count`` clients whose features lie within ``radius`` of a point of norm ``centre``.

    A positive ``sigma`` adds ``|N(0, sigma^2)|`` to the radius, afresh for each point.
    ``rms_norm`` bounds the root mean square of ``||X||``; it defaults to the sum of those three.

    Only the sharp form reads the last two. ``weight_variance`` bounds ``E||w - Ew||^2``, and
    ``offset_variance`` bounds the variance of the local model's score at the centre, its intercept
    included. They default to what the norm limit gives for a model with no intercept.
    """

    radius: float
    centre: float = 0.0
    count: int = 1
    sigma: float = 0.0
    rms_norm: float | None = None
    weight_variance: float | None = None
    offset_variance: float | None = None

    def __post_init__(self) -> None:
        domains: dict[str, Domain] = {
            "count": CLIENT_COUNTS,
            "weight_variance": Reals(0, 1e24),
            "offset_variance": Reals(0, 1e48),
        }
        for field in fields(self):
            value = getattr(self, field.name)
            if value is not None or field.default is not None:
                checked = require(field.name, value, domains.get(field.name, LENGTHS))
                object.__setattr__(self, field.name, checked)


def count_clients(clients: Sequence[SvmClient]) -> int:
    """The number K of clients in a federation."""
    if not 1 <= len(clients) <= MOST_KINDS:
        raise InputError(
            f"a federation takes 1 to {MOST_KINDS} kinds of client; got {len(clients)}. "
            "Give clients that are alike as one, with count="
        )
    return sum(client.count for client in clients)


def mean_over(clients: Sequence[SvmClient], values: Sequence[arb]) -> arb:
    """The mean over all K clients of one value for each kind."""
    total = sum((v * client.count for client, v in zip(clients, values, strict=True)), arb(0))
    return total / count_clients(clients)


def require_bounded(clients: Sequence[SvmClient], bound: str) -> None:
    if any(client.sigma for client in clients):
        raise InputError(f"{bound} assumes bounded features, so sigma must be 0")
