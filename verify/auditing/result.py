"""A finished audit."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from empirical.audit.groups import TOTAL
from empirical.audit.reading.sheet import listing, plain_name
from empirical.audit.results import Layer, Measurement
from empirical.files import write_atomically
from symbolic.errors import InputError
from verify.auditing import presentation

FORMAT_VERSION = 1


def find_layer(name: str, names: list[str]) -> int:
    """The position of a layer's name, whatever its case and spacing."""
    if name in names:
        return names.index(name)
    plain = list(map(plain_name, names))
    if plain_name(name) not in plain:
        raise InputError(f"there is no layer {name!r}; the layers are {listing(names)}")
    return plain.index(plain_name(name))


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Audit(Measurement):
    """The layers of a model's generalization gap, and what else was measured on the way."""

    def layer(self, name: str = TOTAL) -> Layer:
        """The layer of a group column, or "points", or "total"."""
        layers = [*self.layers, self.total]
        return layers[find_layer(name, [layer.name for layer in layers])]

    def as_json(self) -> dict[str, Any]:
        """The document that ``fedgap audit --json`` prints."""
        depth = len(self.layers) - 1
        table = presentation.client_table(self)
        return {
            "format_version": FORMAT_VERSION,
            "setup": self.setup,
            "layers": list(map(asdict, self.layers)),
            "total": asdict(self.total),
            "unattributed": presentation.unattributed(self),
            "risks": list(map(asdict, self.risks)),
            "heterogeneity": list(map(asdict, self.heterogeneity)),
            "shuffled": list(map(asdict, self.shuffled)),
            "information": list(map(asdict, self.information)),
            "warnings": self.warnings,
            "clients": [
                {
                    "name": row[:depth],
                    "rows": row[depth],
                    "risks": dict(zip(table.columns[depth + 1 :], row[depth + 1 :], strict=True)),
                }
                for row in table.rows
            ],
        }

    def write(self, folder: str | os.PathLike[str]) -> None:
        """Write ``index.html``, ``audit.json``, ``layers.csv`` and ``clients.csv``."""
        from verify.auditing.page import render_audit
        from verify.report.exports import table_csv

        files = {
            "index.html": render_audit(self),
            "audit.json": json.dumps(self.as_json(), allow_nan=False) + "\n",
            "layers.csv": table_csv(presentation.layer_table(self)),
            "clients.csv": table_csv(presentation.client_table(self)),
        }
        for name, content in files.items():
            write_atomically(Path(folder) / name, content)

    def __repr__(self) -> str:
        return "\n".join(map(presentation.state_layer, [*self.layers, self.total]))
