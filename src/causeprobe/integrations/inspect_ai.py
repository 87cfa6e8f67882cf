"""The tasks ``causeprobe/corr2cause`` and ``causeprobe/discovery``, which Inspect imports."""

from collections import defaultdict
from dataclasses import replace
from statistics import fmean
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import (
    ChatMessageTool,
    ChatMessageUser,
    GenerateConfig,
    ModelOutput,
    get_model,
)
from inspect_ai.scorer import (
    CORRECT,
    INCORRECT,
    NOANSWER,
    Metric,
    SampleScore,
    Score,
    Scorer,
    Target,
    accuracy,
    mean,
    metric,
    scorer,
    stderr,
    value_to_float,
)
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolInfo

from causeprobe.api.extract_answer import extract_answer
from causeprobe.backends.api.settings import TEMPERATURE
from causeprobe.backends.api.tool_calls import as_text, schema, told
from causeprobe.core.offers import Judging, Prompting
from causeprobe.core.options import takes
from causeprobe.core.prompts import DIRECT
from causeprobe.core.registry import family_named
from causeprobe.core.seeds import stream
from causeprobe.data.options import Use
from causeprobe.integrations.harness_metrics import baseline_accuracy, baseline_f1, f1
from causeprobe.integrations.rollouts import after_reply, episode_in, is_over
from causeprobe.text.replies.text import without_reasoning

_WORDS = ("No", "Yes")


@task
@takes(Use.TEST.options)
def corr2cause(*, probes: str | list[str] = "original", prompt: str = DIRECT, **items: Any) -> Task:
    """Does the claim follow from the evidence? The arguments are those of ``evaluate``."""
    return _task(prompt, ask(), final_answer(), probes=probes, **items)


@task
@takes(each for each in Use.TEST.options if each.name != "task")
def discovery(*, probes: str | list[str] = "original", prompt: str = DIRECT, **items: Any) -> Task:
    """Choose experiments, and find the true graph. The arguments are those of ``evaluate``."""
    name = "discovery"
    return _task(prompt, play(name), judged(name), plays=True, task=name, probes=probes, **items)


def _task(prompt: str, solver: Solver, scorer: Scorer, plays: bool = False, **items: Any) -> Task:
    # Inspect loads every extension at each start, whatever the task, so the heavy imports wait.
    from causeprobe.evaluation.running.selection import ItemSelection
    from causeprobe.integrations.rows import episode_rows, harness_rows

    selection = ItemSelection(**items)
    evaluator = selection.evaluator()
    asked = evaluator.prompt(prompt)
    rows = episode_rows(evaluator, asked.with_tools()) if plays else harness_rows(evaluator, asked)
    # Inspect's --limit takes the first samples: let those be random items, each with its twin and
    # under every probe.
    lots = {item.id: min(str(item.id), item.twin or str(item.id)) for item in evaluator.data.test}
    rows.sort(key=lambda row: stream(selection.seed, "inspect", lots[row["id"]]).random())
    samples = [
        Sample(
            row.pop("prompt"),
            target="" if evaluator.task.is_open else _WORDS[row["label"]],
            id=f"{row['probe']}/{row['id']}",
            metadata=row,
        )
        for row in rows
    ]
    return Task(
        dataset=MemoryDataset(samples, name=str(selection.data or "causeprobe")),
        solver=solver,
        config=GenerateConfig(temperature=TEMPERATURE),
        scorer=scorer,
        version=evaluator.family.test_set,
    )


def _decoding() -> dict[str, Any]:
    """Inspect's hf provider samples, and fails at temperature 0. This picks the same tokens."""
    model = get_model()
    must_sample = getattr(model.api, "do_sample", False) and not model.config.temperature
    return {"temperature": 1.0, "top_k": 1} if must_sample else {}


def _is_cut_off(output: ModelOutput) -> bool:
    return bool(output.choices) and output.stop_reason in ("max_tokens", "model_length")


@solver
def ask() -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        return await generate(state, **_decoding())

    return solve


@solver
def play(task: str) -> Solver:
    """Plays as ``evaluate --tools`` does, and keeps the episode's ``turns`` in the metadata.

    Inspect does not run the calls, since a faulty one must get the task's correction too.
    """
    family = family_named(task)
    tools, reword = Prompting(family).tools, Prompting(family).worded_for_tools
    offered = [ToolInfo(**schema(tool)["function"]) for tool in tools]

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        episode, config = episode_in(state.metadata), GenerateConfig(**_decoding())
        while not is_over(episode):
            state.output = await get_model().generate(state.messages, offered, config=config)
            state.messages.append(said := state.output.message)
            calls, text = said.tool_calls or [], without_reasoning(said.text)
            if _is_cut_off(state.output) or not (calls or said.text.strip()):
                return state
            functions = ({"name": call.function, "arguments": call.arguments} for call in calls)
            message = {"tool_calls": [{"function": each} for each in functions]}
            episode = after_reply(family, episode, as_text(text, message, tools) if calls else text)
            state.metadata["turns"] = list(episode.turns)
            if not is_over(episode):
                result = reword(episode.turns[-1])
                state.messages += [
                    ChatMessageTool(
                        content=told(message, result, tools), tool_call_id=c.id, function=c.function
                    )
                    for c in calls
                ] or [ChatMessageUser(content=result)]
        return state

    return solve


@metric
def figures() -> Metric:
    """Means over all the probes, as in ``evaluate``, and beside them the baselines'."""

    def compute(scores: list[SampleScore]) -> dict[str, float]:
        found: dict[str, float] = {}
        for name in (names := list(scores[0].score.as_dict()) if scores else []):
            own = [
                s.model_copy(update={"score": Score(value=s.score.as_dict()[name])}) for s in scores
            ]
            found |= {name: mean()(own), f"{name}_stderr": stderr(cluster="group")(own)}
        rows, more = [s.sample_metadata or {} for s in scores], defaultdict(list)
        has_probes = len({row["probe"] for row in rows}) > 1
        for row, each in zip(rows, scores, strict=True):
            credit = {f"{row['probe']}/{names[0]}": each.score.as_dict()[names[0]]}
            for name, value in (row["baselines"] | (credit if has_probes else {})).items():
                more[name].append(value)
        return found | {name: fmean(values) for name, values in more.items()}

    return compute


@scorer(metrics=[figures()])
def judged(task: str) -> Scorer:
    family = family_named(task)

    async def score(state: TaskState, target: Target) -> Score:
        episode = replace(episode_in(state.metadata), turns=tuple(state.metadata.get("turns", ())))
        own = (family.score if is_over(episode) else Judging(family).score_unfinished)(episode)
        blames = (f"Turn {each.turn}, {each.mistake}: {each.reason}" for each in own.blames)
        value = {**own.figures, "answered": float(own.answer is not None)}
        return Score(value=value, answer=own.answer, explanation="\n".join(blames))

    return score


@metric
def by_probe() -> Metric:
    """Scores for each probe apart; those of ``original`` have plain names."""

    def compute(scores: list[SampleScore]) -> dict[str, float]:
        probes: dict[str, list[SampleScore]] = {}
        for score in scores:
            probes.setdefault((score.sample_metadata or {})["probe"], []).append(score)
        return {
            name if probe == "original" else f"{probe}/{name}": value
            for probe, own in probes.items()
            for name, value in _summary(own).items()
        }

    return compute


def _summary(scores: list[SampleScore]) -> dict[str, float]:
    rows = [score.sample_metadata or {} for score in scores]
    right = [value_to_float()(score.score.value) for score in scores]
    return {
        "f1": f1([(row["label"], share) for row, share in zip(rows, right, strict=True)]),
        "baseline_f1": baseline_f1([(row["label"], row["baselines"]) for row in rows]),
        "accuracy": accuracy()(scores),
        "baseline_accuracy": baseline_accuracy([(row["label"], row["baselines"]) for row in rows]),
        "stderr": stderr(cluster="group")(scores),
        "answered": sum((s.score.metadata or {})["answered"] for s in scores) / len(scores),
    }


@scorer(metrics=[by_probe()])
def final_answer() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        output = state.output
        if (answer := extract_answer(output.completion, cut_off=_is_cut_off(output))) is None:
            return Score(value=NOANSWER, metadata={"answered": False})
        value = CORRECT if _WORDS[answer] == target.text else INCORRECT
        return Score(value=value, answer=_WORDS[answer], metadata={"answered": True})

    return score
