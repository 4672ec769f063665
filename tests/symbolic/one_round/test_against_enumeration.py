"""The solver and the rigorous evaluator, against sums over raw samples, masks and subsets."""

import math
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest
from flint import ctx

from symbolic.one_round import formulas
from symbolic.one_round.enclosures import Enclosure, certain_violation
from symbolic.one_round.solver import solve_one_round

# Clients, symbols, n, hypotheses, and whether the last client never sees the first symbol.
SHAPES = [
    (1, 2, 3, [0, 1], False),
    (2, 2, 2, [0, 0.5, 2], False),
    (3, 2, 1, [-1, 0.25], False),
    (1, 3, 2, [0, 1, 2], False),
    (2, 3, 1, [[0, 1], [1, 0], [1, 1]], True),
    (1, 4, 2, [0, 1], True),
]


class RawFederation:
    def __init__(self, count, symbols, n, hypotheses, with_hole):
        random = np.random.default_rng([count, symbols, n])
        self.n, self.symbols, self.hypotheses = n, symbols, np.array(hypotheses, float)
        self.clients = random.dirichlet([3] * symbols, count)
        if with_hole:
            self.clients[-1] = [0, *random.dirichlet([3] * (symbols - 1))]
        self.channel = random.dirichlet([1] * len(hypotheses), len(hypotheses))
        self.learners = [
            cache(lambda counts: random.dirichlet([0.4] * len(hypotheses))) for _ in range(count)
        ]
        self.solution = solve_one_round(
            clients=self.clients,
            n=n,
            hypotheses=hypotheses,
            learner=self.learners,
            loss=self.loss,
            channel=self.channel,
        )

    @staticmethod
    def loss(z, w_mean):
        return math.sin(1 + 2 * z + 3 * (z + 1) * np.cumsum(w_mean).sum()) ** 2

    def samples(self, k, size):
        drawn = product(range(self.symbols), repeat=size)
        return [(s, p) for s in drawn if (p := math.prod(self.clients[k][z] for z in s))]

    def posterior(self, k, sample, compressed=False):
        law = self.learners[k](tuple(sample.count(z) for z in range(self.symbols)))
        return law @ self.channel if compressed else law

    def posteriors(self, k, pool, symmetry, compressed=False):
        n = self.n
        swaps = product(*[(i, i + n) for i in range(n)])
        choices = swaps if symmetry == "swaps" else combinations(range(2 * n), n)
        return np.array([self.posterior(k, [pool[i] for i in c], compressed) for c in choices])

    def information(self, k, symmetry, compressed):
        total = 0
        for pool, chance in self.samples(k, 2 * self.n):
            laws = self.posteriors(k, pool, symmetry, compressed)
            total += chance * np.mean([kl(law, laws.mean(axis=0)) for law in laws])
        return total

    def divergence(self, k, sample, ghosts, symmetry):
        prior = self.posteriors(k, sample + ghosts, symmetry).mean(axis=0)
        return kl(self.posterior(k, sample), prior)

    def losses(self, samples, compressed_client=None):
        laws = [self.posterior(k, s, k == compressed_client) for k, s in enumerate(samples)]
        total = np.zeros(self.symbols)
        for models in product(range(len(self.hypotheses)), repeat=len(laws)):
            chance = math.prod(law[w] for law, w in zip(laws, models, strict=True))
            w_mean = self.hypotheses[list(models)].mean(axis=0)
            total += chance * np.array([self.loss(z, w_mean) for z in range(self.symbols)])
        return total

    def training_sets(self):
        for drawn in product(*(self.samples(k, self.n) for k in range(len(self.clients)))):
            samples, chances = zip(*drawn, strict=True)
            yield samples, math.prod(chances)

    def gap_outcomes(self):
        for samples, chance in self.training_sets():
            losses = self.losses(samples)
            gap = self.clients.mean(axis=0) @ losses - losses[np.array(samples)].mean()
            divergence = sum(
                p * self.divergence(k, sample, ghosts, "swaps")
                for k, sample in enumerate(samples)
                for ghosts, p in self.samples(k, self.n)
            )
            yield chance, {formulas.gap: gap, formulas.divergence: divergence}

    def ghost_outcomes(self):
        for samples, chance in self.training_sets():
            losses = self.losses(samples)
            for ghosts, ghost_chance in self.training_sets():
                values = {
                    formulas.train_risk: losses[np.array(samples)].mean(),
                    formulas.ghost_risk: losses[np.array(ghosts)].mean(),
                    formulas.divergence: sum(
                        self.divergence(k, sample, ghosts[k], "subsets")
                        for k, sample in enumerate(samples)
                    ),
                }
                yield chance * ghost_chance, values


def kl(p, q):
    return float(np.sum(p * np.log(p / q)))


@pytest.fixture(scope="module", params=SHAPES, ids=str)
def raw(request):
    return RawFederation(*request.param)


@pytest.mark.parametrize("compressed", [False, True])
def test_risks_and_information(raw, compressed):
    measures = raw.solution.compressed if compressed else raw.solution.clients
    for k, client in enumerate(raw.clients):
        risk = train_risk = 0
        for samples, chance in raw.training_sets():
            losses = raw.losses(samples, k if compressed else None)
            risk += chance * client @ losses
            train_risk += chance * losses[list(samples[k])].mean()
        assert measures.risks[k] == pytest.approx(risk, abs=1e-13)
        assert measures.train_risks[k] == pytest.approx(train_risk, abs=1e-13)
        assert measures.gaps[k] == pytest.approx(risk - train_risk, abs=1e-13)
        pairs, subset = (raw.information(k, way, compressed) for way in ("swaps", "subsets"))
        assert measures.cmi_pairs[k] == pytest.approx(pairs, abs=1e-13)
        assert measures.cmi_subset[k] == pytest.approx(subset, abs=1e-13)


@pytest.mark.parametrize("kind", ["gap_outcomes", "ghost_outcomes"])
def test_joint_law_behind_each_tail(raw, kind):
    """Three computations of the law agree on a transform that mixes every symbol."""
    by_enumeration = list(getattr(raw, kind)())
    symbols = list(by_enumeration[0][1])

    def wave(values):
        return np.cos(sum((3 + 4 * i) * np.float64(values[s]) for i, s in enumerate(symbols)))

    expected = sum(chance * wave(values) for chance, values in by_enumeration)
    outcomes = getattr(raw.solution, kind)
    assert outcomes.chances @ wave(outcomes.varying) == pytest.approx(expected, abs=1e-12)
    rigorous = getattr(Enclosure(raw.solution.federation), kind)
    total = sum(float(p) * wave({s: float(values[s]) for s in symbols}) for p, values in rigorous)
    assert total == pytest.approx(expected, abs=1e-12)


def test_narrow_balls_surround_the_solvers_values(raw):
    with ctx.workprec(128):
        balls = Enclosure(raw.solution.federation).values
    assert balls.keys() == raw.solution.values.keys()
    for symbol, ball in balls.items():
        assert float(ball) == pytest.approx(raw.solution.values[symbol], abs=1e-13), symbol
        assert isinstance(ball, int) or ball.rad() < 1e-30


def test_violations_match_the_bounds_written_out(solve):
    """The repaired tail bounds, at sizes and a delta where they do fail sometimes."""
    solution = solve(clients=[[0.5, 0.5], [0.3, 0.7]], n=6, learner=lambda counts: [0.99, 0.01])
    ones = [[math.comb(6, j) * p**j * (1 - p) ** (6 - j) for j in range(7)] for p in (0.5, 0.7)]
    pooled = np.convolve(*ones)
    risks = 0.01 + 0.98 * np.arange(13) / 12
    gaps = 0.01 + 0.98 * 0.6 - risks
    theorem_2 = pooled[gaps > math.sqrt((math.log(24) / 2 - math.log(0.9)) / (23 / 4))].sum()

    def entropy(x):
        return -x * np.log(x) - (1 - x) * np.log(1 - x)

    h_d = 2 * entropy((risks + risks[:, None]) / 2) - entropy(risks) - entropy(risks[:, None])
    lemma_2 = sum((math.comb(6, j) * (j / 6) ** j * (1 - j / 6) ** (6 - j)) ** 2 for j in range(7))
    limit = -math.log(0.9) / 2 + math.log(lemma_2 * 4**6 / math.comb(12, 6))
    theorem_6 = np.outer(pooled, pooled)[6 * h_d > limit].sum()
    assert min(theorem_2, theorem_6) > 1e-6
    assert solution.theorem_2_violation(0.9) == pytest.approx(theorem_2, rel=1e-10)
    assert solution.theorem_6_violation(0.9) == pytest.approx(theorem_6, rel=1e-10)
    outcomes = Enclosure(solution.federation).gap_outcomes
    certain = certain_violation(outcomes, formulas.THEOREM_2, 0.9)
    assert float(certain) == pytest.approx(theorem_2, rel=1e-10)
