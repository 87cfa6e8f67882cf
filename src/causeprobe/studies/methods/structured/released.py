"""How models with the layout "structured" read: names after the word "variables", one reading for
each sentence, and its first two names as the pair. They open and answer, and none is trained."""

import re
from functools import cache
from typing import Any

from torch import nn

from causeprobe.core.text import sentences_of
from causeprobe.studies.encoders.layout import ROOM
from causeprobe.studies.encoders.network import Network
from causeprobe.studies.methods.structured.layout import FormerReading
from causeprobe.studies.methods.structured.masking import finder
from causeprobe.studies.methods.structured.pairs import READINGS, FormerReasoning, PairNetwork
from causeprobe.studies.methods.structured.reasoning import MAX_NAMES, Read

_DECLARATION = re.compile(
    r"\bvariables\b(?: are)?[\s,:]*+([^.;\n]+?),?\s+and\s+([^.,;:\n]+)", re.IGNORECASE
)


class DeclaredNames(FormerReasoning):
    NAME = "structured"

    @classmethod
    def added(cls, encoder: Any) -> dict[str, nn.Module]:
        pairs = PairNetwork(encoder.config.num_labels)
        pairs.add_module("read", nn.Linear(encoder.config.hidden_size, READINGS))
        return {"pairs": pairs}

    def prepare(self, network: Network) -> None:
        @cache
        def reading(template: str) -> tuple[int, bool]:
            tokens = self.tokenised([template])[template]
            framed, _ = self.token_batch([self.framed(tokens[:ROOM])], network.device)
            summary = network.encoder.base_model(input_ids=framed)[0][0, 0]
            return int(network.added["pairs"].read(summary).argmax()), len(tokens) > ROOM

        @cache
        def read(text: str, names: tuple[str, ...], most: int | None) -> Read:
            masked = (_mask(sentence, names) for sentence in sentences_of(text))
            said = [(*reading(template), named) for template, named in masked if named[1:]][:most]
            facts = ((number, *named) for number, _, named in said)
            return Read.of(len(names), facts, is_cut=any(is_cut for _, is_cut, _ in said))

        declared = list(map(cache(_declared), (premise for premise, _ in self.parts)))
        self.premises = [read(rest, names, None) for names, rest in declared]
        self.hypotheses = [
            read(hypothesis, names, 1)
            for (_, hypothesis), (names, _) in zip(self.parts, declared, strict=True)
        ]


class FixedDepth(FormerReading, FormerReasoning):
    NAME = "structured-2"


def _declared(premise: str) -> tuple[tuple[str, ...], str]:
    """The names, and the text after them. Words such as "namely" are not used again.

    >>> _declared("Take 3 variables, known as rain, wet grass and ice. rain brings ice.")
    (('rain', 'wet grass', 'ice'), '. rain brings ice.')
    """
    if not (found := _DECLARATION.search(premise)):
        return (), premise
    first, *others = (name.strip() for name in (*found[1].split(","), found[2]))
    rest, words = premise[found.end() :], first.split()
    endings = (" ".join(words[start:]) for start in range(len(words)))
    used = (ending for ending in endings if finder((ending,)).search(rest))
    names = tuple(filter(None, (next(used, first), *others)))
    return names if len(names) <= MAX_NAMES else (), rest


def _mask(sentence: str, names: tuple[str, ...]) -> tuple[str, list[int]]:
    named: list[int] = []

    def place(found: re.Match[str]) -> str:
        named.append(int(str(found.lastgroup)[1:]))
        return "xyz"[min(len(named), 3) - 1]

    return " ".join(finder(names).sub(place, sentence).split()).rstrip(".;:?!"), named
