"""The item that ``--item-pattern`` marks in a prompt."""

import re
from contextlib import suppress
from dataclasses import replace

from causeprobe.core.errors import InputError, quote
from causeprobe.data.frames.frame import Frame, Layout, Parts
from causeprobe.data.frames.messages import MARK, Messages, last_message

WHOLE = ".+"
"""The pattern that takes each text whole, a chat with all its messages."""

_REACHES = (8, 20, 50)  # characters of a frame, on each side of its item
_LONGEST = 200


def compiled(pattern: str) -> re.Pattern[str]:
    try:
        expression = re.compile(pattern, re.DOTALL)
    except (re.error, OverflowError, RecursionError) as error:
        raise InputError(
            f"Cannot read {quote(pattern)} as a regular expression ({quote(error)[1:-1]}); "
            "correct --item-pattern."
        ) from None
    if expression.groups > 2:
        raise InputError(
            "--item-pattern has more than two groups; give one round the item, or one each round "
            "the premise and the hypothesis."
        )
    return expression


def marked(pattern: re.Pattern[str], text: str) -> tuple[Frame, Parts]:
    """The last match and its frame. In a chat it must lie in the last message."""
    start = last_message(text)
    matches = [m for m in pattern.finditer(text[start:]) if m[0].strip() and all(m.groups())]
    spans = []
    for match in matches[-1:]:
        for group in range(1, pattern.groups + 1) or [0]:
            first = start + match.end(group) - len(match[group].lstrip())
            spans.append((first, first + len(match[group].strip())))
    if not spans or (spans[1:] and max(spans)[0] < min(spans)[1]):  # one group holds the other
        raise InputError("--item-pattern matches nothing in this text; correct the pattern.")
    if pattern.groupindex.get("hypothesis") == 1:
        spans.reverse()
    layout = Layout.HEADED if len(spans) == 2 else Layout.WHOLE
    return Frame.round(text, spans[0], spans[-1], layout)


def marked_item(text: str, pattern: str) -> str:
    """The item that ``pattern`` marks in one prompt, or in chat messages as JSON.

    >>> marked_item("Given A ⊥ B. So: A causes B. Say.", r"Given (.+) So: (.+) Say")
    'Premise: A ⊥ B.\\nHypothesis: A causes B.'
    """
    text = Messages(text).transcript if Messages.are_in(text) else text
    return "".join(marked(compiled(pattern), text)[1])


def option_for(frame: Frame, parts: Parts) -> str:
    """``--item-pattern`` with a pattern that marks this item, if the words beside it make one."""
    text, wanted = frame.filled(*parts), replace(frame, full_stop="")
    before, after = frame.before.rpartition(MARK)[2], frame.after.partition(MARK)[0]
    first = "(?P<hypothesis>.+?)" if frame.is_claim_first else "(.+?)"
    inner = f"{first}{_literal(frame.between)}(.+?)" if frame.between else first
    for reach in _REACHES:
        lead = f".*{_literal(before[-reach:])}" if before else ""
        pattern = f"^{lead}{inner}{_literal(after[:reach]) or '$'}"
        with suppress(InputError):
            if len(pattern) < _LONGEST and marked(compiled(pattern), text)[0] == wanted:
                return f"--item-pattern '{pattern}'"
    return "--item-pattern, a regular expression with a group round the item"


def _literal(text: str) -> str:
    """As a pattern that can stand on one line, between a shell's single quotes."""
    escaped = re.sub(r"[\\^$.*+?()\[\]{}|]", r"\\\g<0>", text).replace("\n", r"\n")
    return "".join(c if c.isprintable() and c != "'" else "." for c in escaped)
