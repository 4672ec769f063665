"""Where and how trials run. Nothing here changes their numbers beyond rounding."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Execution:
    """``jobs`` of None uses every core. ``progress`` hears (label, trials done, trials in all)."""

    jobs: int | None = None
    device: str = "auto"
    scheduler: str | None = None
    store: Path | None = None
    progress: Callable[[str, int, int], None] | None = None
