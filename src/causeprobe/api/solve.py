"""``solve``: the verdict on one item, with the reasons."""

import re
from pathlib import Path
from typing import Any

from causeprobe.core.errors import InputError, ParseError
from causeprobe.core.family import TaskFamily
from causeprobe.core.offers import Explaining, Prompting
from causeprobe.core.paths import user_path
from causeprobe.core.prompts import ANSWER_CUE, DIRECT, STEP_BY_STEP, load_prompt
from causeprobe.core.registry import families, family_named, family_of_text
from causeprobe.core.solution import BaseSolution
from causeprobe.data.frames.messages import Messages

# A shell passes "\n" on as two characters. LaTeX's \not and \neq are something else.
_ESCAPED_BREAK = re.compile(r"(?:\\r)?\\n(?!(?:ot|eq?|perp|indep|ci)\b)")
_QUOTES = "\"'“”"  # the Windows shell hands them on with the text
_PROMPT = re.compile(r"\n\r?\n|\sPremise:")


def solve(
    text: str,
    *,
    plan: bool = False,
    draw: str | Path | None = None,
    task: str | None = None,
    item_pattern: str | None = None,
) -> Any:
    """Solve a premise and its hypothesis. ``draw`` names an SVG or PNG file for the graphs.

    The solution has a ``verdict``, a ``label``, a ``reason``, what was ``read``, and the fields of
    its family, which is ``task`` or else the first that can read the text.

    With ``plan`` the text is a premise and any results so far. The solution then has the best next
    ``target``, its ``ties``, the interventions still ``expected`` and the number of ``dags``.

    Every word must be understood, since the words round an item can change its question. In a
    prompt that causeprobe did not write, mark the item with the regular expression
    ``item_pattern``. The text may be chat messages as JSON.

    >>> solve("A ⊥ B. A correlates with C. B correlates with C. Hypothesis: A causes C.").label
    1
    """
    if draw is not None and Path(draw).suffix.lower() not in (".svg", ".png"):
        raise InputError(f"Cannot draw to {draw}; give a file that ends in .svg or .png.")
    if not Messages.are_in(text):
        text = _ESCAPED_BREAK.sub("\n", text).strip().strip(_QUOTES)
    if item_pattern is not None:
        from causeprobe.data.frames.pattern import marked_item

        text = marked_item(text, item_pattern)
    elif Messages.are_in(text):
        text = Messages(text).asked
    wanted = family_named(task) if task else None
    if plan:
        wanted = wanted or next(each for each in families() if Explaining(each).is_planning)
        if not Explaining(wanted).is_planning:
            raise InputError(f"The {wanted.name} task plans nothing; leave out --task or --plan.")
    family, solution = _solved(text, wanted)
    if draw is not None:
        from causeprobe.report.drawing import save_pictures

        if not (pictures := solution.pictures()):
            raise InputError(f"The {family.name} task has nothing to draw; leave out --draw.")
        save_pictures(pictures, user_path(draw))
    return solution


def _solved(text: str, wanted: TaskFamily | None) -> tuple[TaskFamily, BaseSolution]:
    try:
        return (family := wanted or family_of_text(text)), Explaining(family).solve(text)
    except ParseError as error:
        if not _PROMPT.search(text):
            raise
        for family in [wanted] if wanted else families():
            if item := _item_in_own_prompt(text, family):
                return family, Explaining(family).solve(item)
        raise ParseError(
            f"{error} If this is a prompt, give its item alone, or mark it with --item-pattern."
        ) from None


def _item_in_own_prompt(text: str, family: TaskFamily) -> str | None:
    """The item, if ``text`` is exactly a built-in prompt, which leaves its question as it is."""
    text = text.replace("\r\n", "\n").removesuffix(ANSWER_CUE)
    for version in map(family.in_test_set, range(1, family.test_set + 1)):
        own = Prompting(version)
        for name in (DIRECT, STEP_BY_STEP, *own.prompts):
            prompt = load_prompt(name, version.task, version.definitions, own.prompts)
            head = version.definitions if text.startswith(version.definitions) else ""
            rest, _, item = text[len(head) :].partition(prompt.filled(definitions="", input=""))
            if item and head + rest == own.definitions_for(item):
                return item
    return None
