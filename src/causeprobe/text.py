"""Where the hypothesis starts in an item's text.

This is all that a learned model may know about the layout, so it stands apart from the parser.
"""

import re

_MARKER = re.compile(r"\bhypothesis\s*+:", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<!i\.e)[.;!?]\s|\n", re.IGNORECASE)


def split_text(text: str) -> tuple[str, str]:
    """Cut ``text`` into premise and hypothesis; joined again, they give ``text``.

    The hypothesis starts at ``Hypothesis:``. Without that marker it is the last sentence.

    >>> split_text("A correlates with B. Hypothesis: A causes B.")
    ('A correlates with B. ', 'Hypothesis: A causes B.')
    """
    start = text.rfind("Hypothesis:")
    if start < 0:
        start = max((marker.start() for marker in _MARKER.finditer(text)), default=-1)
    if start < 0:
        start = max((end.end() for end in _SENTENCE_END.finditer(text.rstrip())), default=0)
    return text[:start], text[start:]
