"""Check the frames of a file against its labels, and decide which of them a model must get.

No frame is read, and any may change the question. So a frame is left out only where the file shows
that it asks nothing else: it does not speak of its item, it stands round other items too, and the
labels are those of the items alone.
"""

import logging
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain
from typing import NamedTuple, TypeVar

from causeprobe.core.errors import InputError, counted, quote
from causeprobe.core.items import Item
from causeprobe.data.frames.finder import FoundItem, Words
from causeprobe.data.frames.frame import Frame
from causeprobe.data.frames.messages import MARK, REPLY
from causeprobe.data.frames.pattern import WHOLE, option_for
from causeprobe.data.frames.sentences import last_answer

log = logging.getLogger(__name__)

# Corr2Cause's test split has 1.5 % wrong labels, but 8 % among the rows that are entailed.
_ERRORS, _ERRORS_ON_ONE_SIDE = 0.05, 0.15
_CHANCE = 0.001
_MOST_DISPUTED = 0.1
_QUOTED = 220

Labels = tuple[int | None, int | None]
"""The solver's label for a row, and the file's."""
_Said = TypeVar("_Said")


class Tally(NamedTuple):
    """Rows whose labels the solver confirms, and disputes, where it says no and where yes."""

    confirmed: tuple[int, int]
    disputed: tuple[int, int]

    @classmethod
    def of(cls, pairs: Iterable[Labels]) -> "Tally":
        counts = Counter(pairs)
        return cls((counts[0, 0], counts[1, 1]), (counts[0, 1], counts[1, 0]))

    def is_excessive(self, frames: int = 1) -> bool:
        """Whether wrong labels cannot explain the disputes, though so many ``frames`` are tried.

        Each side is tested too, as a frame may turn only the few answers that are yes.

        >>> Tally((967, 177), (3, 15)).is_excessive(), Tally((85, 3), (0, 12)).is_excessive()
        (False, True)
        """
        if sum(self.disputed) < 3:
            return False
        from scipy.stats import binom  # few files get this far

        sides = zip(self.confirmed, self.disputed, [_ERRORS_ON_ONE_SIDE] * 2, strict=True)
        tests = [(sum(self.confirmed), sum(self.disputed), _ERRORS), *sides]
        return any(
            binom.sf(bad - 1, good + bad, rate) < _CHANCE / frames for good, bad, rate in tests
        )

    @property
    def is_mostly_confirmed(self) -> bool:
        return sum(self.confirmed) > sum(self.disputed)

    @property
    def is_sound(self) -> bool:
        """Whether labels confirm both a no and a yes, and any disputes are few and outvoted.

        Rows without labels are never scored, and need no confirming.
        """
        rows = sum(self.confirmed + self.disputed)
        is_rare = sum(self.disputed) <= _MOST_DISPUTED * rows
        return not rows or (is_rare and all(good > bad for good, bad in zip(*self, strict=True)))


def trials(labels: Mapping[_Said, Sequence[Labels]]) -> list[tuple[_Said, Tally, int]]:
    """Each frame, the most disputed first, with its tally and the number of frames tried.

    Last come all together, under the first one's words, since each may have too few rows.
    """
    tried = sum(len(rows) > 2 for rows in labels.values())
    each = [(said, Tally.of(rows), tried) for said, rows in labels.items()]
    each.sort(key=lambda trial: -sum(trial[1].disputed))
    return each and [*each, (each[0][0], Tally.of(chain(*labels.values())), 1)]


@dataclass(frozen=True)
class Frames:
    """The rows of a file that stand in frames, by their numbers.

    ``found`` holds those whose item can be solved without its frame, and ``unclear`` says for the
    others why it cannot. ``is_marked`` says that ``--item-pattern`` found them. ``kept`` are those
    whose frame a model gets, and which probes therefore leave alone. ``leak`` is the error for a
    file whose texts would show a model their labels.
    """

    found: Mapping[int, FoundItem] = field(default_factory=dict)
    unclear: Mapping[int, str] = field(default_factory=dict)
    is_marked: bool = False
    kept: frozenset[int] = frozenset()
    leak: str | None = None

    def taken_out(self, items: Sequence[Item], rows: Collection[int] | None = None) -> list[Item]:
        """The items, with those that were ``found``, or just those of ``rows``, out of frames."""
        new = list(items)
        for row in self.found if rows is None else rows:
            premise, hypothesis = self.found[row].parts
            new[row] = replace(new[row], premise=premise, hypothesis=hypothesis)
        return new

    def keeps_label(self, row: int) -> bool:
        """Whether the row has a frame that nobody has vouched for, so that its label must stay."""
        return not self.is_marked and row in self.found and bool(self.found[row].said)

    def doubt(self, row: int) -> str | None:
        """Why the row's item cannot be taken for its whole text, if it cannot."""
        if row in self.kept and (one := self.found.get(row)):
            return _doubt(one)
        return self.unclear.get(row)


def checked(items: Sequence[Item], frames: Frames, source: object) -> tuple[list[Item], Frames]:
    """The items as models get them. ``InputError`` quotes a frame that the labels speak against."""
    found, unclear = dict(frames.found), dict(frames.unclear)
    rows_of: dict[Words, list[int]] = {}
    for row, one in sorted(found.items()):
        rows_of.setdefault(one.words, []).append(row)
    idle = rows_of.pop((), [])  # there are no words in these frames
    labels = {row: (one.label, items[row].label) for row, one in found.items()}
    _check({said: [labels[row] for row in rows] for said, rows in rows_of.items()}, frames, source)
    items_round: dict[str, set[tuple[str, str]]] = {}
    for said, rows in rows_of.items():
        for text in said:
            if len(seen := items_round.setdefault(text, set())) < 2:
                seen.update(found[row].parts for row in rows)
    for said, rows in rows_of.items():
        is_shared = all(len(items_round[text]) > 1 for text in said)
        exact: dict[Words, list[Labels]] = {}
        for row in rows:
            exact.setdefault(found[row].said, []).append(labels[row])
        alike = {words: Tally.of(own) for words, own in exact.items()}
        together = Tally.of(map(labels.__getitem__, rows))
        for row in rows:
            one, is_disputed = found[row], set(labels[row]) == {0, 1}
            # A number may turn the question, so only its very frame can outvote a disputed label.
            tally = alike[one.said] if is_disputed else together
            if frames.is_marked or (is_shared and tally.is_sound and not one.evidence):
                idle.append(row)
            elif one.evidence and (is_disputed or not (tally.is_sound and all(tally.confirmed))):
                unclear[row] = _doubt(found.pop(row))
            elif is_disputed and not tally.is_mostly_confirmed:
                unclear[row] = f"The solver disputes the label. {_doubt(found.pop(row))}"
    asked = frames.taken_out(items, idle)
    if worded := [row for row in idle if frames.found[row].said]:
        log.warning(
            "%s: items stand in prompts in %s, and are read without frames such as %s.",
            *(source, counted(len(worded), "row"), shown(frames.found[worded[0]].frame)),
        )
    if kept := sorted(frames.found.keys() - idle):
        log.warning(
            "%s: models get %s whole, and no probe changes them. Row %d: %s",
            *(source, counted(len(kept), "prompt"), kept[0], _doubt(frames.found[kept[0]])),
        )
    leak = _leak(asked, {*kept, *unclear}, source)
    return asked, Frames(found, unclear, frames.is_marked, frozenset(kept), leak)


def _check(labels: Mapping[Words, list[Labels]], frames: Frames, source: object) -> None:
    failed = [(said, tally) for said, tally, tried in trials(labels) if tally.is_excessive(tried)]
    for said, tally in failed[:1]:
        one = next(one for _, one in sorted(frames.found.items()) if one.words == said)
        disputed, others = sum(tally.disputed), " and others" * (tally != Tally.of(labels[said]))
        finding = (
            f"The solver disputes {disputed:,} of the {disputed + sum(tally.confirmed):,} labels "
            f"that {source} has in the frame {shown(one.frame)}{others}, so that may change the "
            f"question; give --item-pattern '{WHOLE}' to keep each text whole"
        )
        if not frames.is_marked:
            option = option_for(one.frame, one.parts)
            raise InputError(f"{finding} or, if it is the labels that are wrong, {option}.")
        log.warning("%s.", finding)


def _doubt(found: FoundItem) -> str:
    cause = f"The frame {shown(found.frame)} may change the question"
    cause = f"{quote(found.evidence)} may be evidence" if found.evidence else cause
    return f"{cause}; if the item alone decides it, give {option_for(found.frame, found.parts)}."


def _leak(asked: Sequence[Item], whole: Collection[int], source: object) -> str | None:
    """An instruction or an example may give an answer too, but not each row's own."""
    answer = cache(last_answer)
    texts = (item.text if row in whole else item.hypothesis for row, item in enumerate(asked))
    ends = Counter(zip(map(answer, texts), (item.label for item in asked), strict=True))
    if not all(ends[label, label] > 9 * ends[1 - label, label] for label in (0, 1)):
        return None
    return (
        f"{counted(ends[0, 0] + ends[1, 1], 'row')} of {source} state their own answers, which "
        "a model would see; mark the text before the answer with --item-pattern, as in "
        "'(.+)Answer:'."
    )


def shown(frame: Frame) -> str:
    """A frame in quotes, with dots for its item. What is far from the item is cut."""
    before, between, after = (
        " ".join(part.replace(MARK, " ").replace(REPLY, " ").split())
        for part in (frame.before, frame.between, frame.after)
    )
    following = f"{between} … {after}" if between else after
    room = max(_QUOTED // 3, _QUOTED - len(following))
    return quote(f"{'…' * (len(before) > room)}{before[-room:]} … {following}")
