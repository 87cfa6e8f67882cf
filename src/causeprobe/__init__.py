"""Does a model infer causation from the evidence, or from a shortcut?

Each command of the command line is one function here. They are imported on first use, so that
``solve`` does not wait for torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from causeprobe.errors import InputError, RunError
from causeprobe.version import __version__

if TYPE_CHECKING:
    from causeprobe.benchmark.files.columns import ReadOptions
    from causeprobe.integrations.chat import write_chat_data
    from causeprobe.integrations.lm_eval import write_lm_eval_tasks
    from causeprobe.integrations.reward import answer_reward
    from causeprobe.models.answers import extract_answer
    from causeprobe.models.api.settings import ApiSettings
    from causeprobe.models.base import Model, Prediction
    from causeprobe.models.hf.settings import HfSettings
    from causeprobe.workflows.audit import audit
    from causeprobe.workflows.compare import compare, write_report
    from causeprobe.workflows.evaluate import dry_run, evaluate
    from causeprobe.workflows.export import export
    from causeprobe.workflows.generate import generate
    from causeprobe.workflows.perturb import perturb
    from causeprobe.workflows.prompting import write_prompts
    from causeprobe.workflows.runs import Run, load_run
    from causeprobe.workflows.solve import solve
    from causeprobe.workflows.study import study
    from causeprobe.workflows.train import train

__all__ = [
    "ApiSettings",
    "HfSettings",
    "InputError",
    "Model",
    "Prediction",
    "ReadOptions",
    "Run",
    "RunError",
    "__version__",
    "answer_reward",
    "audit",
    "compare",
    "dry_run",
    "evaluate",
    "export",
    "extract_answer",
    "generate",
    "load_run",
    "perturb",
    "solve",
    "study",
    "train",
    "write_chat_data",
    "write_lm_eval_tasks",
    "write_prompts",
    "write_report",
]

_HOMES = {
    "ApiSettings": "models.api.settings",
    "HfSettings": "models.hf.settings",
    "Model": "models.base",
    "Prediction": "models.base",
    "ReadOptions": "benchmark.files.columns",
    "Run": "workflows.runs",
    "answer_reward": "integrations.reward",
    "dry_run": "workflows.evaluate",
    "extract_answer": "models.answers",
    "load_run": "workflows.runs",
    "write_chat_data": "integrations.chat",
    "write_lm_eval_tasks": "integrations.lm_eval",
    "write_prompts": "workflows.prompting",
    "write_report": "workflows.compare",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, f'workflows.{name}')}"), name)


def __dir__() -> list[str]:
    return __all__
