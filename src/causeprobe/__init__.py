"""Does a model infer causation from the evidence, or from a shortcut?

Each command of the command line is one function here. They are imported on first use, so that
``solve`` does not wait for torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from causeprobe.errors import InputError
from causeprobe.version import __version__

if TYPE_CHECKING:
    from causeprobe.benchmark.files.columns import ReadOptions
    from causeprobe.models.base import Model, Prediction
    from causeprobe.workflows.audit import audit
    from causeprobe.workflows.evaluate import evaluate
    from causeprobe.workflows.generate import generate
    from causeprobe.workflows.perturb import perturb
    from causeprobe.workflows.runs import write_report
    from causeprobe.workflows.solve import solve
    from causeprobe.workflows.study import study
    from causeprobe.workflows.train import train

__all__ = [
    "InputError",
    "Model",
    "Prediction",
    "ReadOptions",
    "__version__",
    "audit",
    "evaluate",
    "generate",
    "perturb",
    "solve",
    "study",
    "train",
    "write_report",
]

_HOMES = {
    "Model": "models.base",
    "Prediction": "models.base",
    "ReadOptions": "benchmark.files.columns",
    "write_report": "workflows.runs",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, f'workflows.{name}')}"), name)


def __dir__() -> list[str]:
    return __all__
