"""Sentences and short premises from the bank, with their facts and names."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from string import Formatter, ascii_lowercase, ascii_uppercase

from causeprobe.core.seeds import digest
from causeprobe.studies.glosses import Cue, Fact, Gloss, Place
from causeprobe.studies.supervision.drafts import (
    CLAIM_RULES,
    KINDS,
    MEANINGS,
    DraftSentence,
    Frame,
    claims,
    draw,
    draw_forms,
    draw_frame,
    results,
    several_facts,
    statement,
    without_facts,
)
from causeprobe.tasks.entailment.probes.invariant import WORD_NAMES
from causeprobe.tasks.entailment.solver.claims import UPSTREAM, Claim

_GIVEN, _PAIRED, _CAUSE, _EFFECT = range(1, 5)
_ROLES: dict[str, tuple[int, int]] = {
    **dict.fromkeys(("independent", "dependent", "question"), (_PAIRED, _PAIRED)),
    **dict.fromkeys((Claim.COMMON_CHILD, Claim.COMMON_EFFECT), (_CAUSE, _CAUSE)),
    **dict.fromkeys(UPSTREAM, (_EFFECT, _EFFECT)),
}
"""Those of X and Y, where they are not cause and effect."""
_SHARES = {
    "marginal": 13,
    "conditional": 21,
    "several": 3,
    "result": 1.5,
    "opening": 5.5,
    "idle": 1,
    "remark": 0.5,
    "closed": 2.5,
    "compact": 2.5,
    "hiding": 1.5,
    "published": 3,
    "direct": 17,
    "cause": 15,
    "mediated": 15,
    "indirect": 15,
    "common-effect": 14,
    "common-cause": 14,
    "hidden-cause": 2,
    "question": 1,
}
_CLAIM_KINDS = (*KINDS, *KINDS[-1:] * 2)  # whole sentences teach claims best
_CUES = {"closed": (Cue.COMPLETE,), "compact": (Cue.COMPLETE, Cue.COMPACT)}
_SIZES = (2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 6, 7, 8, 8, 10, 11, 14, 22)
_TAILS = (
    "({0})",
    "({0} {1})",
    "({0} {1}, no {2})",
    "on the {0} {1}",
    "with no {0} or {1}",
    "- {0}",
)
_ASIDES = ("{0}", "{0} and {1}", "{0} and {1} {2}", ", {0} or {1},", "{0}, {1} and {2}")
_GIVEN_SIZES = (*(1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 8) * 3, 10, 13, 17, 22)


class BankGlossary:
    """Names that are words come from ``vocabulary``, less those of the ``words`` probe."""

    meanings = MEANINGS

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self.vocabulary = [word for word in vocabulary if word not in WORD_NAMES]

    def fingerprint(self) -> str:
        here = Path(__file__)
        files = (here, here.with_name("drafts.py"), *sorted(here.parent.glob("bank/*.txt")))
        return digest([*self.vocabulary, *(file.read_text(encoding="utf-8") for file in files)])

    def sentences(self, rng: Random) -> list[Gloss]:
        (kind,) = rng.choices(list(_SHARES), list(_SHARES.values()))
        if kind == "hiding":
            allowed, denied = draw_forms(kind, rng)
            return [
                Gloss(DraftSentence(form).framed(draw_frame(rng)), (), (), {}, Place.LATER, cues)
                for form, cues in ((allowed, (Cue.HIDDEN,)), (denied, ()))
            ]
        is_hypothesis = kind in CLAIM_RULES or kind == "published"
        if is_hypothesis:
            drafts = claims(kind, rng, _CLAIM_KINDS)
        elif kind in ("opening", "idle", "remark", *_CUES):
            drafts = [without_facts(kind, rng.choice(_SIZES), rng, KINDS)]
        elif kind == "result":
            drafts = results(rng)
        elif kind == "several":
            drafts = [several_facts(rng)]
        else:
            given = rng.choice(_GIVEN_SIZES) * (kind == "conditional")
            forms, last = draw_forms(kind, rng, KINDS), draw("last", rng)
            drafts = [statement(forms, side, range(2 + given), last) for side in (0, 1)]
        # "A" and "I" are also words, which a reader must tell from the variables of those names.
        size = max(5, *(len(set(draft.variables)) for draft in drafts))
        names = rng.sample([letter for letter in ascii_uppercase if letter not in "AI"], size)
        for word in "AI":
            names.insert(rng.choice((0, 1, 2, *[size] * 5)), word)
        if kind == "several" and rng.random() < 0.7:
            names = _recurring(names, drafts[0].facts, rng)
        frame, cues = draw_frame(rng, is_hypothesis=is_hypothesis), _CUES.get(kind, ())
        if kind in ("marginal", "conditional") and rng.random() < 0.08:
            rule, cues = rng.choice(list(_CUES.items()))
            lead = without_facts(f"{rule}-lead", rng.choice(_SIZES), rng).text
            frame, drafts = (lead, *frame[1:]), [rng.choice(drafts)]
        is_first = rng.random() < (0.75 if kind == "opening" else 0.04)
        place = Place.HYPOTHESIS if is_hypothesis else Place.FIRST if is_first else Place.LATER
        return [replace(_gloss(draft, frame, names, place), cues=cues) for draft in drafts]

    def premise(self, rng: Random) -> tuple[str, tuple[str, ...]]:
        names = self._names(rng.choice(_SIZES), rng)
        size, last, frame = len(names), draw("last", rng), draw_frame(rng)
        header = {"remark": 0.1, "opening": 0.8, "hiding": 0.15, rng.choice(list(_CUES)): 0.8}
        drafts = [without_facts(r, size, rng, KINDS) for r, p in header.items() if rng.random() < p]
        sentences = [_gloss(draft, draw_frame(rng), names).text for draft in drafts]
        sentences = _with_echoes(sentences, names, rng)
        sentences = [self._with_asides(sentence, names, rng) for sentence in sentences]
        if rng.random() < 0.3:
            frame = (*frame[:2], f"{frame[2]} {self._aside(names, rng, _TAILS)}")
        marginal, conditional = (
            draw_forms(rule, rng, KINDS) for rule in ("marginal", "conditional")
        )
        in_order = rng.random() < 0.6
        for _ in range(rng.choice((rng.randint(0, 3), size, 2 * size, 2 * size, 3 * size))):
            variables = rng.sample(range(size), min(size, rng.choice((2, 2, 2, 3, 3, 4, 5))))
            variables[:2] = sorted(variables[:2]) if in_order else variables[:2]
            forms = conditional if variables[2:] else marginal
            draft = statement(forms, rng.randrange(2), variables, last)
            sentences.append(_gloss(draft, frame, names).text)
        if rng.random() < 0.15:
            sentences.append(_gloss(rng.choice(results(rng)), frame, rng.sample(names, 2)).text)
        return ". ".join(sentences) + ".", tuple(names)

    def _with_asides(self, sentence: str, names: Sequence[str], rng: Random) -> str:
        """With words that stand as names do, and are none. A list of names stays whole."""
        if any(name in sentence for name in names if name not in "AI"):
            return (
                f"{sentence} {self._aside(names, rng, _TAILS)}" if rng.random() < 0.3 else sentence
            )
        words = sentence.split()
        for _ in range(rng.randrange(3)):
            words.insert(rng.randint(0, len(words)), self._aside(names, rng, _TAILS + _ASIDES))
        return " ".join(words)

    def _aside(self, names: Sequence[str], rng: Random, forms: Sequence[str]) -> str:
        taken = " ".join(names).lower()
        drawn = rng.choices(self.vocabulary, k=3) if self.vocabulary else []
        words = [word for word in drawn if word not in taken]
        return rng.choice(forms).format(*words) if words[2:] else ""

    def _names(self, size: int, rng: Random) -> list[str]:
        kind = rng.random()
        if kind < 0.3 or len(self.vocabulary) < 3:
            return list(ascii_uppercase[:size] if kind < 0.2 else rng.sample(ascii_uppercase, size))
        if kind < 0.35:
            return rng.sample(ascii_lowercase[1:], size)
        if kind < 0.42:
            stem = rng.choice(("X", "V", "x_", "var", "Z", "gene ", "Factor "))
            return [f"{stem}{number + 1}" for number in range(size)]
        spell, space = rng.choice((*[(str.lower, " ")] * 7, (str.title, " "), (str.lower, "_")))
        names: dict[str, None] = {}
        while len(names) < size:
            words = rng.sample(self.vocabulary, rng.choice((1, 1, 1, 1, 1, 2, 2, 2, 3)))
            if kind < 0.46:
                words = ["".join(rng.sample(ascii_lowercase, 5)) for _ in words]
            names[spell(space.join(words))] = None
        return list(names)


def _recurring(names: Sequence[str], facts: Sequence[Fact], rng: Random) -> list[str]:
    """Names for the variables of several facts, such that one may return in another fact."""
    chosen: dict[int, str] = {}
    groups = [{fact.x, fact.y, *fact.given} for fact in facts]
    if set.intersection(*groups):  # one variable against a list, in which no name returns
        return list(names)
    for group in groups:
        chosen.update(zip(sorted(group), rng.sample(names[:5], len(group)), strict=True))
    return [chosen[variable] for variable in range(len(chosen))]


def _with_echoes(header: Sequence[str], names: Sequence[str], rng: Random) -> list[str]:
    """Writers use a word again, though it is no name; independent draws seldom do."""
    taken = set(re.findall(r"\w+", " ".join(names).lower()))
    words = [w for w in re.findall(r"\b[a-z]{4,}\b", " ".join(header)) if w not in taken]
    echoed = list(header)
    for _ in range(rng.randrange(4) if words[1:] else 0):
        old, new = rng.sample(words, 2)
        echoed = [re.sub(rf"\b{old}\b", new, sentence) for sentence in echoed]
    return echoed


def _gloss(
    draft: DraftSentence, frame: Frame, names: Sequence[str], place: Place = Place.LATER
) -> Gloss:
    written, starts = "", dict[int, int]()
    for words, slot, _, _ in Formatter().parse(draft.framed(frame)):
        written += words
        if slot:
            starts.setdefault(int(slot), len(written))
            written += names[int(slot)]
    facts = tuple(
        Fact(meaning, starts[x], starts[y], tuple(starts[z] for z in given))
        for meaning, x, y, given in draft.facts
    )
    roles = {z: _GIVEN for fact in facts for z in fact.given}
    for fact in facts:
        roles[fact.x], roles[fact.y] = _ROLES.get(MEANINGS[fact.meaning], (_CAUSE, _EFFECT))
    return Gloss(written, tuple(names), facts, roles, place)
