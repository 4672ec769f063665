"""Lemma 2: the exponential moment of h_D over a random half of 2n losses."""

from collections.abc import Callable, Sequence

from flint import arb, ctx, fmpq

from symbolic.derivation import Step
from symbolic.one_round import lemma2
from symbolic.one_round.constants import (
    LEMMA_2_FROM,
    ONE_SIDED_FROM,
    exponential_moment,
    lemma2_constant,
    subset_constant_ball,
)
from symbolic.one_round.lemma2 import moment_ball
from verify.charts import Chart, Panel, Series, Table
from verify.claim import DERIVED_HERE, HETEROGENEITY_PAPER, Claim, Context, Erratum
from verify.claims.one_round.expectations import BITS
from verify.evidence import Evidence, Finding, Verdict
from verify.judges.derivations import judge_steps

_SOURCE = f"{HETEROGENEITY_PAPER}, Lemma 2"
_LARGEST = 60
_MOMENT = r"E\, e^{n h_D(x, y)}"


def _witness(n: int, ones: int, moment: arb, limit: arb) -> dict[str, str]:
    losses = f"{ones} ones and {2 * n - ones} zeros"
    return {"n": str(n), "losses": losses, "left side": moment.str(12), "right side": limit.str(12)}


def _fails_throughout(sizes: range, *, bits: bool) -> Finding:
    """``refuted`` only if the definition, in balls, is above n at every one of these sizes."""
    with ctx.workprec(BITS):
        moments = {n: moment_ball(n, n, unit=arb(2).log() if bits else 1) for n in sizes}
        passing = [n for n, moment in moments.items() if not moment > n]
    if passing:
        summary = f"Equally many ones and zeros do not break the bound at n = {passing[0]}."
        return Finding(Verdict.INCONCLUSIVE, Evidence(summary=summary))
    first, last = sizes[0], sizes[-1]
    evidence = Evidence(
        summary=f"With n ones and n zeros the expectation is above n for every n from {first} to "
        f"{last}: {float(moments[first]):.6g} at n = {first}, and {float(moments[last]):.6g} at "
        f"n = {last}, in ball arithmetic.",
        witness=_witness(first, first, moments[first], arb(first)),
        instances=len(sizes),
        largest_ratio=max(float(moment) / n for n, moment in moments.items()),
        exact={f"n={n}": float(moments[n]) for n in (first, last)},
    )
    return Finding(Verdict.REFUTED, evidence)


def _printed(context: Context) -> Finding:
    finding = _fails_throughout(range(10, LEMMA_2_FROM), bits=False)
    worst = {n: lemma2_constant(n) for n in range(1, LEMMA_2_FROM + 1)}
    table = Table(
        name="lemma-2-worst-case",
        title="The worst case M_n against n, compared as exact fractions",
        columns=["n", "M_n", "at most n"],
        rows=[[n, float(value), "yes" if value <= n else "no"] for n, value in worst.items()],
    )
    witness = finding.evidence.witness
    return finding.adding(
        witness=witness and witness | {"left side, exactly": str(worst[10])}, tables=[table]
    )


def _decide(
    limit: Callable[[int], fmpq | int],
    proof: Callable[[], Sequence[Step]],
    *,
    first: int = 1,
    one_sided: bool = False,
) -> Finding:
    """Try all binary losses up to n = 60 in exact fractions; if none fails, run the proof."""
    for n in range(first, _LARGEST + 1):
        for ones in range(n, -1, -1):
            moment = exponential_moment(n, ones)
            if ((moment + 1) / 2 if one_sided else moment) <= limit(n):
                continue
            with ctx.workprec(BITS):
                left, right = moment_ball(n, ones, one_sided=one_sided), arb(limit(n))
            summary = f"At n = {n}, {float(left):.8g} against {float(right):.8g}, in balls."
            evidence = Evidence(summary=summary, witness=_witness(n, ones, left, right))
            return Finding(Verdict.REFUTED if left > right else Verdict.INCONCLUSIVE, evidence)
    return judge_steps([*lemma2.derive_worst_case(), *proof()])


def _at_most_n(first: int) -> Finding:
    return _decide(lambda n: n, lambda: lemma2.derive_printed_range(first), first=first)


def _one_sided(first: int) -> Finding:
    def proof() -> list[Step]:
        return [*lemma2.derive_one_sided(first), *lemma2.derive_printed_range(LEMMA_2_FROM)]

    return _decide(lambda n: n, proof, first=first, one_sided=True)


def _repaired(context: Context) -> Finding:
    sizes = range(1, _LARGEST + 1)
    curves: dict[str, Callable[[int], arb]] = {
        "worst case M_n": lambda n: arb(lemma2_constant(n)),
        "printed constant n": arb,
        "one-sided worst case": lambda n: arb((lemma2_constant(n) + 1) / 2),
        "Theorem 4's constant c_n": subset_constant_ball,
    }
    series = [
        Series(label=label, x=list(map(float, sizes)), y=[float(curve(n)) for n in sizes])
        for label, curve in curves.items()
    ]
    chart = Chart(
        name="lemma-2-constant",
        title="Lemma 2's exact worst case",
        caption="M_n lies above the printed constant n up to n = 32, and below it from n = 33.",
        panels=[Panel(series=series, x_label="n", y_label="constant")],
    )
    exact = {f"M_{n}": str(lemma2_constant(n)) for n in (1, 2, 3, 10, 32, 33)}
    return _decide(lemma2_constant, list).adding(charts=[chart], exact=exact)


CLAIMS = (
    Claim(
        id="js.lemma-2.printed",
        statement=r"Let $x$ and $y$ be the mean losses on a random half of $2n$ losses in $[0, 1]$ "
        rf"and on the other half. Then ${_MOMENT} \le n$ for $n \ge 10$, with $h_D$ in nats.",
        source=_SOURCE,
        expected=(Verdict.REFUTED,),
        check=_printed,
        headline="Does Lemma 2 hold with its printed constant, from n = 10?",
        erratum=Erratum(
            title="Lemma 2's constant n holds only from n = 33",
            repaired_by=("js.lemma-2.repaired", "js.lemma-2.from-33", "js.lemma-2.one-sided"),
            consequence="The constant is inherited from the paper's reference [18], equation 32. "
            "Theorems 4 and 5 survive by another argument, with a smaller constant. Theorem 6 "
            "holds with M_n in place of n.",
        ),
    ),
    Claim(
        id="js.lemma-2.bits",
        statement=rf"${_MOMENT} \le n$ for $n \ge 33$, with $h_D$ in bits. This reads the lemma "
        "with the range $[0, 2]$ that the paper gives $h_D$.",
        source=_SOURCE,
        expected=(Verdict.REFUTED,),
        check=lambda context: _fails_throughout(range(LEMMA_2_FROM, _LARGEST + 1), bits=True),
        erratum=Erratum(
            title="Lemma 2's exponential needs h_D in nats",
            repaired_by=("js.lemma-2.from-33",),
            consequence="A matter of units: take h_D in nats here, or write a power of 2 for the "
            "exponential. Lemma 1 is true as printed, in bits.",
        ),
    ),
    Claim(
        id="js.lemma-2.repaired",
        statement=rf"For every $n$ and all losses, ${_MOMENT} \le M_n = c_n \sum_j b(n, j)^2$, "
        r"with equality for $n$ ones and $n$ zeros. Here $c_n = 4^n / \binom{2n}{n}$ and "
        r"$b(n, j) = \binom{n}{j} (j/n)^j (1 - j/n)^{n - j}$.",
        source=DERIVED_HERE,
        expected=(Verdict.PROVED,),
        check=_repaired,
    ),
    Claim(
        id="js.lemma-2.from-33",
        statement=rf"For every $n \ge 33$ and all losses, ${_MOMENT} \le n$ in nats, as printed.",
        source=_SOURCE,
        expected=(Verdict.PROVED,),
        check=lambda context: _at_most_n(LEMMA_2_FROM),
    ),
    Claim(
        id="js.lemma-2.one-sided",
        statement=r"With $h_D(x, y)$ counted only where $x > y$, the worst case is $(M_n + 1)/2$, "
        r"which is at most $n$ for every $n \ge 7$.",
        source=DERIVED_HERE,
        expected=(Verdict.PROVED,),
        check=lambda context: _one_sided(ONE_SIDED_FROM),
    ),
    Claim(
        id="js.lemma-2.twin-smaller",
        statement=rf"With a slightly lower constant: ${_MOMENT} \le 0.999999 M_n$.",
        source=DERIVED_HERE,
        expected=(Verdict.REFUTED,),
        check=lambda context: _decide(lambda n: lemma2_constant(n) * fmpq(999_999, 10**6), list),
        twin_of="js.lemma-2.repaired",
    ),
    Claim(
        id="js.lemma-2.twin-from-32",
        statement=rf"One size earlier: ${_MOMENT} \le n$ for every $n \ge 32$.",
        source=DERIVED_HERE,
        expected=(Verdict.REFUTED,),
        check=lambda context: _at_most_n(LEMMA_2_FROM - 1),
        twin_of="js.lemma-2.from-33",
    ),
    Claim(
        id="js.lemma-2.twin-one-sided-from-6",
        statement=r"One size earlier: the one-sided worst case is at most $n$ for every $n \ge 6$.",
        source=DERIVED_HERE,
        expected=(Verdict.REFUTED,),
        check=lambda context: _one_sided(ONE_SIDED_FROM - 1),
        twin_of="js.lemma-2.one-sided",
    ),
)
