"""Decide which spellings name the same variable, and refuse names that may hide meaning."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from causeprobe.errors import ParseError, quote

# In "A never causes B" or "A correlates with B when C is low", these would pass for part of a name.
_QUALIFIERS = frozenset(
    """if when unless because while whereas although though except only never neither nor no also
    too always sometimes often rarely seldom barely hardly may might can cannot could must should
    would will maybe perhaps probably possibly likely strongly weakly slightly highly positively
    negatively significantly either both that then so therefore thus hence via through was were
    independent dependent correlated correlate suppose assume all every each""".split()
)
_PRONOUNS = frozenset("it they them this everything nothing something anything".split())
_SYMBOL = re.compile(r"[^\W\d]\d*")
_DECLARE = 'if it is a name, declare the variables first, as in "Variables: A, B and C."'


@lru_cache(maxsize=4096)
def _exact(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    """The same for spellings that differ only in letter case, spacing or an opening "the"."""
    return _exact(name).casefold().removeprefix("the ")


def index_of(name: str, names: Sequence[str]) -> int | None:
    """The variable that ``name`` stands for: an exact match, or else the only loose one."""
    for form in (_exact, folded):
        matches = [i for i, known in enumerate(names) if form(known) == form(name)]
        if len(matches) == 1:
            return matches[0]
    return None


def check_undeclared(name: str, others: Iterable[str], sentence: str, *, strict: bool) -> None:
    """Refuse a name that looks like another name, or like a name plus a qualifier.

    ``strict`` is for names that only the hypothesis has: there "acid rain" beside "rain" is more
    likely a slip than a new variable.
    """
    words = folded(name).split()
    for word in words:
        if word in _PRONOUNS or (
            words[1:] and (word in _QUALIFIERS or word[-3:] in ("n't", "n’t"))
        ):
            raise ParseError(
                f"Cannot read {quote(sentence)}: {quote(name)} does not look like a name; "
                f"reword the sentence or, {_DECLARE}"
            )
    for other in others:
        short, long = sorted((folded(name), folded(other)), key=len)
        if short != long and f" {short} " in f" {long} ":
            adverb = long.removeprefix(short).strip().endswith("ly") and long.startswith(short)
            if strict or adverb or _SYMBOL.fullmatch(short):
                raise ParseError(
                    f"Cannot read {quote(sentence)}: it is unclear whether {quote(name)} and "
                    f"{quote(other)} are two variables; reword the sentence or, {_DECLARE}"
                )
