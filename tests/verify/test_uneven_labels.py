import sys

import numpy as np
import pytest

from empirical.results import ExperimentResult, paired_cell
from verify.claim import Context
from verify.claims.experiments import uneven_labels
from verify.evidence import Verdict

GAP = uneven_labels.CLAIMS[0]


def test_without_torch_every_claim_is_not_run_and_says_why(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    for claim in uneven_labels.CLAIMS:
        finding = claim.check(Context())
        assert finding.verdict == Verdict.NOT_RUN
        assert "PyTorch" in finding.evidence.summary
    assert GAP.cost(Context()) == 0


@pytest.mark.parametrize(
    ("effect", "verdict"),
    [(-0.05, Verdict.SUPPORTED), (0.05, Verdict.REFUTED), (0.0001, Verdict.INCONCLUSIVE)],
)
def test_the_verdict_follows_a_planted_effect(monkeypatch, effect, verdict):
    def arm(gaps):
        measures = ("gap", "risk", "train_risk", "cross_entropy_gap", "cross_entropy")
        return dict.fromkeys(measures, gaps)

    even = np.linspace(0, 0.02, 10)
    cells = [
        paired_cell({"n": 448, "alpha": alpha}, heterogeneous=arm(gaps), homogeneous=arm(even))
        for alpha, gaps in ((0, even[::-1] + effect), (0.5, even))
    ]
    settings = {"n": (448,), "rounds": 300, "runs": 10}
    result = ExperimentResult(
        experiment="", settings=settings, cells=cells, extras={"device": "cpu"}
    )
    monkeypatch.setattr(uneven_labels, "_measure", lambda context: result)
    finding = GAP.check(Context())
    assert finding.verdict == verdict
    assert ("runs would decide" in finding.evidence.summary) == (verdict == Verdict.INCONCLUSIVE)
    assert "Reduced size: 448 images a client, 300 rounds" in finding.evidence.charts[0].caption
