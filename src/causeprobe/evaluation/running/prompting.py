"""The prompt that a family's items are put into."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from causeprobe.backends.file.keys import prompt_hash
from causeprobe.core.errors import InputError
from causeprobe.core.family import TaskFamily
from causeprobe.core.offers import Prompting
from causeprobe.core.prompts import DIRECT, FEW_SHOT, STEP_BY_STEP, Prompt, load_prompt
from causeprobe.core.registry import families, family_named
from causeprobe.core.task import Task
from causeprobe.evaluation.storage.results import UsedPrompt


@dataclass(frozen=True, kw_only=True)
class MixedPrompt(Prompt):
    """Puts each text of a run of several tasks into the ``own`` prompt of its row's family."""

    own: Mapping[str, Prompt] = field(hash=False)

    @classmethod
    def of(cls, task: Task, own: Mapping[str, Prompt]) -> Prompt:
        """Its template only tells it from other prompts: it is all of theirs in a row."""
        prompts = list(dict.fromkeys(own.values()))
        template = "\n\n".join(prompt.filled() for prompt in prompts)
        return cls(prompts[0].name, task, template, prompts[0].needs_generation, own=own)

    def render(self, text: str) -> str:
        return self._for(text).render(text)

    def template_for(self, text: str) -> str:
        return self._for(text).template_for(text)

    def _for(self, text: str) -> Prompt:
        return self.own.get(text) or next(iter(self.own.values()))


def prompt_for(
    family: TaskFamily, source: str | Path | None, avoid: Collection[str] = ()
) -> Prompt:
    """Worked examples come from training groups other than ``avoid``."""
    own = Prompting(family)
    try:
        prompt = load_prompt(source or DIRECT, family.task, family.definitions, own.prompts)
    except InputError:
        if owner := next(
            (other for other in families() if source in Prompting(other).prompts), None
        ):
            raise InputError(
                f"The {source} prompt is for the {owner.name} task, not the {family.name} task; "
                "choose another --prompt."
            ) from None
        raise
    shots = tuple(own.shots(avoid)) if prompt.needs_shots else ()
    prompt = replace(prompt, tools=tuple(own.tools), worded_for_tools=own.worded_for_tools)
    return replace(prompt, shots=shots, define=own.definitions_for)


def prompt_with_hash(hash: str, family: TaskFamily, named: Callable[[str], Prompt]) -> Prompt:
    """The built-in prompt that answers' keys name, or else a stand-in for the user's template."""
    for name in (DIRECT, STEP_BY_STEP, *Prompting(family).prompts, FEW_SHOT):
        with suppress(InputError):  # the family has no worked examples
            for prompt in (plain := named(name)), plain.with_tools():
                if prompt_hash(prompt) == hash:
                    return prompt
    return Prompt(f"template {hash}", family.task, "(Give evaluate the --prompt to record it.)")


def used_prompt(prompt: Prompt, texts: Iterable[str]) -> UsedPrompt:
    """With a template for each version of the definitions that ``texts`` were given."""
    first, *others = dict.fromkeys(map(prompt.template_for, texts))
    return UsedPrompt(prompt.name, first, others or None)


def prompt_warnings(family: TaskFamily, prompt: Prompt, texts: Collection[str]) -> Iterator[str]:
    caveat_for = Prompting(family).prompt_caveat
    caveats = Counter(filter(None, (caveat_for(prompt.name, text) for text in texts)))
    for caveat, count in caveats.items():
        yield f"{caveat} ({count:,} of {len(texts):,} texts); --prompt step-by-step suits them."


def check_prompt(source: str | Path | None) -> None:
    """Refuse, before any work, a prompt that no family has."""
    try:
        load_prompt(source or DIRECT, Task("any"), "", Prompting(family_named(None)).prompts)
    except InputError:
        if not any(source in Prompting(family).prompts for family in families()):
            raise
