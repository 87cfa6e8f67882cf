"""The test items as flat rows, for harnesses that keep their own scores."""

import logging
from itertools import chain
from typing import Any

from causeprobe.backends.file.keys import keyed
from causeprobe.baselines.catalogue import MAJORITY, SOLVER
from causeprobe.core.episodes import Played
from causeprobe.core.errors import InputError
from causeprobe.core.family import check_one_turn
from causeprobe.core.offers import Judging
from causeprobe.core.prompts import Prompt
from causeprobe.evaluation.running.evaluator import Evaluator
from causeprobe.evaluation.running.prompting import prompt_warnings
from causeprobe.integrations.rollouts import item_columns

log = logging.getLogger(__name__)


def harness_rows(evaluator: Evaluator, prompt: Prompt) -> list[dict[str, Any]]:
    """Each row carries the answers of the shallow baselines.

    Their score can then stand beside the model's, on whichever rows a harness chooses to run.
    """
    check_one_turn(evaluator.family, "a harness's task")
    if not evaluator.family.has_exact_labels:
        raise InputError(
            f"Harnesses get tasks with an exact yes or no, not the {evaluator.task} task; use "
            "`causeprobe prompts`."
        )
    for warning in prompt_warnings(evaluator.family, prompt, evaluator.texts):
        log.warning("%s", warning)
    rivals = [predictions for name, predictions in evaluator.baselines.items() if name != SOLVER]
    answers = (
        [rival[probe][at].answer for rival in rivals]
        for probe, each in evaluator.probed.items()
        for at in range(len(each.rows))
    )
    return [
        {
            "custom_id": str(key),
            "probe": key.probe,
            "id": item.id,
            "group": item.group,
            "prompt": prompt.render(item.text),
            "label": item.label,
            "baselines": next(answers),
        }
        for key, item in keyed(evaluator.items(), evaluator.family.test_set, prompt)
    ]


def episode_rows(evaluator: Evaluator, prompt: Prompt) -> list[dict[str, Any]]:
    """For a task of several turns. Each row carries the baselines' credit and first cost."""
    rubric = Judging(evaluator.family).rubric
    shown = [*rubric.figures][:1] + [*rubric.costs][:1]
    endings = {
        name.removeprefix("baseline:"): chain.from_iterable(by_probe.values())
        for name, by_probe in evaluator.baselines.items()
        if name != MAJORITY
    }
    return [
        {
            **item_columns(item),
            "custom_id": str(key),
            "probe": key.probe,
            "prompt": prompt.render(item.text),
            "baselines": {
                f"baseline/{name}/{figure}": ending.score.figures[figure]
                for name, own in endings.items()
                if isinstance(ending := next(own), Played) and ending.score
                for figure in shown
            },
        }
        for key, item in keyed(evaluator.items(), evaluator.family.test_set, prompt)
    ]
