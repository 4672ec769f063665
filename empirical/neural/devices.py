"""Whether PyTorch is there, and which device it trains on."""

import importlib.util

from empirical.trials.execution import Execution
from symbolic.errors import InputError

NEEDS_TORCH = "the CNN needs PyTorch: install fedgap with its extra [torch]"


def has_torch() -> bool:
    return importlib.util.find_spec("torch") is not None


def choose_device(execution: Execution) -> str:
    """``cpu`` or ``cuda``. This machine says nothing about a cluster's, so there auto is cpu."""
    if not has_torch():
        raise InputError(NEEDS_TORCH)
    if execution.scheduler or execution.device == "cpu":
        return "cuda" if execution.device == "cuda" else "cpu"
    import torch

    if torch.cuda.is_available():
        return "cuda"
    if execution.device == "cuda":
        raise InputError("the device is cuda, but PyTorch finds no CUDA GPU; use cpu or auto")
    return "cpu"
