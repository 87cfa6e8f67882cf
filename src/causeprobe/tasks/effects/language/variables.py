"""A text's variables, and the phrases that give one of them a value.

Only a declaration or a statement of the graph brings in a name. Any other phrase must be one of
those names with words of a closed list round it, such as "no rain" or "Y had been 0".
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from causeprobe.core.errors import ParseError, quote
from causeprobe.tasks.effects.language.clauses import PEOPLE
from causeprobe.tasks.effects.problem import MAX_VARIABLES, Values
from causeprobe.text.names import Mention, folded, is_symbol, stray_word, undeclared_names
from causeprobe.text.words import members

_BEING = "is|are|was|were|be|been|had|has|have|do|does|did|still"
_BEFORE = re.compile(
    rf"((the|an?|{PEOPLE}|those|they|someone|who|that|there|it|{_BEING}|being|having|with|seen"
    r"|gets?|got|getting|takes?|took|taken|taking|receives?|received|receiving|we|set"
    r"|not|no|without|~|!) )*"
)
_TRUE = "1|true|yes|present|on|occurs?|occurred|occurring|happens?|happened|happening"
_AFTER = re.compile(
    rf"(({_BEING}|being|not|=|equals?|set|to) )*({_TRUE}|(?P<off>0|false|no|absent|off)) "
    rf"|(({PEOPLE}) )?"
)
_NEGATIONS = ("not", "no", "without", "~", "!")
_SETTING = {"we", "set"}
_ANYONE = {"people": "person", "individual": "person"}
_WIDE_NEGATION = re.compile(r"without |\w not ", re.IGNORECASE)
_DECLARE = (
    'name each variable in one way, or declare the names, as in "Variables: rain, wet grass."'
)


class Variables:
    """``sentence`` is the one that is being read, which an error quotes."""

    def __init__(self, declared: Iterable[str] = ()) -> None:
        self.sentence = ""
        self._names: dict[str, str] = {}
        self._forms: dict[str, set[tuple[str, bool]]] = {}
        self.mentions: list[Mention] = []
        self._values: dict[tuple[str, str], tuple[str, bool]] = {}
        self._people: set[str] = set()
        for name in declared:
            self._add(name)
        self.is_declared = bool(self._names)

    @property
    def names(self) -> list[str]:
        return list(self._names.values())

    def introduce(self, text: str, role: str) -> tuple[str, ...]:
        """The names of a list in a statement of the graph."""
        phrases = members(text.strip("{}"))
        is_open = len(phrases) > 1 and not text.endswith(("}", f" and {phrases[-1]}"))
        for phrase in phrases:
            if self.is_declared and _key(phrase) not in self._names:
                raise self._unknown(phrase)
            self._add(phrase)
            self.mentions.append(Mention(_key(phrase), self.sentence, role, is_open))
        return tuple(self._names[_key(phrase)] for phrase in phrases)

    def introduce_value(self, phrase: str) -> None:
        """The name in a phrase of an equation, where no graph is stated."""
        cores = [core for core, *_ in _readings(phrase) if not stray_word(core)]
        if not self.is_declared and cores and not any(_key(c) in self._names for c in cores):
            self._add(next((core for core in cores if is_symbol(core)), cores[0]))

    def unnamed(self) -> str:
        """A new name, for a hidden cause that the text gives none."""
        names = (f"U{number or ''}" for number in range(len(self._names) + 1))
        name = next(name for name in names if _key(name) not in self._names)
        self._names[_key(name)] = name
        return name

    def named(self, text: str, role: str) -> tuple[str, ...]:
        """The names of a list, which must be known."""
        for phrase in (phrases := members(text)):
            if _key(phrase) not in self._names:
                raise self._unknown(phrase)
        return tuple(self.value(phrase, role)[0] for phrase in phrases)

    def values(self, text: str, role: str) -> Values:
        phrases = members(text) if text else []
        for phrase, following in pairwise(phrases) if _WIDE_NEGATION.search(text) else ():
            if _key(following) in self._names and _WIDE_NEGATION.search(phrase):
                raise ParseError(
                    f"The negation in {quote(text)} may cover one variable or two; give each its "
                    'value, as in "X=0 and Z=1".'
                )
        return tuple([self.value(phrase, role) for phrase in phrases])

    def value(self, phrase: str, role: str) -> tuple[str, bool]:
        """Words of an intervention, as in "we set X to 0", need the role "set"."""
        if known := self._values.get((phrase, role)):
            return known
        for core, value, others in _readings(phrase):
            key = _key(core)
            found = {(self._names[key], True)} if key in self._names else self._forms.get(key, ())
            if len(found) == 1 and others.isdisjoint(self._names):
                if others & _SETTING and role != "set":
                    break
                ((name, is_same),) = found
                self.count(others)
                self.mentions.append(Mention(name, self.sentence, role))
                return self._values.setdefault((phrase, role), (name, value == is_same))
        raise self._unknown(phrase)

    def count(self, words: Iterable[str]) -> None:
        """Figures on "patients" and on "people" may not be of one population."""
        nouns = [word.removesuffix("s") for word in words if re.fullmatch(PEOPLE, word)]
        self._people.update(_ANYONE.get(noun, noun) for noun in nouns)
        if len(self._people) > 1:
            raise ParseError(
                f"{quote(self.sentence)} may speak of another population than the sentences before "
                "it; use one word for it throughout."
            )

    def check(self) -> None:
        """Refuse undeclared names that the text leaves in doubt."""
        if self.is_declared or all(map(is_symbol, self._names)):
            return
        undeclared_names(self.mentions, MAX_VARIABLES)
        for key in self._names.keys() & self._forms.keys():
            other, _ = min(self._forms[key])
            raise ParseError(f"{quote(key)} may be the same variable as {quote(other)}; {_DECLARE}")

    def _add(self, phrase: str) -> None:
        """A name is spelled as in the text, but without a sentence's capital."""
        if (key := _key(phrase)) not in self._names:
            is_capitalised = phrase[1:].islower() and phrase[1].isalpha()
            self._names[key] = name = phrase.lower() if is_capitalised else phrase
            for form, value in _forms(key):
                self._forms.setdefault(form, set()).add((name, value))

    def _unknown(self, phrase: str) -> ParseError:
        return ParseError(
            f"Cannot read {quote(self.sentence)}: {quote(phrase)} is not in the graph, which has "
            f'{quote(", ".join(self.names))}; write a name, "not NAME" or "NAME=0", and {_DECLARE}'
        )


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    article, _, rest = (key := folded(name)).partition(" ")
    return rest if article in ("a", "an") and rest and not is_symbol(rest) else key


@lru_cache(maxsize=4096)
def _readings(phrase: str) -> list[tuple[str, bool, frozenset[str]]]:
    """Each part that could be the name, longest first, with its value and the words round it."""
    words, found = re.sub("[=~!]", r" \g<0> ", phrase).split(), []
    small = [word.lower() for word in words]
    for start in range(len(words)):
        if not _BEFORE.fullmatch("".join(f"{word} " for word in small[:start])):
            break
        for end in range(len(words), start, -1):
            if after := _AFTER.fullmatch("".join(f"{word} " for word in small[end:])):
                negations = sum(word in _NEGATIONS for word in small[:start])
                negations += small[end:].count("not")
                if negations < 2:
                    value = bool(negations) == bool(after["off"])
                    others = frozenset(small[:start] + small[end:])
                    found.append((" ".join(words[start:end]), value, others))
    return sorted(found, key=lambda reading: -len(reading[0]))


def _forms(name: str) -> Iterator[tuple[str, bool]]:
    """Regular inflections of a name of one word, and whether they affirm it.

    >>> {("smokes", True), ("nonsmokers", False)} <= set(_forms("smoking"))
    True
    """
    if not name.isalpha() or len(name) < 4:
        return
    stem = re.sub("(ing|ment|(?<=t)ion|(?<=er)y|e)$", "", name) if len(name) > 6 else name
    stem = stem.removesuffix("e")
    verbs = {stem, f"{stem}e", f"{stem}s", f"{stem}es", f"{stem}ing", f"{stem[:-1]}ies"}
    people = {f"{stem}ed", *([f"{stem}er", f"{stem}ers"] if name.endswith("ing") else [])}
    yield from ((form, True) for form in (verbs | people) - {name})
    yield from ((prefix + form, False) for form in people for prefix in ("un", "non", "non-"))
