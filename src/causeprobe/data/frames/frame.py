"""What stands round an item in a prompt."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from causeprobe.core.prompts import bare_parts
from causeprobe.core.text import split_text

Parts = tuple[str, str]
Span = tuple[int, int]


class Layout(Enum):
    """How the stretches of a prompt that hold an item make its text."""

    WHOLE = auto()
    """One stretch, which is the text."""
    HEADED = auto()
    """Two, which go under "Premise:" and "Hypothesis:"."""
    JOINED = auto()
    """Two, with a space between them."""


@dataclass(frozen=True)
class Frame:
    """A prompt without its item.

    ``full_stop`` ends a claim whose own end mark is the prompt's, as in "Is it so: A causes B?".

    >>> prompt = "Given A ⊥ B. Is it so: A causes B? Say."
    >>> frame, item = Frame.round(prompt, (6, 12), (23, 33), Layout.HEADED, ".")
    >>> item
    ('Premise: A ⊥ B.\\n', 'Hypothesis: A causes B.')
    >>> frame.filled("Premise: X ⊥ Y.\\n", "Hypothesis: X causes Y.")
    'Given X ⊥ Y. Is it so: X causes Y? Say.'
    """

    before: str
    between: str
    after: str
    layout: Layout = Layout.WHOLE
    full_stop: str = ""
    is_claim_first: bool = False

    @classmethod
    def round(
        cls, text: str, premise: Span, claim: Span, layout: Layout, full_stop: str = ""
    ) -> tuple["Frame", Parts]:
        """The frame round two stretches of ``text``, and the item that they make."""
        (start, end), (resume, stop) = sorted((premise, claim))
        between = "" if layout is Layout.WHOLE else text[end:resume]
        frame = cls(text[:start], between, text[stop:], layout, full_stop, claim < premise)
        if layout is Layout.WHOLE:
            return frame, split_text(with_plain_breaks(text[start:stop]))
        given, asked = (with_plain_breaks(text[a:b]) for a, b in (premise, claim))
        if layout is Layout.HEADED:
            return frame, (f"Premise: {given}\n", f"Hypothesis: {asked}{full_stop}")
        return frame, (f"{given} ", f"{asked}{full_stop}")

    def filled(self, premise: str, hypothesis: str) -> str:
        """The prompt with another item in it."""
        if self.layout is Layout.WHOLE:
            return f"{self.before}{premise}{hypothesis}{self.after}"
        first, second = bare_parts(premise + hypothesis)
        second = second.removesuffix(self.full_stop)
        if self.is_claim_first:
            first, second = second, first
        return f"{self.before}{first}{self.between}{second}{self.after}"


def with_plain_breaks(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text) if "\r" in text else text
