"""The baselines by name."""

from collections.abc import Callable

from causeprobe.models.base import Examples, Model, Prediction
from causeprobe.models.constant import Chance, Constant
from causeprobe.models.hypothesis_only import fit_hypothesis_only
from causeprobe.models.solver import Solver
from causeprobe.tasks import Task

SOLVER = "baseline:solver"
MAJORITY = "baseline:majority"
ALWAYS_1 = "baseline:always-1"

_BUILDERS: dict[str, Callable[[Examples, Examples, Task, int], Model]] = {
    MAJORITY: lambda train, dev, task, seed: Constant.majority(train.targets, len(task.classes)),
    ALWAYS_1: lambda train, dev, task, seed: Constant(Prediction.certain(1)),
    "baseline:random": lambda train, dev, task, seed: Chance(len(task.classes), seed),
    "baseline:claim-only": lambda train, dev, task, seed: fit_hypothesis_only(
        train, dev, task, alphabet=False
    ),
    "baseline:hypothesis-only": lambda train, dev, task, seed: fit_hypothesis_only(
        train, dev, task, alphabet=True
    ),
    SOLVER: lambda train, dev, task, seed: Solver(),
}


def baseline_names(task: Task) -> list[str]:
    """All but the solver ignore the premise."""
    unfit = {Task.PAIR: (SOLVER, ALWAYS_1), Task.PAIR_BINARY: (SOLVER,)}.get(task, ())
    return [name for name in _BUILDERS if name not in unfit]


def build_baselines(train: Examples, dev: Examples, task: Task, seed: int) -> dict[str, Model]:
    return {name: _BUILDERS[name](train, dev, task, seed) for name in baseline_names(task)}
