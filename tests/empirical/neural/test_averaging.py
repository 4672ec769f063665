import math

import pytest
import torch

from empirical.neural.averaging import average_state_dicts
from symbolic.errors import InputError


def batch_norm(mean, counter):
    layer = torch.nn.BatchNorm1d(1)
    layer.running_mean.fill_(mean)
    layer.num_batches_tracked.fill_(counter)
    return layer.state_dict()


def test_buffers_are_averaged_and_a_counter_stays_whole():
    average = average_state_dicts([batch_norm(0, 3), batch_norm(2, 4)])
    assert average["running_mean"].tolist() == [1]
    assert average["num_batches_tracked"].dtype == torch.int64
    assert average["num_batches_tracked"].item() == 4
    torch.nn.BatchNorm1d(1).load_state_dict(average)


@pytest.mark.parametrize("dtype", [torch.float16, torch.float32, torch.float64, torch.int64])
def test_each_of_three_clients_counts_once_and_is_left_alone(dtype):
    states = [{"w": torch.tensor([value], dtype=dtype)} for value in (3, 6, 12)]
    average = average_state_dicts(states)["w"]
    assert (average.item(), average.dtype) == (7, dtype)
    average.zero_()
    assert [state["w"].item() for state in states] == [3, 6, 12]


def test_weights_are_shares_and_a_client_with_none_is_ignored():
    states = [{"w": torch.tensor(value)} for value in (0.0, 4.0, math.nan)]
    assert average_state_dicts(states, weights=[10, 30, 0])["w"].item() == 3


@pytest.mark.parametrize("weights", [[1], [0, 0], [2, -1], [1, math.nan], [1, math.inf]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(InputError, match="weights must be 2"):
        average_state_dicts([batch_norm(0, 0)] * 2, weights=weights)


@pytest.mark.parametrize("other", [{}, {"w": torch.zeros(1)}])
def test_models_of_different_shapes_are_refused(other):
    with pytest.raises(InputError, match="differ in the entry 'w'"):
        average_state_dicts([{"w": torch.zeros(2)}, other])
