"""Find the names, mask them, and read each distinct masked sentence once."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cache
from math import nan
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn

from causeprobe.backends.hf.batches import longest_first
from causeprobe.studies.encoders.layout import MAX_TOKENS, BatchRow, InputLayout, padded
from causeprobe.studies.encoders.network import Network
from causeprobe.studies.glosses import Cue, Fact, Place, UnsureReading
from causeprobe.studies.methods.structured.context import cued, in_context
from causeprobe.studies.methods.structured.masking import mask, sentences
from causeprobe.studies.methods.structured.names import NameTagger
from causeprobe.studies.methods.structured.reader import Form, Parse, SentenceReader, tokenized
from causeprobe.studies.methods.structured.reasoning import MAX_NAMES, Read, Reasoning, reasoned
from causeprobe.studies.methods.structured.refiner import WIDTH, Refiner

SURE = 0.8
"""A reading with less confidence is reported."""

_TOKENS_PER_PASS = 1024


class _Said(NamedTuple):
    sentence: str
    form: Form
    variables: tuple[int, ...]

    def facts(self, facts: Iterable[Fact]) -> Iterable[Fact]:
        """With variables in place of mentions."""
        at = self.variables
        for fact in facts:
            if (x := at[fact.x]) != (y := at[fact.y]):
                given = tuple(at[z] for z in fact.given if at[z] not in (x, y))
                yield Fact(fact.meaning, x, y, given)


class _ItemPart(NamedTuple):
    """A premise or a hypothesis, and the names that its item's premise has."""

    text: str
    names: tuple[str, ...]
    is_hypothesis: bool

    def said(self) -> list[_Said]:
        """A premise's sentences, or the first of a hypothesis that names two variables or more."""
        found, is_opened = [], False
        for sentence in sentences(self.text):
            masked, place = mask(sentence, self.names), Place.LATER
            if (named := len(set(masked.variables))) > 1:
                if self.is_hypothesis:
                    place = Place.HYPOTHESIS
                elif not is_opened and named == len(self.names):
                    place = Place.FIRST
                is_opened = True
            found.append(_Said(sentence, (masked.template, masked.places, place), masked.variables))
        return (
            [s for s in found if s.form[2] is Place.HYPOTHESIS][:1] if self.is_hypothesis else found
        )


class _Understood(NamedTuple):
    """``doubts`` has each unsure form of a text, with no items. The rest is as in ``Parse``."""

    read: Read
    doubts: Mapping[Form, UnsureReading]
    confidence: float
    claims: Sequence[tuple[Fact, float]]


class Reading(InputLayout):
    """The half of a layout that turns texts into facts."""

    SURE_ENOUGH = 0.6
    """An item gets no answer if a reading that it depends on has less confidence."""

    premises: list[Read]
    hypotheses: list[Read]

    @classmethod
    def added(cls, encoder: Any) -> dict[str, nn.Module]:
        names = NameTagger(encoder.get_input_embeddings().embedding_dim)
        return {
            "names": names,
            **cls._readers(encoder.config.hidden_size),
            **super().added(encoder),
        }

    @staticmethod
    def _readers(width: int) -> dict[str, nn.Module]:
        return {"refiner": Refiner(width), "reader": SentenceReader(WIDTH)}

    def _states(self, network: Network, batch: list[tuple[int, ...]]) -> Tensor:
        refiner = network.added["refiner"]
        states: Tensor = refiner(refiner.features(network, batch), list(map(len, batch)))
        return states

    def _in_context(
        self, parses: dict[Form, Parse], uses: Counter[Form], size: int, *, is_open: bool
    ) -> dict[Form, Parse]:
        return parses if is_open else in_context(parses, uses, size)

    def prepare(self, network: Network) -> None:
        premises = list(dict.fromkeys(premise for premise, _ in self.parts))
        table = network.encoder.get_input_embeddings().weight
        found = network.added["names"].find(premises, table, self.tokenised)
        names = {
            p: own if len(own) <= MAX_NAMES else () for p, own in zip(premises, found, strict=True)
        }
        part = cache(_ItemPart)
        texts = [(part(p, names[p], False), part(h, names[p], True)) for p, h in self.parts]
        said = {text: text.said() for text in dict.fromkeys(t for both in texts for t in both)}
        forms = list(dict.fromkeys(each.form for own in said.values() for each in own))
        parses, cut = self._parses(network, forms)
        known = {text: self._understood(text, own, parses, cut) for text, own in said.items()}
        self._keep([(known[premise], known[hypothesis]) for premise, hypothesis in texts])

    def _keep(self, items: list[tuple[_Understood, _Understood]]) -> None:
        self._items = items
        self.premises = [premise.read for premise, _ in items]
        self.hypotheses = [hypothesis.read for _, hypothesis in items]

    def subset(self, places: Sequence[int], network: Network) -> Self:
        part = copy(self)
        part.parts = [self.parts[place] for place in places]
        part._keep([self._items[place] for place in places])
        return part

    def _parses(self, network: Network, forms: list[Form]) -> tuple[dict[Form, Parse], set[Form]]:
        """Each form's reading, and the forms that were cut."""
        encoded, parses = tokenized(self.tokenizer, forms), dict[Form, Parse]()
        lengths = [len(each.tokens) for each in encoded]
        for batch in longest_first(lengths, _TOKENS_PER_PASS):
            states = self._states(network, [encoded[at].tokens for at in batch])
            read = network.added["reader"].read(states, [encoded[at] for at in batch])
            parses.update(zip((forms[at] for at in batch), read, strict=True))
        return parses, {form for form, n in zip(forms, lengths, strict=True) if n == MAX_TOKENS}

    def _understood(
        self, text: _ItemPart, said: list[_Said], parses: Mapping[Form, Parse], cut: set[Form]
    ) -> _Understood:
        """A premise is open only if no sentence can be saying that it is complete."""
        uses, size = Counter(each.form for each in said), len(text.names)
        own = {form: parses[form] for form in uses}
        about_pairs = [each for each in said if len(set(each.variables)) > 1]
        others = (own[each.form] for each in said if len(set(each.variables)) < 2)
        is_open = cued(own, Cue.COMPLETE) < 1 - SURE and all(
            p.cues[Cue.HIDDEN] > 0.5 for p in others
        )
        own = self._in_context(own, uses, size, is_open=is_open)
        facts, doubts = list[Fact](), dict[Form, UnsureReading]()
        least, claims = 1.0, list[tuple[Fact, float]]()
        for each in about_pairs:
            parse = replace(own[each.form], confidence=0.0) if each.form in cut else own[each.form]
            facts += (stated := tuple(each.facts(parse.facts)))
            claims += ((fact, p) for claim, p in parse.claims for fact in each.facts([claim]))
            confidence = parse.least_confidence
            least = min(least, parse.confidence if parse.claims else confidence)
            if confidence < SURE and each.form not in doubts:
                doubts[each.form] = UnsureReading(
                    each.sentence, each.form[0], confidence, stated, text.names, ()
                )
        read = Read.of(
            size,
            ((2 * fact.meaning, fact.x, fact.y, *fact.given) for fact in facts),
            is_cut=not cut.isdisjoint(uses),
            is_hidden=cued(own, Cue.HIDDEN) > 0.5,
            is_open=is_open,
        )
        return _Understood(read, doubts, least, claims)

    def prediction_batches(self) -> list[list[BatchRow]]:
        def is_understood(item: int) -> bool:
            return all(part.confidence >= self.SURE_ENOUGH for part in self._items[item])

        batches = (
            [kept for row in batch if (kept := tuple(filter(is_understood, row)))]
            for batch in super().prediction_batches()
        )
        return list(filter(None, batches))

    def doubts(self) -> list[UnsureReading]:
        """The unsure readings, one for each masked sentence, with the names that it had first."""
        found: dict[Form, tuple[UnsureReading, list[int]]] = {}
        for item, (premise, hypothesis) in enumerate(self._items):
            for form, doubt in (*premise.doubts.items(), *hypothesis.doubts.items()):
                found.setdefault(form, (doubt, []))[1].append(item)
        return [replace(doubt, items=tuple(items)) for doubt, items in found.values()]


class FormerReading(Reading):
    """How models with the layout "structured-2" read: each sentence alone, and always answering."""

    SURE_ENOUGH = 0.0

    @staticmethod
    def _readers(width: int) -> dict[str, nn.Module]:
        return {"reader": SentenceReader(width, has_cues=False)}

    def _states(self, network: Network, batch: list[tuple[int, ...]]) -> Tensor:
        tokens = padded(batch, network.device)
        return network.token_states(tokens.clamp(min=0), tokens >= 0)

    def _in_context(
        self, parses: dict[Form, Parse], uses: Counter[Form], size: int, *, is_open: bool
    ) -> dict[Form, Parse]:
        return parses


class Structured(Reading, Reasoning):
    NAME = "structured-3"

    def chances(self, network: Network, batch: Sequence[BatchRow]) -> Tensor:
        """Each likely reading of a hypothesis has its say, and doubt matters where they differ."""
        answers = reasoned(network, [self.premises[row[0]] for row in batch]).logits.cpu()
        places = [(row, item) for row, items in enumerate(batch) for item in items]
        claims = [
            (at, row, fact.x, fact.y, fact.meaning, chance)
            for at, (row, item) in enumerate(places)
            for fact, chance in self._items[item][1].claims
        ]
        *numbers, chances = zip(*claims, strict=True)
        at, *cells = torch.tensor(numbers)
        each = answers[tuple(cells)].double().softmax(dim=1)
        weights = each.new_tensor(chances)[:, None]
        votes, mixed = (
            each.new_zeros(len(places), network.classes).index_add(0, at, weights * shares)
            for shares in (each == each.amax(dim=1, keepdim=True), each)
        )
        mixed[votes.amax(dim=1) < self.SURE_ENOUGH] = nan
        return mixed / mixed.sum(dim=1, keepdim=True)
