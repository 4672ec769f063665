"""An audit as tables and sentences, for the terminal and the page alike."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from empirical.audit.reading.sheet import listing
from empirical.audit.results import Layer, Measurement
from verify.charts import Table

HETEROGENEITY_MEASURES = {
    "labels": "total variation from the parent's labels",
    "features": "share of the features' variance between groups",
    "unseen losses": "share of the unseen losses' variance between groups",
}


def state_layer(layer: Layer) -> str:
    if layer.gap is None:
        return f"{layer.name}: not measured"
    return f"{layer.name}: {layer.gap:.4g} [{layer.low:.4g}, {layer.high:.4g}]"


def answer(audit: Measurement) -> str:
    total = audit.total
    if total.gap is None:
        return f"Total gap: {total.note}"
    return (
        f"The total gap, {total.meaning}, is {total.gap:.3g}, and lies between {total.low:.3g} and "
        f"{total.high:.3g} with {100 * audit.setup['confidence']:g}% confidence."
    )


def unattributed(audit: Measurement) -> float | None:
    """The total minus the sum of the layers, if all were measured."""
    gaps = [layer.gap for layer in audit.layers if layer.gap is not None]
    if audit.total.gap is None or len(gaps) < len(audit.layers):
        return None
    rest = audit.total.gap - sum(gaps)
    return rest if abs(rest) > 1e-9 * max(abs(risk.risk) for risk in audit.risks) + 1e-15 else 0.0


def setup_lines(audit: Measurement) -> list[str]:
    setup = audit.setup
    groups = ", ".join(f"{count:,} values of {name}" for name, count in setup["groups"].items())
    weighing = "equally" if setup["weights"] == "clients" else "by their rows"
    lines = [f"{setup['rows']:,} rows, {groups}. Clients weigh {weighing}. Loss: {setup['loss']}."]
    if "model" in setup:
        kinds = [
            f"{kind.capitalize()}: {listing(setup[kind], 12)}."
            for kind in ("classes", "numeric", "categorical")
            if setup[kind]
        ]
        lines += [" ".join(kinds), f"Model: {setup['model']}."]
    if "runs" in setup:
        lines.append(
            f"{setup['runs']} runs, each trained on about {setup['training_share']:.0%} of the "
            "rows; the gaps are those to expect, over federations like this one, at that size."
        )
    return lines


def _table(name: str, title: str, records: Sequence[Any], /, **columns: str) -> Table:
    """``columns`` map a field to its heading."""
    rows = [[getattr(record, field) for field in columns] for record in records]
    return Table(name=name, title=title, columns=list(columns.values()), rows=rows)


def layer_table(audit: Measurement) -> Table:
    fields = ("meaning", "gap", "low", "high", "clients", "rows")
    title = f"Gaps, with {100 * audit.setup['confidence']:g}% intervals"
    layers = [*audit.layers, audit.total]
    return _table("layers", title, layers, name="layer", **{field: field for field in fields})


def layer_notes(audit: Measurement) -> list[str]:
    notes = [f"{layer.name}: {layer.note}" for layer in (*audit.layers, audit.total) if layer.note]
    if rest := unattributed(audit):
        notes.append(
            f"The total differs from the sum of the layers by {rest:.2g}, because they do not all "
            "use the same rows."
        )
    return notes


def risk_table(audit: Measurement) -> Table:
    return _table("risks", "Risks", audit.risks, role="rows", risk="risk", low="low", high="high")


def heterogeneity_table(audit: Measurement) -> Table:
    return _table(
        "heterogeneity",
        "Heterogeneity, beside random splits of the same sizes",
        audit.heterogeneity,
        layer="layer",
        measure="of",
        observed="observed",
        random_mean="random: mean",
        random_largest="random: largest",
        p_value="p",
    )


def heterogeneity_notes(audit: Measurement) -> list[str]:
    measures = dict.fromkeys(found.measure for found in audit.heterogeneity)
    return [" ".join(f"{m.capitalize()}: {HETEROGENEITY_MEASURES[m]}." for m in measures)]


def shuffled_table(audit: Measurement) -> Table:
    fields = ("quantity", "real", "shuffled", "difference", "low", "high")
    title = "The real clients against the same rows shuffled among them"
    return _table("shuffled", title, audit.shuffled, **{field: field for field in fields})


def shuffled_notes(audit: Measurement) -> list[str]:
    clear = [
        f"the {found.quantity} is {'larger' if found.low > 0 else 'smaller'}"
        for found in audit.shuffled
        if found.low > 0 or found.high < 0
    ]
    if not clear:
        return ["Every interval holds zero: these data do not tell the two apart."]
    return [f"With the real clients, {' and '.join(clear)}."]


def information_table(audit: Measurement) -> Table:
    return _table(
        "information",
        "Information estimates (diagnostics)",
        audit.information,
        layer="layer",
        measure="measure",
        gap="gap in the pools",
        estimate="estimate",
        floor="permutation floor",
        standard_error="error across pools",
    )


def information_notes(audit: Measurement) -> list[str]:
    return [
        "These are diagnostics, not checks: on the same table an estimate cannot fall below the "
        "gap. Read each against its floor, which is its value with the masks shuffled. They come "
        f"from {audit.setup['pools']} x {audit.setup['masks']} runs on half of each level."
    ]


def client_table(audit: Measurement, *, worst: int | None = None) -> Table:
    """Every client in the order of the data, or the ``worst`` few by unseen risk, then size."""
    clients, title = audit.clients, "Risks per client"
    if worst is not None:
        unseen = clients.iloc[:, len(audit.layers) : -1].bfill(axis=1).iloc[:, 0]
        sizes = clients.iloc[:, len(audit.layers) - 1]
        clients = clients.iloc[np.lexsort((-sizes, -unseen))[:worst]]
        title += f": the {len(clients):,} of {len(unseen):,} with the highest risk on unseen rows"
    rows = [
        [None if isinstance(cell, float) and math.isnan(cell) else cell for cell in row]
        for row in clients.to_numpy(object).tolist()
    ]
    return Table(name="clients", title=title, columns=list(clients.columns), rows=rows)


def parts(audit: Measurement, *, worst_clients: int) -> list[tuple[Table, list[str]]]:
    """Each table that has rows, with the sentences that go with it."""
    found = [(layer_table(audit), layer_notes(audit)), (risk_table(audit), [])]
    found.append((client_table(audit, worst=worst_clients), []))
    found.append((heterogeneity_table(audit), heterogeneity_notes(audit)))
    if audit.shuffled:
        found.append((shuffled_table(audit), shuffled_notes(audit)))
    if audit.information:
        found.append((information_table(audit), information_notes(audit)))
    return found
