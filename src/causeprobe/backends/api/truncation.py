"""Notice from its token counts that a server cut prompts, as Ollama does without saying so.

Ollama cuts every prompt that exceeds its context to one length, the whole context or half of it
by version, and reports that length. So the longest prompt is the one to examine. A count that is
merely low proves nothing: tokenizers differ, and some versions leave out the cached tokens.
"""

import re
from collections.abc import Iterable
from itertools import takewhile

_WORD = re.compile(r"\w+|[^\w\s]+")  # or punctuation; usual tokenizers give each a token or more
_SMALLEST_CONTEXT = 128
_CLEARLY_LONGER = 32  # words


def words_in(text: str) -> int:
    return len(_WORD.findall(text))


def cut_length(counted: Iterable[tuple[int, int]]) -> int | None:
    """The token count that cut prompts have, if any was cut. Takes each prompt's words and count.

    >>> cut_length((n, min(n + 20, 500)) for n in range(100, 900, 100))
    500
    >>> cut_length((n, n // 2) for n in range(100, 900, 100))
    """
    prompts = sorted({(words, n) for words, n in counted if n}, reverse=True)
    if not prompts:
        return None
    words, count = prompts[0]
    if count < _SMALLEST_CONTEXT or 2 * count < max(n for _, n in prompts):
        return None
    others = [(length, n) for length, n in prompts if n != count]
    least = _fewest_tokens(words, others)
    if not others and count >= least:
        return None  # one count for all, which the server may have made up

    tied = [length for length, _ in takewhile(lambda prompt: prompt[1] == count, prompts)]
    stalled = words - tied[-1] >= _CLEARLY_LONGER
    if _is_usual_limit(count):
        cut = stalled or count < 0.95 * least
    else:
        cut = (stalled and len(tied) >= 3) or (len(others) >= 5 and count < 0.7 * least)
    return count if cut else None


def _fewest_tokens(words: int, shorter: list[tuple[int, int]]) -> float:
    """Extend a line that lies below all the shorter prompts, which come longest first."""
    rates = [n / max(length, 1) for length, n in shorter]
    if shorter and (span := shorter[0][0] - shorter[-1][0]) >= _CLEARLY_LONGER:
        rates.append((shorter[0][1] - shorter[-1][1]) / span)  # a long template inflates the others
    per_word = min([1, *rates])
    return per_word * words + min((n - per_word * length for length, n in shorter), default=0)


def _is_usual_limit(count: int) -> bool:
    """Whether it is a power of two, but for the few tokens that Ollama holds free or keeps."""
    return any((count - kept).bit_count() == 1 for kept in (-1, 0, 2, 3))
