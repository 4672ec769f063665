"""A finite federation as checked tables, built from the caller's learner and loss."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from symbolic.errors import InputError
from symbolic.one_round.sample_types import Counts, TypeSpace, count_types
from symbolic.parameters import Integers, require
from symbolic.stable import Floats

Learner = Callable[[tuple[int, ...]], ArrayLike]
Loss = Callable[[int, Any], float]

SAMPLE_SIZES = Integers(1, 2000)
MOST_CLIENTS = 1000
MOST_CELLS = 20_000_000
MOST_CELLS_OF_ALL_CLIENTS = 400_000_000
MOST_SUMS = 4_000_000
# Wide enough for a softmax in single precision.
_SUM_TOLERANCE = 1e-6


@dataclass(frozen=True, kw_only=True, eq=False)
class Federation:
    """K clients, as tables.

    ``clients[k, z]`` is the chance of symbol z. ``kernels[k][t, w]`` is the chance of hypothesis w
    on type t; clients with one learner share one array. ``sums[k][s, w]`` numbers the sum of the
    first k + 1 local models, given that of the first k. ``loss[s, z]`` is the loss of the mean
    with the last such number. ``channel[w, v]`` is the chance that w is compressed to v.
    """

    space: TypeSpace
    clients: Floats
    kernels: tuple[Floats, ...]
    sums: tuple[Counts, ...]
    loss: Floats
    channel: Floats | None


def tabulate(
    *,
    clients: ArrayLike,
    n: int,
    hypotheses: ArrayLike,
    learner: Learner | Sequence[Learner],
    loss: Loss,
    channel: ArrayLike | None = None,
) -> Federation:
    """Check the input and its size, then call the learner and the loss on all they can meet."""
    n = require("n", n, SAMPLE_SIZES)
    table = _numbers("clients", clients, "one list of probabilities a client, all of one length", 2)
    distributions = _distributions(table, lambda k: f"clients[{k}]")
    count, symbols = distributions.shape
    points = _numbers(
        "hypotheses", hypotheses, "a list of numbers or of equally long vectors", 1, 2
    )
    if len(np.unique(points, axis=0)) < len(points):
        raise InputError("hypotheses must be distinct")
    learners = [learner] * count if callable(learner) else learner
    if not (
        isinstance(learners, Sequence) and len(learners) == count and all(map(callable, learners))
    ):
        raise InputError(f"learner must be a function of the counts, or a list of {count} of them")
    if not callable(loss):
        raise InputError("loss must be a function of a symbol and the mean model")
    compression = None if channel is None else _channel(channel, len(points))
    _check_size(n, count, symbols, len(points))
    sums, means = _reachable_means(points, count, symbols)
    space = TypeSpace(n, symbols)
    distinct = {id(each): each for each in learners}
    kernels = {key: _kernel(each, space, len(points)) for key, each in distinct.items()}
    return Federation(
        space=space,
        clients=distributions,
        kernels=tuple(kernels[id(each)] for each in learners),
        sums=sums,
        loss=np.array([[_loss(loss, z, mean) for z in range(symbols)] for mean in means]),
        channel=compression,
    )


def table_cells(n: int, symbols: int, hypotheses: int) -> int:
    """The size of one client's largest table, which sets the solver's time and memory."""
    kinds = math.comb(symbols + 1, 2)
    return count_types(n, kinds) * (kinds + hypotheses)


def show_size(size: int) -> str:
    return f"{size:,}" if size < 10**15 else f"about 10^{math.log10(size):.0f}"


def _check_size(n: int, count: int, symbols: int, hypotheses: int) -> None:
    if count > MOST_CLIENTS:
        raise InputError(f"{count:,} clients are too many; the limit is {MOST_CLIENTS:,}")
    cells = table_cells(n, symbols, hypotheses)
    if cells > MOST_CELLS or count * cells > MOST_CELLS_OF_ALL_CLIENTS:
        raise InputError(
            f"n={n}, {symbols} symbols and {hypotheses} hypotheses need {show_size(cells)} table "
            f"cells a client, for K={count}; the limit is {MOST_CELLS:,} a client and "
            f"{MOST_CELLS_OF_ALL_CLIENTS:,} in all"
        )


def _numbers(name: str, value: Any, shape: str, *dimensions: int) -> Floats:
    try:
        array = np.array(value, float)
    except (TypeError, ValueError, OverflowError):
        array = np.empty(0)
    if array.ndim not in dimensions or not array.size or not np.isfinite(array).all():
        raise InputError(f"{name} must be {shape}; got {value!r:.80}")
    return array


def _distributions(rows: Floats, name: Callable[[int], str]) -> Floats:
    totals = rows.sum(axis=1, keepdims=True)
    wrong = np.flatnonzero((rows < 0).any(axis=1) | (abs(totals[:, 0] - 1) > _SUM_TOLERANCE))
    if len(wrong):
        raise InputError(
            f"{name(int(wrong[0]))} must be probabilities that sum to 1; "
            f"got {rows[wrong[0]].tolist()!r:.80}"
        )
    normalised: Floats = rows / totals
    return normalised


def _channel(channel: ArrayLike, hypotheses: int) -> Floats:
    shape = f"a {hypotheses} by {hypotheses} table, with a row and a column for each hypothesis"
    table = _numbers("channel", channel, shape, 2)
    if table.shape != (hypotheses, hypotheses):
        raise InputError(f"channel must be {shape}; got shape {table.shape}")
    return _distributions(table, lambda row: f"channel[{row}]")


def _kernel(learner: Learner, space: TypeSpace, hypotheses: int) -> Floats:
    types = [tuple(counts) for counts in space.samples.counts.tolist()]
    shape = f"{hypotheses} probabilities, one for each hypothesis"
    rows = np.empty((len(types), hypotheses))
    for place, counts in enumerate(types):
        row = _numbers(f"learner({counts})", learner(counts), shape, 1)
        if len(row) != hypotheses:
            raise InputError(f"learner({counts}) must be {shape}; got {len(row)}")
        rows[place] = row
    return _distributions(rows, lambda place: f"learner({types[place]})")


def _loss(loss: Loss, symbol: int, mean: Any) -> float:
    value = loss(symbol, mean)
    try:
        if 0 <= value <= 1:
            return float(value)
    except (TypeError, ValueError):
        pass
    raise InputError(
        f"the bounds assume a loss in [0, 1], but loss({symbol}, {mean}) is {value!r:.80}"
    )


def _reachable_means(
    points: Floats, count: int, symbols: int
) -> tuple[tuple[Counts, ...], list[Any]]:
    """Add hypotheses exactly, so that rounding never moves a mean across a threshold."""
    exact = [[_as_meant(x) for x in row] for row in points.reshape(len(points), -1).tolist()]
    scale = math.lcm(*(x.denominator for row in exact for x in row))
    steps = [[int(x * scale) for x in row] for row in exact]
    width = len(steps[0])
    totals, sums, work = [(0,) * width], [], 0
    for client in range(count):
        # No later client has fewer sums to extend, so the size is known to be too large early.
        step_work = len(totals) * (len(steps) * width + symbols)
        if (least := work + (count - client) * step_work) > MOST_SUMS:
            raise InputError(
                f"averaging {len(steps)} hypotheses over {count} clients takes at least {least:,} "
                f"additions; the limit is {MOST_SUMS:,}. Hypotheses on a grid need the fewest"
            )
        work += step_work
        places: dict[tuple[int, ...], int] = {}
        reached = [
            [places.setdefault(tuple(map(int.__add__, total, step)), len(places)) for step in steps]
            for total in totals
        ]
        sums.append(np.array(reached))
        totals = list(places)
    means = np.array([[x / (scale * count) for x in total] for total in totals])
    means.flags.writeable = False
    return tuple(sums), means[:, 0].tolist() if points.ndim == 1 else list(means)


def _as_meant(number: float) -> Fraction:
    """A simple fraction that rounds to this float, such as 1/10 or 1/3, or else its own value."""
    simple = Fraction(number).limit_denominator(10**6)
    return simple if float(simple) == number else Fraction(number)
