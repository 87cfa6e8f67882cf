"""Find the item in a prompt: it runs from a family's opening sentence to its question."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import chain, pairwise

from causeprobe.core.errors import InputError, quote
from causeprobe.core.family import TaskFamily, why_unreadable
from causeprobe.core.items import Item, by_premise
from causeprobe.core.offers import Explaining, Locating, Prompting, Role
from causeprobe.core.progress import progress
from causeprobe.core.registry import families, family_of
from causeprobe.core.text import MAX_CHARACTERS
from causeprobe.data.frames.frame import Frame, Layout, Parts, Span
from causeprobe.data.frames.messages import MARK
from causeprobe.data.frames.pattern import marked
from causeprobe.data.frames.sentences import PromptSentence, answer_in, last_answer, sentences_in

Words = tuple[str, ...]

_NUMBER = re.compile(r"\d+")
_PREMISE_HEADING = re.compile(r"\bpremises?\W*+\Z", re.IGNORECASE)
_HEADING = re.compile(r"(?:\b\w+:)?\s*+\Z")
_LIST_MARK = re.compile(r"\A\(?\w[.:)](?!\S)")  # as in "A: " and "(B) "
_PARAGRAPH = re.compile(rf"\n\s*\n|{MARK}")
_ASKING = (Role.CLAIM, Role.QUESTION)


@dataclass(frozen=True)
class FoundItem:
    """An item in its frame. ``label`` is the solver's, for the item alone.

    ``said`` are the frame's sentences, but for worked examples, a reply and the built-in prompts'
    own. ``evidence`` is one of them that speaks of the item.
    """

    frame: Frame
    parts: Parts
    label: int | None = None
    said: tuple[str, ...] = ()
    evidence: str | None = None
    has_reply: bool = False

    @property
    def words(self) -> Words:
        """What frames have in common that differ only in numbers, as in "Question 7"."""
        return tuple(_NUMBER.sub("0", text) for text in self.said)


@dataclass
class _Place:
    """The sentences that open an item, end its premise and ask its question, by their numbers."""

    opening: int
    last: int
    question: int | None = None


def frames_in(
    items: Sequence[Item], stored: Mapping[Parts, str], pattern: re.Pattern[str] | None
) -> tuple[dict[int, FoundItem], dict[int, str]]:
    """By row, the items that stand in frames, and why others could not be told from theirs.

    ``stored`` has the texts that a cell holds in another form than its item does, as a chat.
    """
    found, unclear = dict[int, FoundItem](), dict[int, str]()
    bare, unread = set[str](), set[Words]()
    # Sorted, the prompts round one premise come together, and it is solved once.
    groups = sorted(by_premise(items), key=lambda rows: items[rows[0]].premise)
    for row in chain.from_iterable(progress(groups, "Reading")):
        parts = items[row].premise, items[row].hypothesis
        if bare.issuperset(parts) or not 0 < sum(map(len, parts)) <= MAX_CHARACTERS:
            continue
        text = stored.get(parts) or items[row].text
        try:
            if one := _marked(pattern, text) if pattern else _find(text, items[row], bare, unread):
                found[row] = one
        except InputError as error:
            unclear[row] = str(error)
    if pattern and unclear and not found:
        raise InputError("--item-pattern matches nothing in these texts; correct the pattern.")
    return (_solved(found, items) if pattern else found), unclear


def _marked(pattern: re.Pattern[str], text: str) -> FoundItem:
    frame, parts = marked(pattern, text)
    said = (part for part in (frame.before, frame.between, frame.after) if _has_words(part))
    return FoundItem(frame, parts, said=tuple(said), has_reply=last_answer(frame.after) is not None)


def _solved(found: Mapping[int, FoundItem], wholes: Sequence[Item]) -> dict[int, FoundItem]:
    """What a pattern has marked, with the solver's labels and the frames' talk of the items."""
    items = [_inner(wholes[row], one.parts) for row, one in found.items()]
    family, solved = family_of(items), dict(found)
    for (row, one), item in zip(found.items(), items, strict=True):
        if one.said and (facts := family.read(item)):
            names = tuple(Locating(family).variable_names(item))
            evidence = next((text for text in one.said if _names_any(text, names)), None)
            solved[row] = replace(one, label=facts.label, evidence=evidence)
    return solved


def _inner(whole: Item, parts: Parts) -> Item:
    return replace(whole, premise=parts[0], hypothesis=parts[1])


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def _find(text: str, whole: Item, bare: set[str], unread: set[Words]) -> FoundItem | None:
    """None if the text is all item, or holds none. ``whole`` is its row's item, frame and all.

    ``InputError`` says why it is unclear which part of the text is the item. ``bare`` collects the
    premises and hypotheses that are known to have no frame, and ``unread`` the frames that the
    family cannot read.
    """
    for role_of, (family, *others) in _readers().items():
        sentences = sentences_in(text, role_of)
        if not (places := _places(text, sentences)):
            continue
        count = len(sentences)
        if places == [_Place(0, count - 2, count - 1)] and _is_bare(text, sentences):
            bare.update((whole.premise, whole.hypothesis))
            return None
        if places[-1].question is None and len(places) == 1:
            continue
        found = _Prompt(text, sentences, [family, *others]).found(places, whole)
        if MARK in text or found.words in unread or not (facts := family.read(whole)):
            unread.update([found.words] if found.said and MARK not in text else [])
            return found
        # The family understands the frame too. Unless that adds nothing, it is part of the item.
        inner = _inner(whole, found.parts)
        is_idle = facts.is_prose and not found.evidence and facts == family.read(inner)
        return replace(found, said=()) if is_idle and _say_the_same(family, whole, inner) else None
    return None


def _say_the_same(family: TaskFamily, one: Item, other: Item) -> bool:
    """Whether the two are read as one problem. The same answer does not show that."""
    solve = Explaining(family).solve
    try:
        return solve(one.text).read == solve(other.text).read
    except InputError:
        return False


@cache
def _readers() -> dict[Callable[[str], Role | None], list[TaskFamily]]:
    """The families that tell their sentences, together where they have the same ones."""
    readers: dict[Callable[[str], Role | None], list[TaskFamily]] = {}
    for family in families():
        if role_of := Locating(family).role_of:
            readers.setdefault(role_of, []).append(family)
    return readers


def _is_bare(text: str, sentences: Sequence[PromptSentence]) -> bool:
    """A quick test for the usual row, which spares it being solved here."""
    (start, _), (first, stop) = sentences[0].spans[0], sentences[-1].spans[0]
    before, asking = text[: sentences[0].start + start], sentences[-1].start
    between, after = text[sentences[-2].stop : asking + first], text[asking + stop :]
    headings = before.strip(), between.strip(), after.strip()
    return headings in (("", "", ""), ("Premise:", "Hypothesis:", ""))


def _places(text: str, sentences: Sequence[PromptSentence]) -> list[_Place]:
    places: list[_Place] = []
    for at, sentence in enumerate(sentences):
        is_open = bool(places) and places[-1].question is None
        if sentence.role is Role.STATEMENT and is_open:
            places[-1].last = at
        elif sentence.role in _ASKING and is_open:
            places[-1].question = at
        elif sentence.role is Role.OPENING:
            places.append(_Place(at, at))
        elif sentence.role is Role.STATEMENT:
            start = sentence.start + sentence.spans[0][0]
            if _PREMISE_HEADING.search(text, max(0, start - 24), start):
                places.append(_Place(at, at))
    if len(places) == 1 and places[0].question is None:  # the claim may come first
        asking = [at for at, sentence in enumerate(sentences) if sentence.role in _ASKING]
        places[0].question = asking[0] if len(asking) == 1 else None
    return places


class _Prompt:
    def __init__(self, text: str, sentences: list[PromptSentence], kin: list[TaskFamily]) -> None:
        self._text, self._sentences, self._family, self._kin = text, sentences, kin[0], kin

    def found(self, places: list[_Place], whole: Item) -> FoundItem:
        """The last item. Each earlier one must be answered, and then the last must not be."""
        place, others = places[-1], set[int]()
        for example, following in pairwise(places):
            if example.question is not None:
                if (answer := self._answer(example.question, following.opening)) is None:
                    raise _unclear("an earlier item in the prompt has no answer")
                others.update(range(example.opening, self._explained(answer, following.opening)))
        if place.question is None:
            raise _unclear("the last premise has no question in a built-in wording")
        reply = self._answer(max(place.question, place.last), len(self._sentences))
        if reply is not None:
            if reply < len(self._sentences) - 1:
                raise _unclear(f"{quote(self._sentences[reply + 1].text)} follows an answer")
            if others:
                raise _unclear("every item in the prompt is answered")
            others.add(reply)
        for at in range(place.last + 1, place.question):
            if self._runs_on(place.last, at):
                raise _within(self._sentences[at].text)
        frame, item, label, spans = self._read(place, self._sentences[place.question], whole)
        own = "\n".join(
            text
            for kin in map(Prompting, self._kin)
            for text in (kin.definitions_for(item.text), *kin.prompts.values())
        )
        names, said, evidence = tuple(Locating(self._family).variable_names(item)), [], None
        for at, text in self._outside(place, place.question, spans):
            if at in others or (len(text.split()) > 4 and text in own):
                continue
            role = self._sentences[at].role if text == self._sentences[at].text else None
            is_evidence = role in (Role.OPENING, Role.STATEMENT) or _names_any(text, names)
            if place.last < at < place.question and is_evidence:
                raise _within(text)
            evidence = evidence or (text if is_evidence else None)
            said.append(text)
        parts = item.premise, item.hypothesis
        return FoundItem(frame, parts, label, tuple(said), evidence, reply is not None)

    def _answer(self, after: int, before: int) -> int | None:
        """The last sentence between two that gives an answer. A list of options gives none."""
        given = {at: answer_in(self._sentences[at].text) for at in range(after + 1, before)}
        answers = [at for at, answer in given.items() if answer is not None]
        return answers[-1] if answers and not {0, 1} <= set(given.values()) else None

    def _explained(self, answer: int, before: int) -> int:
        """Where an example ends: with its answer's paragraph, unless the next item is in it too."""
        start, stop = self._sentences[answer].stop, self._sentences[before].start
        end = _PARAGRAPH.search(self._text, start, stop)
        later = (
            at
            for at in range(answer, before + 1)
            if end and self._sentences[at].start > end.start()
        )
        return next(later, answer + 1)

    def _runs_on(self, last: int, at: int) -> bool:
        """Whether a sentence is a statement on the line of the premise."""
        sentence = self._sentences[at]
        is_apart = self._text.find("\n", self._sentences[last].stop, sentence.start) >= 0
        return sentence.text.endswith(".") and not is_apart

    def _read(
        self, place: _Place, question: PromptSentence, whole: Item
    ) -> tuple[Frame, Item, int | None, tuple[Span, Span]]:
        """The first way to cut the item out in which the family reads every word of it."""
        opening, last, item = self._sentences[place.opening], self._sentences[place.last], whole
        end = last.start + len(last.text.removesuffix(" ."))  # after an empty list
        for start, _ in opening.spans:
            premise = opening.start + start, end
            for first, stop in question.spans:
                claim = question.start + first, question.start + stop
                for frame, parts in self._cuts(premise, claim, question.role):
                    item = _inner(whole, parts)
                    if (facts := self._family.read(item)) and not facts.is_prose:
                        return frame, item, facts.label, (premise, claim)
        raise InputError(why_unreadable(self._family, item) or _unclear("it is typed freely"))

    def _cuts(self, premise: Span, claim: Span, role: Role | None) -> Iterator[tuple[Frame, Parts]]:
        """The item as it stands if it stands in one stretch, and otherwise laid out anew."""
        text, start = self._text, premise[0]
        if premise[1] <= claim[0] and _HEADING.fullmatch(text[premise[1] : claim[0]].lstrip()):
            heading = _HEADING.search(text, max(0, start - 24), start)
            if heading and heading[0].strip():
                yield Frame.round(text, (heading.start(), premise[1]), claim, Layout.WHOLE)
            yield Frame.round(text, premise, claim, Layout.WHOLE)
        said, full_stop = text[claim[0] : claim[1]], ""
        if role is Role.CLAIM:
            said = said.rstrip("?!:; ")
            full_stop = "" if said.endswith(".") else "."
        for layout in (Layout.HEADED, Layout.JOINED):
            yield Frame.round(text, premise, (claim[0], claim[0] + len(said)), layout, full_stop)

    def _outside(
        self, place: _Place, question: int, spans: tuple[Span, Span]
    ) -> Iterator[tuple[int, str]]:
        """The sentences, and parts of sentences, that are not the item's."""
        for at, sentence in enumerate(self._sentences):
            if at in (place.opening, question):
                start, stop = spans[at == question]
                rest = self._text[sentence.start : start], self._text[stop : sentence.stop]
                yield from ((at, part.strip()) for part in rest if _has_words(part))
            elif not place.opening < at <= place.last:
                yield at, sentence.text


@lru_cache(maxsize=1 << 12)
def _names_any(sentence: str, names: Collection[str]) -> bool:
    said = _LIST_MARK.sub("", sentence)
    return any(
        re.search(rf"(?<![\w'’]){re.escape(name)}(?!\w)", said, re.IGNORECASE * (len(name) > 2))
        for name in names
    )


def _within(sentence: str) -> InputError:
    return _unclear(f"{quote(sentence)} stands within the item, and cannot be read")


def _unclear(cause: str) -> InputError:
    return InputError(
        f"It is unclear which text is the item, since {cause}; mark it with --item-pattern."
    )
