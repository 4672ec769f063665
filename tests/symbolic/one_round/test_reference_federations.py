"""Three binary federations whose values were computed independently of this code."""

import math
from functools import cache
from statistics import fmean

import pytest

from symbolic.one_round.solver import solve_one_round


def gibbs(counts):
    return [2**count / (2 ** counts[0] + 2 ** counts[1]) for count in counts]


def majority(counts):
    return [0, 1] if counts[1] >= counts[0] else [1, 0]


PROBLEMS = {
    "A": ([0.3], 10, gibbs),
    "C": ([0.2, 0.5, 0.7], 10, majority),
    "A40": ([0.3], 40, gibbs),
}

EXPECTED = {
    "A": {
        "risk": 0.36028617816623837,
        "train_risk": 0.3066023535945966,
        "cmi_pairs": [0.07941819197542183],
        "cmi_subset": [0.08012641844014232],
        "distortions": [0.010736764914328359],
        "compressed_train_risk": 0.34528188287567724,
        "compressed_cmi_pairs": [0.039764231805297486],
        "compressed_cmi_subset": [0.04004734471310888],
        "gap_above_0.105": 0.1966573333,
        "theorem_2_violations": [0.0, 0.0],
        "theorem_6_violations": [0.011780664588063344, 0.0014227202189409892],
        "gap": 0.053683824571641794,
        "theorem-1": 0.1260303074465994,
        "theorem-3": 0.09991549758675143,
        "theorem_3_mean_distortion": 0.09991549758675143,
        "scaled_h_d": 0.03244289955019504,
        "theorem-4-printed": 2.382711511434188,
        "theorem-4": 1.816278715036594,
        "theorem-5-lossless-printed": 0.4759041781487098,
        "theorem-5-printed": 0.4779747572876778,
    },
    "C": {
        "risk": 0.5070859978070557,
        "train_risk": 0.46016251377123596,
        "cmi_pairs": [0.08433434488164306, 0.45994150726831234, 0.1182070824739614],
        "cmi_subset": [0.0882131267385687, 0.4656575516760069, 0.12313129202458091],
        "distortions": [0.0016429686799704, 0.02271354240116707, 0.003797579340354371],
        "compressed_train_risk": 0.4842327638009888,
        "compressed_cmi_pairs": [0.0390660259078795, 0.23260037878252254, 0.05476395065960612],
        "compressed_cmi_subset": [0.039773199108853755, 0.2344454737006845, 0.0556726755246347],
        "gap_above_0.105": 0.1545943856903163,
        "theorem_2_violations": [0.0, 0.0],
        "theorem_6_violations": [5.639790460688025e-07, 1.7196389854971671e-10],
        "gap": 0.04692348403581974,
        "theorem-1": 0.21015596345316442,
        "theorem-3": 0.1702331129333529,
        "theorem_3_mean_distortion": 0.15690426733934976,
        "scaled_h_d": 0.022049916224984548,
        "theorem-4-printed": 2.5282524164737645,
        "theorem-4": 1.9618196200761706,
        "theorem-5-lossless-printed": 0.4494289340090908,
        "theorem-5-printed": 0.4416733511114245,
    },
    "A40": {
        "risk": 0.30299873408253236,
        "train_risk": 0.3001660511537533,
        "cmi_pairs": [0.014601777481184427],
        "cmi_subset": [0.014823446455100782],
        "distortions": [0.0005665365857558142],
        "compressed_train_risk": 0.3401328409230026,
        "compressed_cmi_pairs": [0.004514212747299083],
        "compressed_cmi_subset": [0.004540948848536854],
        "gap_above_0.105": 0.057702247050876475,
        "theorem_2_violations": [3.7075204016601315e-08, 8.118927347190343e-13],
        "theorem_6_violations": [0.002274700930765251, 0.0001683214222550316],
        "gap": 0.0028326829287790706,
        "theorem-1": 0.027020156810411398,
        "theorem-3": 0.015590205823493783,
        "theorem_3_mean_distortion": 0.015590205823493783,
        "scaled_h_d": 0.00038095701344497497,
        "theorem-4-printed": 3.703702900569037,
        "theorem-4": 2.4347530350718123,
        "theorem-5-lossless-printed": 0.30032584321438227,
        "theorem-5-printed": 0.30201828088698823,
    },
}


@cache
def computed(problem):
    biases, n, learner = PROBLEMS[problem]
    solution = solve_one_round(
        clients=[[1 - bias, bias] for bias in biases],
        n=n,
        hypotheses=[0, 1],
        learner=learner,
        loss=lambda z, w_mean: z != (w_mean >= 0.5),
        channel=[[0.9, 0.1], [0.1, 0.9]],
    )
    compressed = solution.compressed
    direct = ("risk", "train_risk", "gap", "cmi_pairs", "cmi_subset", "distortions", "scaled_h_d")
    return {
        **{name: getattr(solution, name) for name in direct},
        **solution.bounds,
        "compressed_train_risk": fmean(compressed.train_risks),
        "compressed_cmi_pairs": compressed.cmi_pairs,
        "compressed_cmi_subset": compressed.cmi_subset,
        "theorem_3_mean_distortion": math.sqrt(2 * fmean(compressed.cmi_pairs) / n)
        + fmean(solution.distortions),
        "gap_above_0.105": solution.gap_exceeds(0.105),
        "theorem_2_violations": [
            solution.theorem_2_violation(d, printed=True) for d in (0.5, 0.05)
        ],
        "theorem_6_violations": [
            solution.theorem_6_violation(d, printed=True) for d in (0.5, 0.05)
        ],
    }


@pytest.mark.parametrize("problem", PROBLEMS)
def test_every_reference_value(problem):
    for name, value in EXPECTED[problem].items():
        assert computed(problem)[name] == pytest.approx(value, rel=1e-10, abs=0), name


def test_per_client_bound_averages_the_clients_own_bounds():
    expected = EXPECTED["C"]
    own = zip(expected["compressed_cmi_pairs"], expected["distortions"], strict=True)
    averaged = fmean(math.sqrt(2 * rate / 10) + distortion for rate, distortion in own)
    assert computed("C")["theorem-3-per-client"] == pytest.approx(averaged, rel=1e-10)
