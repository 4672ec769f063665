import json
import math

import pytest
import sympy

from symbolic.bounds.one_round import BOUNDS
from symbolic.divergences import h_d
from symbolic.errors import InputError

BY_NAME = {bound.name: bound for bound in BOUNDS}
PAIRS = {"n": 10, "information": 0.07941819197542183}
SUBSET = {"n": 10, "information": 0.08012641844014232}
TRAINED = SUBSET | {"train_risk": 0.3066023535945966}
TAIL = {"n": 40, "K": 3, "divergence": 2, "delta": 0.1}


@pytest.mark.parametrize(
    ("name", "given", "key", "expected"),
    [
        ("cmi-theorem-1", PAIRS, "value", 0.1260303074465994),
        ("cmi-theorem-3", PAIRS | {"distortion": 0.5}, "value", 0.6260303074465994),
        ("cmi-theorem-2", TAIL, "value", math.sqrt((2 + math.log(10 * 240**0.5)) * 4 / 239)),
        ("cmi-theorem-2-printed", TAIL, "value", math.sqrt((2 + math.log(10 * 80**1.5)) * 4 / 237)),
        ("js-theorem-4", TRAINED, "scaled_h_d", 1.816278715036594),
        ("js-theorem-4-printed", TRAINED, "scaled_h_d", 2.382711511434188),
        ("js-theorem-4-printed", TRAINED, "value", 0.4759041781487098 + 0.3066023535945966),
        ("js-theorem-5-printed", TRAINED, "value", 0.4759041781487098),
        ("js-theorem-5-square-root", SUBSET, "value", math.sqrt(0.1816278715036594)),
        ("js-theorem-5-realisable", SUBSET, "value", 0.1816278715036594 / math.log(2)),
        ("js-theorem-6-printed", TAIL | {"train_risk": 0.1}, "scaled_h_d", 2 / 3 + math.log(400)),
        (
            "js-theorem-6",
            TAIL | {"n": 10, "train_risk": 0.1},
            "scaled_h_d",
            (2 + math.log(10)) / 3 + math.log(15.955803218415845),
        ),
    ],
)
def test_values(name, given, key, expected):
    assert BY_NAME[name].evaluate(**given)[key] == pytest.approx(expected, rel=1e-12)


def test_theorem_5_inverts_theorem_4_and_adds_the_distortion():
    risk = BY_NAME["js-theorem-5"].evaluate(**TRAINED, distortion=0.25)["value"] - 0.25
    start = TRAINED["train_risk"]
    assert 10 * h_d(risk + start, start) == pytest.approx(1.816278715036594, rel=1e-12)


@pytest.mark.parametrize("bound", BOUNDS[:-1], ids=lambda bound: bound.name)
def test_extreme_inputs_give_finite_json_and_an_honest_flag(bound):
    def at(**given):
        names = [parameter.name for parameter in bound.parameters]
        return bound.evaluate(**{name: given[name] for name in names if name in given})

    for train_risk in (0, 0.3):
        best = at(n=10**15, K=10**9, information=0, divergence=0, train_risk=train_risk, delta=1)
        assert not best["vacuous"]
    for train_risk in (0, 0.3, 1):
        worst = at(
            n=33, K=1, information=1e18, divergence=1e18, train_risk=train_risk, delta=1e-300
        )
        assert worst["vacuous"]
    assert json.dumps([best, worst], allow_nan=False)
    assert sympy.latex(bound.formula())


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("js-theorem-5-printed", TRAINED | {"n": 3}, "n must be a whole number from 4"),
        ("js-theorem-6-printed", TAIL | {"n": 32, "train_risk": 0}, "from 33"),
        ("cmi-theorem-1", {"n": 10, "information": -1}, "information must be"),
        ("cmi-theorem-2", TAIL | {"delta": 0}, "delta must be"),
        ("lemma2-constant", {"n": 10**6}, "from 1 to 5000"),
    ],
)
def test_inputs_outside_the_domain(name, given, message):
    with pytest.raises(InputError, match=message):
        BY_NAME[name].evaluate(**given)


def test_lemma2_constant_prints_the_fraction_beside_the_float(fedgap):
    status, printed, _ = fedgap("bound", "lemma2-constant", "n=3", "--json")
    result = json.loads(printed)
    assert (status, result["exact"], result["printed_constant_holds"]) == (0, "3104/405", False)
    assert result["value"] == pytest.approx(3104 / 405, rel=1e-15)


def test_a_fraction_too_long_for_pythons_int_to_str():
    result = BY_NAME["lemma2-constant"].evaluate(n=1001)
    assert len(result["exact"]) > 10_000
    assert result["printed_constant_holds"] is True
