"""Read the answer out of a model's reply.

Reasoning blocks are dropped, and ``settling`` reads the rest. A user's pattern takes the place of
its rules.
"""

import re
from functools import lru_cache

from causeprobe.core.errors import InputError, quote
from causeprobe.core.task import Task
from causeprobe.text.replies.settling import read
from causeprobe.text.replies.text import spoken_spans


def answer_in(
    reply: str, task: Task, *, cut_off: bool = False, pattern: str | None = None
) -> int | None:
    """The index of the class that ``reply`` settles on, as ``extract_answer`` describes."""
    if pattern is not None:
        return _by_pattern(reply, task, check_pattern(pattern), cut_off)
    reading = read(reply, task)
    opening = [each.answer for each in reading.statements[:1] if each.number == 0]
    return None if cut_off and opening != [reading.answer] else reading.answer


def sole_answer(reply: str, task: Task) -> int | None:
    """As ``answer_in``, but None if the reply also states another answer.

    >>> sole_answer("Answer: Yes. Then again, the answer is no.", Task("any"))
    """
    reading = read(reply, task)
    is_sole = all(each.answer == reading.answer for each in reading.statements)
    return reading.answer if is_sole else None


@lru_cache(maxsize=16)
def check_pattern(pattern: str) -> re.Pattern[str]:
    """The compiled pattern, or the error that a run raises before any model is asked."""
    if not pattern.strip():
        raise InputError("--answer-pattern is empty; give a regular expression, or leave it out.")
    try:
        return re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise InputError(
            f"Cannot read {quote(pattern)} as a regular expression ({quote(error)[1:-1]}); "
            "correct --answer-pattern."
        ) from None


def _by_pattern(reply: str, task: Task, pattern: re.Pattern[str], cut_off: bool) -> int | None:
    spans = [(start, end) for start, end in spoken_spans(reply) if reply[start:end].strip()]
    # Each part is searched alone, so that ^ and $ pass over a reasoning block.
    matches = [
        m for start, end in spans for m in pattern.finditer(reply[start:end].strip()) if m[0]
    ]
    if not matches:
        return None
    answer = _matched_answer(matches[-1], task)
    if cut_off and (matches[0].start() or _matched_answer(matches[0], task) != answer):
        return None
    return answer


def _matched_answer(match: re.Match[str], task: Task) -> int | None:
    names = [word.lower() for word in task.words]
    matched = {name.lower() for name, text in match.groupdict().items() if text}
    if named := [k for k, name in enumerate(names) if name in matched]:
        return named[0] if len(named) == 1 else None
    return answer_in(next(filter(None, match.groups()), "" if match.groups() else match[0]), task)
