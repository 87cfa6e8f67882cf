"""Does a model infer causation from the evidence, or from a shortcut?

Each command of the command line is one function here. They are imported on first use, so that
``solve`` does not wait for torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from causeprobe.core.errors import InputError, RunError
from causeprobe.version import __version__

if TYPE_CHECKING:
    from causeprobe.api.audit import audit
    from causeprobe.api.batch import write_batch
    from causeprobe.api.check_stages import check_stages
    from causeprobe.api.compare import compare, write_report
    from causeprobe.api.evaluate import dry_run, evaluate
    from causeprobe.api.export import export
    from causeprobe.api.extract_answer import extract_answer
    from causeprobe.api.gate import Gate
    from causeprobe.api.generate import generate
    from causeprobe.api.items import items
    from causeprobe.api.perturb import perturb
    from causeprobe.api.profile import plan_profile, profile
    from causeprobe.api.prompts import write_prompts
    from causeprobe.api.runs import Run, load_run
    from causeprobe.api.solve import solve
    from causeprobe.api.study import study
    from causeprobe.api.summary import summary
    from causeprobe.api.train import train
    from causeprobe.backends.api.settings import ApiSettings
    from causeprobe.backends.hf.settings import HfSettings
    from causeprobe.core.episodes import Blame, Episode, Score
    from causeprobe.core.family import TaskFamily
    from causeprobe.core.items import Facts, Item
    from causeprobe.core.predictions import Model, Prediction
    from causeprobe.core.probes import Probe
    from causeprobe.core.rubric import Mistake, Rubric
    from causeprobe.core.spec import Spec
    from causeprobe.core.task import Task
    from causeprobe.core.tools import Tool
    from causeprobe.data.files.columns import ReadOptions
    from causeprobe.integrations.chat import write_chat_data
    from causeprobe.integrations.environment import (
        DiscoveryEnvironment,
        discovery_rows,
    )
    from causeprobe.integrations.lm_eval import write_lm_eval_tasks
    from causeprobe.integrations.reward import answer_reward, stages_reward

__all__ = [
    "ApiSettings",
    "Blame",
    "DiscoveryEnvironment",
    "Episode",
    "Facts",
    "Gate",
    "HfSettings",
    "InputError",
    "Item",
    "Mistake",
    "Model",
    "Prediction",
    "Probe",
    "ReadOptions",
    "Rubric",
    "Run",
    "RunError",
    "Score",
    "Spec",
    "Task",
    "TaskFamily",
    "Tool",
    "__version__",
    "answer_reward",
    "audit",
    "check_stages",
    "compare",
    "discovery_rows",
    "dry_run",
    "evaluate",
    "export",
    "extract_answer",
    "generate",
    "items",
    "load_run",
    "perturb",
    "plan_profile",
    "profile",
    "solve",
    "stages_reward",
    "study",
    "summary",
    "train",
    "write_batch",
    "write_chat_data",
    "write_lm_eval_tasks",
    "write_prompts",
    "write_report",
]

_HOMES = {
    "ApiSettings": "backends.api.settings",
    "Blame": "core.episodes",
    "DiscoveryEnvironment": "integrations.environment",
    "Episode": "core.episodes",
    "Facts": "core.items",
    "Gate": "api.gate",
    "HfSettings": "backends.hf.settings",
    "Item": "core.items",
    "Mistake": "core.rubric",
    "Model": "core.predictions",
    "Prediction": "core.predictions",
    "Probe": "core.probes",
    "ReadOptions": "data.files.columns",
    "Rubric": "core.rubric",
    "Run": "api.runs",
    "Score": "core.episodes",
    "Spec": "core.spec",
    "Task": "core.task",
    "TaskFamily": "core.family",
    "Tool": "core.tools",
    "answer_reward": "integrations.reward",
    "discovery_rows": "integrations.environment",
    "dry_run": "api.evaluate",
    "load_run": "api.runs",
    "plan_profile": "api.profile",
    "write_batch": "api.batch",
    "stages_reward": "integrations.reward",
    "write_chat_data": "integrations.chat",
    "write_lm_eval_tasks": "integrations.lm_eval",
    "write_prompts": "api.prompts",
    "write_report": "api.compare",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, f'api.{name}')}"), name)


def __dir__() -> list[str]:
    return __all__
