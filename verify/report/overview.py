"""What the report's first screen, and the Markdown summary, say about a run."""

from collections import Counter
from dataclasses import dataclass

from verify.evidence import Verdict
from verify.results import Outcome, Results
from verify.subjects import SUBJECTS, Subject, subject_rank

TRUE_VERDICTS = (Verdict.PROVED, Verdict.HOLDS, Verdict.SUPPORTED)


@dataclass(frozen=True)
class Chapter:
    """The outcomes of one subject."""

    subject: Subject
    outcomes: list[Outcome]

    @property
    def counts(self) -> dict[Verdict, int]:
        """Verdicts of the statements; false twins test the checks and are counted apart."""
        found = Counter(outcome.verdict for outcome in self.outcomes if not outcome.twin_of)
        return {verdict: found[verdict] for verdict in Verdict if found[verdict]}


@dataclass(frozen=True)
class Overview:
    chapters: list[Chapter]
    statements: int
    true_statements: int
    twins: int
    twins_caught: int
    errata: list[Outcome]
    headlines: list[Outcome]

    def questions(self, *, experiments: bool) -> list[Outcome]:
        """The headlines about the experiments, or the others."""
        return [o for o in self.headlines if o.id.startswith("experiment.") == experiments]


def overview_of(results: Results) -> Overview:
    grouped: dict[int, list[Outcome]] = {}
    for outcome in results.claims:
        grouped.setdefault(subject_rank(outcome.id), []).append(outcome)
    statements = [outcome for outcome in results.claims if not outcome.twin_of]
    twins = [outcome for outcome in results.claims if outcome.twin_of]
    return Overview(
        chapters=[Chapter(SUBJECTS[rank], grouped[rank]) for rank in sorted(grouped)],
        statements=len(statements),
        true_statements=sum(outcome.verdict in TRUE_VERDICTS for outcome in statements),
        twins=len(twins),
        twins_caught=sum(twin.verdict is Verdict.REFUTED for twin in twins),
        errata=[each for each in statements if each.erratum and each.verdict is Verdict.REFUTED],
        headlines=[outcome for outcome in statements if outcome.headline],
    )
