"""What an experiment measured: every run's values, and the JSON document that summarises them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from empirical.statistics import Estimate, estimate_mean

FORMAT_VERSION = 1
ERROR_LEVEL = 0.05
HETEROGENEOUS, HOMOGENEOUS = "heterogeneous", "homogeneous"


@dataclass(frozen=True, kw_only=True)
class Cell:
    """One point of an experiment's grid.

    ``where`` names the point, such as ``{"n": 100}``. ``arms[arm][measure]`` holds one value per
    run; each arm measures ``gap``, ``risk`` and ``train_risk``, and whatever else it likes. Runs
    with one label in ``blocks`` share randomness. ``extras`` are plain values that belong to the
    whole cell, such as a bound. Arms named heterogeneous and homogeneous are paired run by run.
    """

    where: Mapping[str, Any]
    arms: Mapping[str, Mapping[str, NDArray[np.float64]]]
    blocks: NDArray[np.int64] | None = None
    extras: Mapping[str, Any] = field(default_factory=dict)

    @property
    def paired(self) -> bool:
        return HETEROGENEOUS in self.arms and HOMOGENEOUS in self.arms

    @property
    def runs(self) -> int:
        return len(next(iter(self.arms.values()))["gap"])

    @property
    def has_intervals(self) -> bool:
        """An interval needs two runs that share no randomness."""
        return (self.runs if self.blocks is None else np.unique(self.blocks).size) > 1

    def estimate(
        self, arm: str, measure: str = "gap", *, error_level: float = ERROR_LEVEL
    ) -> Estimate:
        """The mean of one arm's ``measure``."""
        return estimate_mean(self.arms[arm][measure], error_level=error_level, blocks=self.blocks)

    def difference(self, measure: str = "gap", *, error_level: float = ERROR_LEVEL) -> Estimate:
        """The mean of heterogeneous minus homogeneous, paired run by run."""
        differences = self._differences(measure)
        return estimate_mean(differences, error_level=error_level, blocks=self.blocks)

    def to_json(self) -> dict[str, Any]:
        document = {**self.where, **self.extras, "runs": self.runs}
        document["arms"] = {
            arm: {
                **{name: float(np.mean(values)) for name, values in measures.items()},
                "intervals": {name: self._summary(values) for name, values in measures.items()},
                "per_run": {name: values.tolist() for name, values in measures.items()},
            }
            for arm, measures in self.arms.items()
        }
        if self.blocks is not None:
            document["blocks"] = self.blocks.tolist()
        if self.paired:
            document["difference"] = self._summary(self._differences("gap"))
            document["risk_difference"] = self._summary(self._differences("risk"))
        return document

    def _differences(self, measure: str) -> NDArray[np.float64]:
        return self.arms[HETEROGENEOUS][measure] - self.arms[HOMOGENEOUS][measure]

    def _summary(self, values: NDArray[np.float64]) -> dict[str, float | None]:
        if not self.has_intervals:
            return {"mean": float(values.mean()), "low": None, "high": None}
        return asdict(estimate_mean(values, error_level=ERROR_LEVEL, blocks=self.blocks))


def paired_cell(
    where: Mapping[str, Any],
    *,
    heterogeneous: Mapping[str, ArrayLike],
    homogeneous: Mapping[str, ArrayLike],
    blocks: ArrayLike | None = None,
    extras: Mapping[str, Any] | None = None,
) -> Cell:
    """A cell of two arms, each given as ``{measure: one value per run}``.

    >>> cell = paired_cell({"n": 9}, heterogeneous={"gap": [1, 2]}, homogeneous={"gap": [2, 4]})
    >>> cell.difference().mean
    -1.5
    """
    return Cell(
        where=where,
        arms={
            arm: {name: np.asarray(values, dtype=np.float64) for name, values in measures.items()}
            for arm, measures in ((HETEROGENEOUS, heterogeneous), (HOMOGENEOUS, homogeneous))
        },
        blocks=None if blocks is None else np.asarray(blocks, dtype=np.int64),
        extras=extras or {},
    )


@dataclass(frozen=True, kw_only=True)
class Measurements:
    """The cells of one experiment, what the user should know, and plain values about the whole."""

    cells: Sequence[Cell]
    warnings: Sequence[str] = ()
    extras: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class ExperimentResult(Measurements):
    """Measurements, with the experiment and the complete settings that gave them."""

    experiment: str
    settings: Mapping[str, Any]

    def to_json(self) -> dict[str, Any]:
        """The document that ``fedgap run --json`` prints. Its intervals are at 95%."""
        return {
            "format_version": FORMAT_VERSION,
            "experiment": self.experiment,
            "settings": dict(self.settings),
            "warnings": list(self.warnings),
            **self.extras,
            "cells": [cell.to_json() for cell in self.cells],
        }
