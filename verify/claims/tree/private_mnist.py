"""The privacy bounds against a measured hierarchy of private averaging steps on MNIST."""

from collections.abc import Sequence

from empirical.experiments.mnist_private import EXPERIMENT, NOISELESS, PRIVATE, gap_bound
from empirical.results import Cell, ExperimentResult
from empirical.statistics import Estimate, estimate_mean
from verify.charts import Chart, Panel, Series
from verify.claim import Context
from verify.claims.tree.instances import derived, false_twin
from verify.evidence import Finding, Verdict
from verify.judges.measurements import cell_error_level, judge_means

FALSELY_DECLARED_EPSILON = 0.1


def _measured(context: Context) -> ExperimentResult:
    runs = context.sized(quick=600, paper=2400)
    return EXPERIMENT.run(execution=context.execution, seed=context.seed, runs=runs)


def _within_bounds(arm: str, cells: dict[str, tuple[Cell, float]]) -> Finding:
    level = cell_error_level(len(cells))
    shares = {
        f"gap / bound, {name}": estimate_mean(cell.arms[arm]["gap"] / bound, error_level=level)
        for name, (cell, bound) in cells.items()
    }
    return judge_means(shares, runs=next(iter(cells.values()))[0].runs, above=-1, below=1)


def _private(context: Context) -> Finding:
    cells = context.shared(_measured).cells
    bounded = {f"epsilon={cell.where['epsilon']:g}": (cell, cell.extras["bound"]) for cell in cells}
    return _within_bounds(PRIVATE, bounded).adding(charts=[_chart(cells)])


def _noiseless(context: Context) -> Finding:
    result = context.shared(_measured)
    cell = result.cells[0]
    branching = [result.settings["regions"], result.settings["clients"], cell.where["n"]]
    bound = gap_bound(FALSELY_DECLARED_EPSILON, branching)
    return _within_bounds(NOISELESS, {"no noise": (cell, bound)})


def _chart(cells: Sequence[Cell]) -> Chart:
    epsilons = [float(cell.where["epsilon"]) for cell in cells]

    def measured(arm: str, measure: str) -> Series:
        estimates: list[Estimate] = [cell.estimate(arm, measure) for cell in cells]
        return Series(
            label=arm,
            x=epsilons,
            y=[each.mean for each in estimates],
            low=[each.low for each in estimates],
            high=[each.high for each in estimates],
        )

    def panel(title: str, measure: str, *others: Series, reference: float) -> Panel:
        return Panel(
            title=title,
            series=[measured(PRIVATE, measure), measured(NOISELESS, measure), *others],
            x_label="epsilon of each step",
            y_label=measure,
            log_x=True,
            reference=reference,
        )

    bound = Series(label="bound", x=epsilons, y=[cell.extras["bound"] for cell in cells])
    return Chart(
        name="privacy-curve",
        title="Private aggregation on MNIST: gap and accuracy against epsilon",
        caption=(
            f"6 against 9, tilted by region and client; means of {cells[0].runs} federations with "
            "95% intervals. The bound (S7 and S8, derived in this project) covers every private "
            "learner, so it is loose for this one: where the accuracy is useful it is close to 1."
        ),
        panels=[
            panel("Under the bound", "gap", bound, reference=0),
            panel("The gap alone", "gap", reference=0),
            panel("Accuracy on new regions", "accuracy", reference=0.5),
        ],
    )


MNIST = derived(
    "S7 and S8",
    "dp.mnist",
    "On MNIST, averaging from points to clients to regions to a server, with every step "
    r"$\epsilon$-private, has a mean gap within the privacy bound at each $\epsilon$ measured.",
    _private,
    expected=Verdict.SUPPORTED,
)

CLAIMS = (
    MNIST,
    false_twin(
        MNIST,
        "no-noise",
        "The same steps without their noise stay within the bound for "
        rf"$\epsilon = {FALSELY_DECLARED_EPSILON}$.",
        _noiseless,
    ),
)
