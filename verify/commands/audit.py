"""``fedgap audit``"""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from symbolic.errors import InputError
from verify.commands.terminal import (
    JsonOption,
    print_json,
    print_table,
    progress_bars,
    read_assignments,
)

WORST_CLIENTS_SHOWN = 5
GroupOption = Annotated[
    list[str] | None,
    typer.Option(metavar="COL", help="A group column. Repeat from the outermost to the client."),
]
EncodingOption = Annotated[
    str | None, typer.Option(help="The text encoding, such as cp1252.", show_default="UTF-8")
]
MasksOption = Annotated[
    int | None, typer.Option(help="Trainings per twin pool.", show_default="24")
]


def _option(explanation: str, default: str | None = None, metavar: str | None = None) -> Any:
    return typer.Option(help=explanation, show_default=default or False, metavar=metavar)


def command(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="CSV, TSV, Parquet, or a LEAF folder.")
    ],
    label: Annotated[
        str | None, _option("The column to predict. Without it FILE holds losses.", None, "COL")
    ] = None,
    group: GroupOption = None,
    max_gap: Annotated[
        float | None, _option("Exit with 1 unless the gap's upper limit is below this.")
    ] = None,
    layer: Annotated[
        str | None, _option("What --max-gap tests: a group column or points.", "total", "NAME")
    ] = None,
    out: Annotated[Path | None, _option("Write HTML, JSON and CSV here.", None, "DIR")] = None,
    as_json: JsonOption = False,
    weights: Annotated[str, typer.Option(help="What weighs equally: clients or rows.")] = "clients",
    confidence: Annotated[float, typer.Option(help="Of the intervals.")] = 0.95,
    seed: Annotated[int, typer.Option(help="Fixes every random choice.")] = 0,
    encoding: EncodingOption = None,
    decimal: Annotated[str | None, _option("The decimal mark, if in doubt.", None, ".|,")] = None,
    model: Annotated[str | None, _option("Data: logistic (FedAvg) or svm.", "logistic")] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Data: a setting of the model."),
    ] = None,
    metric: Annotated[str | None, _option("Data: the loss, zero-one or log.", "zero-one")] = None,
    drop: Annotated[list[str] | None, _option("Data: not a feature.", None, "COL")] = None,
    categorical: Annotated[
        list[str] | None, _option("Data: numbers that are categories.", None, "COL")
    ] = None,
    runs: Annotated[int | None, _option("Data: splits to train on.", "40")] = None,
    holdout: Annotated[float | None, _option("Data: each level's held-out share.", "0.2")] = None,
    shuffled: Annotated[
        bool | None, _option("Data: compare with shuffled rows.", "shuffled")
    ] = None,
    pools: Annotated[
        int | None, _option("Data: twin pools for the information estimates; 0 skips them.", "5")
    ] = None,
    masks: MasksOption = None,
    jobs: Annotated[int | None, _option("Data: worker processes.", "1")] = None,
    role: Annotated[str | None, _option("Losses: the column of roles.", "role", "COL")] = None,
    loss: Annotated[str | None, _option("Losses: the column of losses.", "loss", "COL")] = None,
    plan: Annotated[
        Path | None, _option("Losses: the plan whose runs FILE records.", None, "FILE")
    ] = None,
    max_loss: Annotated[float | None, _option("Losses: they lie in [0, B].", None, "B")] = None,
) -> None:
    """Measure how much worse a federated model does on new points and on new clients.

    With --label, it trains a model on FILE. Without, FILE is a table of per-sample losses with the
    columns client, role (train, held-out or new) and loss.
    """
    from empirical.audit.dataset import is_leaf_source
    from empirical.audit.groups import POINTS, TOTAL
    from empirical.audit.reading.sheet import MissingColumnError
    from empirical.files import require_writable_folder
    from symbolic.parameters import require
    from verify.auditing.audits import audit, audit_losses
    from verify.auditing.gate import LIMITS, check_gap
    from verify.auditing.result import find_layer

    if max_gap is not None:
        require("--max-gap", max_gap, LIMITS)
    elif layer:
        raise InputError("--layer says which gap --max-gap tests; give --max-gap too")
    if layer and group:
        find_layer(layer, [*group, POINTS, TOTAL])
    if out:
        require_writable_folder(out)
    for_data = _given(
        model=model,
        set=settings,
        metric=metric,
        drop=drop,
        categorical=categorical,
        runs=runs,
        holdout=holdout,
        shuffled=shuffled,
        pools=pools,
        masks=masks,
        jobs=jobs,
    )
    for_losses = _given(role=role, loss=loss, plan=plan, max_loss=max_loss)
    common = _given(
        group=group or None,
        weights=weights,
        confidence=confidence,
        seed=seed,
        encoding=encoding,
        decimal=decimal,
    )
    if label is not None or is_leaf_source(file):
        _refuse(for_losses, "a table of losses, which has no --label")
        keys = read_assignments(for_data.pop("set", []))
        with progress_bars() as progress:
            result = audit(
                file, label=label, settings=keys, progress=progress, **common, **for_data
            )
    else:
        _refuse(for_data, "data to train on; name the column to predict with --label")
        try:
            result = audit_losses(file, **common, **for_losses)
        except MissingColumnError as error:
            raise InputError(
                f"{error}. It was read as a table of losses; to train on it, give --label"
            ) from None

    gate = None if max_gap is None else check_gap(result, max_gap, layer=layer or TOTAL)
    if as_json:
        print_json(result.as_json() | ({"gate": asdict(gate)} if gate else {}))
    else:
        _print_audit(result)
    for warning in result.warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    if out:
        result.write(out)
        print(f"Wrote {out / 'index.html'}", file=sys.stderr)
    if gate:
        print(f"{'Passed' if gate.passed else 'Failed'}: {gate.reason}", file=sys.stderr)
        raise typer.Exit(0 if gate.passed else 1)


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _refuse(options: dict[str, Any], owner: str) -> None:
    for name in options:
        raise InputError(f"--{name.replace('_', '-')} is for {owner}")


def _print_audit(result: Any) -> None:
    from verify.auditing import presentation

    print(*presentation.setup_lines(result), sep="\n")
    for table, notes in presentation.parts(result, worst_clients=WORST_CLIENTS_SHOWN):
        print()
        print_table(table.columns, table.rows, title=table.title)
        for note in notes:
            print(note)
