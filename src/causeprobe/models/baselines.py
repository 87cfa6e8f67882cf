"""The baselines by name. All but the solver ignore the premise."""

from collections.abc import Callable
from dataclasses import dataclass

from causeprobe.models.base import Examples, Model, Prediction
from causeprobe.models.claim_only import ClaimOnly
from causeprobe.models.constant import Chance, Constant, base_rates
from causeprobe.models.solver import Reader, Solver, facts_in
from causeprobe.tasks import Task

SOLVER = "baseline:solver"
MAJORITY = "baseline:majority"
ALWAYS_1 = "baseline:always-1"


@dataclass(frozen=True)
class Materials:
    """What baselines are made from. A caller that has read its texts can pass its own ``read``."""

    train: Examples
    dev: Examples
    task: Task
    seed: int
    read: Reader = facts_in

    @property
    def classes(self) -> int:
        return len(self.task.classes)


def _claim_only(given: Materials) -> Model:
    if given.task.is_pair:
        # There is one question only, and guessing at the base rates gives it the best macro-F1.
        return Chance(tuple(base_rates(given.train.targets, given.classes)), given.seed)
    return ClaimOnly.fit(given.train, lambda text: f.claim if (f := given.read(text)) else None)


def _hypothesis_only(given: Materials) -> Model:
    from causeprobe.models.hypothesis_only import fit_hypothesis_only  # scikit-learn loads slowly

    return fit_hypothesis_only(given.train, given.dev, given.task)


_BUILDERS: dict[str, Callable[[Materials], Model]] = {
    MAJORITY: lambda given: Constant.majority(given.train.targets, given.classes),
    ALWAYS_1: lambda given: Constant(Prediction.certain(1)),
    "baseline:random": lambda given: Chance((1 / given.classes,) * given.classes, given.seed),
    "baseline:claim-only": _claim_only,
    "baseline:hypothesis-only": _hypothesis_only,
    SOLVER: lambda given: Solver(given.read),
}


def baseline_names(task: Task) -> list[str]:
    unfit = {Task.PAIR: (SOLVER, ALWAYS_1), Task.PAIR_BINARY: (SOLVER,)}.get(task, ())
    return [name for name in _BUILDERS if name not in unfit]


def build_baselines(given: Materials) -> dict[str, Model]:
    return {name: _BUILDERS[name](given) for name in baseline_names(given.task)}
