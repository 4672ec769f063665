"""Figures and tables as data, so that a results file is enough to draw a report again."""

from dataclasses import field
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, model_validator
from pydantic.dataclasses import dataclass

FINITE = ConfigDict(allow_inf_nan=False)

# It becomes a file name and an anchor.
Slug = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9-]{0,79}$")]


@dataclass(frozen=True, kw_only=True, config=FINITE)
class Series:
    """Points with optional intervals. A ``y`` of None leaves a hole; ``x`` may be categories."""

    label: str
    x: list[float] | list[str]
    y: list[float | None]
    low: list[float | None] | None = None
    high: list[float | None] | None = None

    @model_validator(mode="after")
    def _columns_match(self) -> Self:
        columns = [column for column in (self.y, self.low, self.high) if column is not None]
        if len(columns) == 2 or any(len(column) != len(self.x) for column in columns):
            raise ValueError("x, y, low and high must have one length, and low goes with high")
        return self


@dataclass(frozen=True, kw_only=True, config=FINITE)
class Panel:
    """One pair of axes.

    ``lines`` joins the points, ``points`` does not, and ``bars`` groups bars by category. ``rows``
    lists the categories of ``x`` down the side, with ``y`` and its interval running across.
    ``reference`` marks one value of ``y``, such as zero. Labels are plain text, never LaTeX.
    """

    series: list[Series]
    x_label: str
    y_label: str
    title: str = ""
    kind: Literal["lines", "points", "bars", "rows"] = "lines"
    log_x: bool = False
    log_y: bool = False
    reference: float | None = None


@dataclass(frozen=True, kw_only=True, config=FINITE)
class Chart:
    """A figure of one to six panels. ``name`` is its file name, such as ``figure-7``."""

    name: Slug
    title: str
    caption: str
    panels: Annotated[list[Panel], Field(min_length=1, max_length=6)]


@dataclass(frozen=True, kw_only=True, config=FINITE)
class Table:
    """Rows of plain text and numbers; None is an empty cell."""

    name: Slug
    title: str
    columns: list[str]
    rows: list[list[str | int | float | None]] = field(default_factory=list)
