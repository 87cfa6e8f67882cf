"""What a language model is asked.

In the built-in prompts everything that items have in common comes first, and the item's own text
last and unchanged, so that items of one premise share all but their last few tokens.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from causeprobe.core.errors import InputError, first_line, quote
from causeprobe.core.paths import user_path
from causeprobe.core.task import Task
from causeprobe.core.text import split_text
from causeprobe.core.tools import Tool

DIRECT = "direct"
STEP_BY_STEP = "step-by-step"
FEW_SHOT = "few-shot"

ANSWER_CUE = "\nAnswer:"
"""Follows the message for a model without a chat template; a space then precedes the answer."""

ENDING = "{ending}"
"""Where a family's prompt says how to end the reply, if it does not say so last."""

_METHODS = {
    DIRECT: "",
    STEP_BY_STEP: "Reason step by step.",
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
    be read off the probabilities of its first word. ``define`` gives the definitions for an item's
    text, where those of some items are not ``definitions``. ``tools`` and ``worded_for_tools`` are
    the family's.

    >>> Prompt("mine", Task("any"), "{premise} So: {hypothesis}").render(
    ...     "Premise: A correlates with B.\\nHypothesis: A causes B."
    ... )
    'A correlates with B. So: A causes B.'
    """

    name: str
    task: Task
    template: str
    needs_generation: bool = False
    shots: tuple[Shot, ...] = ()
    definitions: str = ""
    define: Callable[[str], str] | None = None
    tools: tuple[Tool, ...] = ()
    worded_for_tools: Callable[[str], str] = str

    @property
    def answer_words(self) -> tuple[str, ...]:
        return self.task.words

    @property
    def needs_shots(self) -> bool:
        return "{examples}" in self.template

    def with_tools(self) -> "Prompt":
        """For a model that is given the ``tools``."""
        reword = self.worded_for_tools
        return replace(
            self,
            definitions=reword(self.definitions),
            define=lambda text: reword(self._definitions_for(text)),
        )

    def render(self, text: str) -> str:
        """Only the known fields are filled in, so a template's other braces stay as they are."""
        premise, hypothesis = bare_parts(text)
        definitions = self._definitions_for(text)
        return self.filled(
            input=text, premise=premise, hypothesis=hypothesis, definitions=definitions
        )

    def template_for(self, text: str) -> str:
        """What ``render`` puts the item into."""
        return self.filled(definitions=self._definitions_for(text))

    def _definitions_for(self, text: str) -> str:
        is_needed = "{definitions}" in self.template
        return self.define(text) if self.define and is_needed else self.definitions

    def filled(self, **fields: str) -> str:
        """The template with its definitions and examples, and with any ``fields`` given."""
        fields.setdefault("definitions", self.definitions)
        fields["examples"] = "\n\n".join(
            f"{shot.text}\n{self.reply(shot.answer, shot.rationale)}" for shot in self.shots
        )
        return _FIELD.sub(lambda field: fields.get(field[1], field[0]), self.template)

    def reply(self, answer: int, rationale: str = "") -> str:
        """The reply that this prompt asks for."""
        word = self.answer_words[answer]
        has_cue = rationale or self.needs_generation
        return f"{rationale}{ANSWER_CUE} {word}".lstrip() if has_cue else word


def bare_parts(text: str) -> tuple[str, ...]:
    """An item's premise and hypothesis, without their headings."""
    return tuple(_HEADING.sub("", part).strip() for part in split_text(text))


def load_prompt(
    source: str | Path, task: Task, definitions: str, methods: Mapping[str, str]
) -> Prompt:
    """A prompt by its name, or the template in a file. ``methods`` are the family's own prompts."""
    name, known = str(source).strip().lower().replace("_", "-"), {**_METHODS, **methods}
    if name not in known:
        template = _read_template(Path(source), known)
        is_written = task.is_open or "{examples}" in template
        return Prompt(Path(source).name, task, template, is_written, (), definitions)
    if task.is_open:  # its definitions say how to answer
        request = f"\n{known[name]}".rstrip()
        return Prompt(name, task, f"{{definitions}}{request}\n\n{{input}}", True, (), definitions)
    words = task.words[::-1] if task.is_binary else task.words
    if name == DIRECT:
        request = f"Reply with one word: {' or '.join(words)}."
    else:
        endings = " or ".join(f'"Answer: {word}"' for word in words)
        method = known[name] if ENDING in known[name] else f"{known[name]}\n{ENDING}"
        request = method.replace(ENDING, f"End with the line {endings}.")
    examples = "{examples}\n\nNow this one.\n\n" if name == FEW_SHOT else ""
    template = f"{{definitions}}\n{request}\n\n{examples}{{input}}"
    return Prompt(name, task, template, name != DIRECT, (), definitions)


def _read_template(path: Path, known: Mapping[str, str]) -> str:
    try:
        template = user_path(path).read_text(encoding="utf-8-sig").rstrip("\n")
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or first_line(error)
        raise InputError(
            f"Cannot read the prompt {quote(path)} ({reason}); give one of {', '.join(known)}, "
            "or a UTF-8 file that holds a template."
        ) from error
    fields = set(_FIELD.findall(template))
    if "input" not in fields and not fields >= {"premise", "hypothesis"}:
        raise InputError(
            f"The template {path} would not show the whole item; put {{input}} in it, or both "
            "{premise} and {hypothesis}."
        )
    return template
