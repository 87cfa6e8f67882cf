"""A baseline that knows the type of the claim, in any wording, and nothing else."""

from collections import Counter
from collections.abc import Callable

from causeprobe.baselines.rule import Rule
from causeprobe.baselines.threshold import best_threshold
from causeprobe.core.predictions import Examples, Model, Prediction
from causeprobe.core.task import Task


def fit_claim_only(train: Examples, claim_in: Callable[[str], str | None], task: Task) -> Model:
    """Answers 1 to the types of claim that were entailed often enough to raise F1."""
    # Few hypotheses are distinct, and any one premise serves to read each.
    premises = {hypothesis: premise for premise, hypothesis in train.parts}
    claims = {hypothesis: claim_in(p + hypothesis) for hypothesis, p in premises.items()}
    counts = Counter(zip((claims[h] for _, h in train.parts), train.targets, strict=True))
    rates = {c: counts[c, 1] / (counts[c, 0] + counts[c, 1]) for c, _ in counts}
    chances, labels = [rates[c] for c, _ in counts], [label for _, label in counts]
    cut = best_threshold(chances, labels, list(counts.values()), task)

    def at(rate: float) -> Prediction:
        return Prediction(int(rate > cut), (1 - rate, rate))

    known = {claim: at(rate) for claim, rate in rates.items()}
    otherwise = at(sum(train.targets) / len(train.targets))
    return Rule(lambda text: known.get(claim_in(text), otherwise))
