"""The test items as flat rows, for harnesses that keep their own scores."""

from typing import Any

from causeprobe.errors import InputError
from causeprobe.models.baselines import SOLVER
from causeprobe.models.prompts import Prompt
from causeprobe.workflows.bench import Bench
from causeprobe.workflows.prompting import probed_items


def harness_rows(bench: Bench, prompt: Prompt) -> list[dict[str, Any]]:
    """Each row carries the answers of the baselines that ignore the premise.

    Their score can then stand beside the model's, on whichever rows a harness chooses to run.
    """
    if bench.task.is_pair:
        raise InputError("Harnesses get the entailment task only; use `causeprobe prompts`.")
    rivals = [predictions for name, predictions in bench.baselines.items() if name != SOLVER]
    answers = {text: [r[k].answer for r in rivals] for k, text in enumerate(bench.texts)}
    return [
        {
            "probe": probe,
            "id": item.id,
            "group": item.group,
            "prompt": prompt.render(item.text),
            "label": item.label,
            "baselines": answers[item.text],
        }
        for probe, item in probed_items(bench)
    ]
