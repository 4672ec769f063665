"""The whole command, from start to exit.

The targets are 10 s and 1 GB for a million losses, and 30 s for a table of 1,934 rows.
"""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from empirical.audit.plans import make_plan

# A process inherits its parent's peak memory, so a small one stands between pytest and the command.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def run_audit(benchmark, *arguments):
    audit = [sys.executable, "-c", "from verify.cli import main; main()", "audit"]
    command = [sys.executable, "-c", LAUNCHER, *audit, *map(str, arguments)]
    peak = int(benchmark.pedantic(subprocess.check_output, (command,), rounds=1))
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"\n{benchmark.name}: {benchmark.stats['min']:.1f} s, {megabytes:.0f} MB")


@pytest.mark.parametrize(
    ("clients", "suffix"), [(1000, "csv"), (100_000, "csv"), (1000, "parquet")]
)
def test_a_million_losses(benchmark, tmp_path, clients, suffix):
    benchmark.group = "fedgap audit: a million losses (clients, format)"
    rng, rows = np.random.default_rng(0), 1_000_000
    client = np.arange(rows) % clients
    roles = np.where(np.arange(rows) < 0.8 * rows, "train", "held-out")
    table = pd.DataFrame(
        {
            "client": "client-" + pd.Series(client).astype(str),
            "role": np.where(client % 5 == 0, "new", roles),
            "loss": rng.exponential(size=rows),
        }
    )
    path = tmp_path / f"losses.{suffix}"
    getattr(table, f"to_{suffix}")(path, index=False)
    run_audit(benchmark, path, "--out", tmp_path)


def test_a_million_planned_losses(benchmark, tmp_path):
    benchmark.group = "fedgap audit: a million losses of a plan"
    rows = 8400
    plan = make_plan({"client": np.arange(rows) % 100})
    plan.write(tmp_path / "plan.json")
    run, row = np.indices((len(plan.runs), rows)).reshape(2, -1)
    losses = np.random.default_rng(0).exponential(size=len(row))
    pd.DataFrame({"run": run, "row": row, "loss": losses}).to_csv(tmp_path / "l.csv", index=False)
    run_audit(benchmark, tmp_path / "l.csv", "--plan", tmp_path / "plan.json", "--out", tmp_path)


@pytest.mark.parametrize("model", ["logistic", "svm"])
def test_a_survey_of_sixty_districts(benchmark, tmp_path, model):
    benchmark.group = "fedgap audit: 1,934 rows, 60 clients, 200 trainings"
    rng, rows = np.random.default_rng(0), 1934
    age, urban = rng.normal(0, 9, rows), rng.random(rows) < 0.3
    pd.DataFrame(
        {
            "district": rng.choice(60, rows, p=rng.dirichlet([3] * 60)),
            "use": np.where(rng.logistic(size=rows) + age / 9 + urban > 0.7, "Y", "N"),
            "children": rng.choice(["0", "1", "2", "3+"], rows),
            "age": age.round(4),
            "urban": np.where(urban, "Y", "N"),
        }
    ).to_csv(tmp_path / "survey.csv", index=False)
    options = ["--label", "use", "--group", "district", "--model", model, "--out", tmp_path]
    run_audit(benchmark, tmp_path / "survey.csv", *options)
