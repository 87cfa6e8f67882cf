"""What a language model is asked.

In the built-in prompts everything that items have in common comes first, and the item's own text
last and unchanged, so that items of one premise share all but their last few tokens.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from causeprobe.errors import InputError, first_line, quote
from causeprobe.tasks import PairLabel, Task
from causeprobe.text import split_text

DIRECT = "direct"
STEP_BY_STEP = "step-by-step"
PC = "pc"
FEW_SHOT = "few-shot"
BUILT_IN = (DIRECT, STEP_BY_STEP, PC, FEW_SHOT)

ANSWER_CUE = "\nAnswer:"
"""Follows the message for a model without a chat template; a space then precedes the answer."""

_SETTING = (
    "The variables below obey an unknown acyclic causal graph, with no hidden variables. Two "
    "variables are independent given a set exactly when that set d-separates them."
)
_CLAIM_TERMS = (
    'A direct cause is one arrow. A cause through something else, or "not a direct one", is a '
    'directed path of two or more arrows, with or without a direct arrow too; "but not directly" '
    "rules that arrow out. A collider (common effect) is a third variable that each of the two "
    "reaches by a directed path avoiding the other; a confounder (common cause) reaches both in "
    "that way. A common child or parent needs direct arrows."
)
_PAIR_TERMS = (
    "The link from the first variable of the question to the second is CAUSE if a directed path "
    "leads from the first to the second, CAUSED_BY if one leads from the second to the first, "
    "BIDIR if there is neither but they have a common cause, and NO_CAUSE otherwise."
)
_QUESTIONS = {
    Task.ENTAILMENT: (
        f"{_CLAIM_TERMS}\n\nIs the hypothesis true in every graph that agrees with the premise? "
        "Being true in only some of them is not enough."
    ),
    Task.PAIR: f"{_PAIR_TERMS}\n\nWhich link is the most likely?",
    Task.PAIR_BINARY: (
        "Is it more likely than not that a directed path leads from one of the two variables of "
        "the question to the other, in either direction?"
    ),
}
_PC_STAGES = (
    "Work through the stages of the PC algorithm.\n"
    "1. Skeleton: join two variables unless some set, perhaps empty, makes them independent.\n"
    "2. Colliders: where X and Y are not joined, both are joined to Z, and Z is not in the set "
    "that separates them, direct X -> Z <- Y.\n"
    "3. Propagation: direct each edge whose other direction would force a new collider or a "
    "cycle, until nothing changes.\n"
    "4. Test the claim in every way of directing the remaining edges that makes no new collider "
    "and no cycle."
)
_METHODS = {
    STEP_BY_STEP: "Reason step by step.",
    PC: _PC_STAGES,
    FEW_SHOT: "Give your reason briefly, as the examples do.",
}
_FIELD = re.compile(r"\{(input|premise|hypothesis|definitions|examples)\}")
_HEADING = re.compile(r"\A\s*(?:premise|hypothesis)\s*:", re.IGNORECASE)


@dataclass(frozen=True)
class Shot:
    """A worked example. ``answer`` indexes the task's classes."""

    text: str
    rationale: str
    answer: int


@dataclass(frozen=True)
class Prompt:
    """Turns an item's text into a user message.

    ``needs_generation`` says that the reply reasons before it answers, so that the answer cannot
    be read off the probabilities of its first word.

    >>> Prompt("mine", Task.ENTAILMENT, "{premise} So: {hypothesis}").render(
    ...     "Premise: A correlates with B.\\nHypothesis: A causes B."
    ... )
    'A correlates with B. So: A causes B.'
    """

    name: str
    task: Task
    template: str
    needs_generation: bool = False
    shots: tuple[Shot, ...] = ()

    @property
    def answer_words(self) -> tuple[str, ...]:
        """The word for each of the task's classes."""
        return answer_words(self.task)

    @property
    def needs_shots(self) -> bool:
        return "{examples}" in self.template

    def render(self, text: str) -> str:
        """Only the known fields are filled in, so a template's other braces stay as they are."""
        premise, hypothesis = bare_parts(text)
        return self.filled(input=text, premise=premise, hypothesis=hypothesis)

    def filled(self, **fields: str) -> str:
        """The template with its definitions and examples, and with any ``fields`` given."""
        fields["definitions"] = definitions(self.task)
        fields["examples"] = "\n\n".join(
            f"{shot.text}\n{self.reply(shot.answer, shot.rationale)}" for shot in self.shots
        )
        return _FIELD.sub(lambda field: fields.get(field[1], field[0]), self.template)

    def reply(self, answer: int, rationale: str = "") -> str:
        """The reply that this prompt asks for."""
        word = self.answer_words[answer]
        return f"{rationale}{ANSWER_CUE} {word}" if rationale else word


def bare_parts(text: str) -> tuple[str, ...]:
    """An item's premise and hypothesis, without their headings."""
    return tuple(_HEADING.sub("", part).strip() for part in split_text(text))


def answer_words(task: Task) -> tuple[str, ...]:
    return tuple(label.value for label in PairLabel) if task is Task.PAIR else ("No", "Yes")


def definitions(task: Task) -> str:
    """The setting, the ambiguous terms and the question."""
    return f"{_SETTING} {_QUESTIONS[task]}"


def load_prompt(source: str | Path = DIRECT, task: Task = Task.ENTAILMENT) -> Prompt:
    """A built-in prompt by its name, or the template in a file."""
    name = str(source).strip().lower().replace("_", "-")
    return _built_in(name, task) if name in BUILT_IN else _from_file(Path(source), task)


def _built_in(name: str, task: Task) -> Prompt:
    if task.is_pair and name in (PC, FEW_SHOT):
        raise InputError(
            f"The {name} prompt needs a whole premise, which the pair task does not give; choose "
            f"--prompt {DIRECT} or {STEP_BY_STEP}."
        )
    words = answer_words(task) if task is Task.PAIR else answer_words(task)[::-1]
    if name == DIRECT:
        request = f"Reply with one word: {' or '.join(words)}."
    else:
        endings = " or ".join(f'"Answer: {word}"' for word in words)
        request = f"{_METHODS[name]}\nEnd with the line {endings}."
    examples = "{examples}\n\nNow this one.\n\n" if name == FEW_SHOT else ""
    return Prompt(name, task, f"{{definitions}}\n{request}\n\n{examples}{{input}}", name != DIRECT)


def _from_file(path: Path, task: Task) -> Prompt:
    try:
        template = path.expanduser().read_text(encoding="utf-8-sig").rstrip("\n")
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or first_line(error)
        raise InputError(
            f"Cannot read the prompt {quote(path)} ({reason}); give one of {', '.join(BUILT_IN)}, "
            "or a UTF-8 file that holds a template."
        ) from error
    fields = set(_FIELD.findall(template))
    if "input" not in fields and not fields >= {"premise", "hypothesis"}:
        raise InputError(
            f"The template {path} would not show the whole item; put {{input}} in it, or both "
            "{premise} and {hypothesis}."
        )
    return Prompt(path.name, task, template, needs_generation="examples" in fields)
