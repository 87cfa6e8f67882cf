"""The baselines by name. All but the solver are shallow: they do not reason."""

from collections.abc import Callable

from causeprobe.baselines.claim_only import fit_claim_only
from causeprobe.baselines.constant import Chance, Constant, base_rates
from causeprobe.baselines.rule import commonest_reply, right_reply, solver
from causeprobe.baselines.twins import are_twins
from causeprobe.core.family import TaskFamily
from causeprobe.core.predictions import BaselineData, Model, Prediction

SOLVER = "baseline:solver"
MAJORITY = "baseline:majority"

Builder = Callable[[BaselineData], Model]

_EVEN = Constant(Prediction(1, (0.5, 0.5)))
"""What the hypothesis alone teaches where it has both labels equally often."""


def _majority(given: BaselineData) -> Model:
    return Constant.majority(given.train.targets, len(given.task.classes))


def _random(given: BaselineData) -> Model:
    return Chance((1 / len(given.task.classes),) * len(given.task.classes), given.seed)


def _at_base_rates(given: BaselineData) -> Model:
    """With one kind of question, guessing at the base rates gives the best macro-F1."""
    return Chance(tuple(base_rates(given.train.targets, len(given.task.classes))), given.seed)


def _claim_only(given: BaselineData) -> Model:
    if are_twins(given.train):
        return _EVEN
    return fit_claim_only(
        given.train, lambda t: f.claim if (f := given.read(t)) else None, given.task
    )


def _hypothesis_only(given: BaselineData) -> Model:
    if given.task.is_binary and are_twins(given.train) and are_twins(given.dev):
        return _EVEN
    from causeprobe.baselines.hypothesis_only import fit_hypothesis_only  # scikit-learn is slow

    return fit_hypothesis_only(given.train, given.dev, given.task)


def baselines_of(family: TaskFamily) -> dict[str, Builder]:
    if family.task.is_open:
        exact = {SOLVER: family.baselines.get(SOLVER, right_reply)} if family.is_solvable else {}
        return {MAJORITY: commonest_reply, **family.baselines, **exact}
    is_binary = family.task.is_binary
    builders: dict[str, Builder | None] = {
        MAJORITY: _majority,
        "baseline:always-1": (lambda given: Constant(Prediction.certain(1))) if is_binary else None,
        "baseline:random": _random,
        "baseline:claim-only": _claim_only if family.has_exact_labels else _at_base_rates,
        "baseline:hypothesis-only": _hypothesis_only,
        **family.baselines,
        SOLVER: (lambda given: solver(given.read, len(given.task.classes)))
        if family.is_solvable
        else None,
    }
    return {name: builder for name, builder in builders.items() if builder}
