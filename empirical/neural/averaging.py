"""The average of clients' PyTorch models."""

import math
from collections.abc import Mapping, Sequence

import torch

from symbolic.errors import InputError


def average_state_dicts(
    states: Sequence[Mapping[str, torch.Tensor]], *, weights: Sequence[float] | None = None
) -> dict[str, torch.Tensor]:
    """Average parameters and buffers alike, giving each client its share of ``weights``.

    Each entry keeps its type, so BatchNorm's batch counter is rounded to a whole number. The
    result shares no memory with the clients' states.

    >>> states = [{"mean": torch.tensor(0.0)}, {"mean": torch.tensor(2.0)}]
    >>> average_state_dicts(states, weights=[3, 1])
    {'mean': tensor(0.5000)}
    """
    if not states:
        raise InputError("there are no models to average")
    sizes = [1.0] * len(states) if weights is None else [float(weight) for weight in weights]
    total = sum(sizes)
    if len(sizes) != len(states) or min(sizes) < 0 or not 0 < total < math.inf:
        raise InputError(
            f"weights must be {len(states)} finite numbers, none negative and not all zero"
        )
    layouts = [{(name, tensor.shape) for name, tensor in state.items()} for state in states]
    for client, layout in enumerate(layouts):
        if differing := layout ^ layouts[0]:
            raise InputError(f"models 0 and {client} differ in the entry {min(differing)[0]!r}")
    shares = [size / total for size in sizes]
    return {name: _average([state[name] for state in states], shares) for name in states[0]}


def _average(tensors: Sequence[torch.Tensor], shares: Sequence[float]) -> torch.Tensor:
    first = tensors[0]
    mean = torch.zeros_like(first, dtype=torch.promote_types(first.dtype, torch.float64))
    for tensor, share in zip(tensors, shares, strict=True):
        if share > 0:
            mean.add_(tensor.detach().to(first.device), alpha=share)
    is_whole = not (first.is_floating_point() or first.is_complex())
    return (mean.round() if is_whole else mean).to(first.dtype)
