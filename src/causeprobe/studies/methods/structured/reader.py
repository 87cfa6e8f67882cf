"""What a masked sentence states: which of its mentions form a pair, with what meaning and given
which others."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, inf

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, gelu
from transformers import PreTrainedTokenizerBase

from causeprobe.studies.encoders.layout import MAX_TOKENS, gather, padded
from causeprobe.studies.glosses import DEPENDENT, INDEPENDENT, ROLES, Cue, Fact, Gloss, Place
from causeprobe.studies.methods.structured.masking import mask

_MEANINGS = 16
_WIDTH = 192
_FARTHEST = 6
_SMOOTHING = 0.02
_CLAIMS = 4  # the readings of a hypothesis that are kept
_NEVER = -1e4
_NONE, _ONE, _SEVERAL = range(3)


@dataclass(frozen=True)
class TokenizedSentence:
    """A masked sentence. ``mentions`` are places in ``tokens``, equal for one variable."""

    tokens: tuple[int, ...]
    mentions: tuple[int, ...]
    place: Place


Form = tuple[str, tuple[int, ...], Place]
"""All that a reading depends on: a template, where its mentions are, and its place."""


def tokenized(tokenizer: PreTrainedTokenizerBase, forms: Sequence[Form]) -> list[TokenizedSentence]:
    if not forms:
        return []
    encoded = tokenizer([form[0] for form in forms], truncation=True, max_length=MAX_TOKENS)
    ids = encoded["input_ids"]
    found = []
    for number, (_, places, place) in enumerate(forms):
        tokens = (encoded.char_to_token(number, at) for at in places)
        mentions = tuple(token for token in tokens if token is not None)
        found.append(TokenizedSentence(tuple(ids[number]), mentions, place))
    return found


@dataclass(frozen=True)
class Lesson:
    """A gloss for the reader. Its facts are about mentions, and each mention has a role."""

    sentence: TokenizedSentence
    facts: tuple[Fact, ...]
    roles: tuple[int, ...]
    cues: tuple[Cue, ...]


def lessons(tokenizer: PreTrainedTokenizerBase, glosses: Sequence[Gloss]) -> list[Lesson]:
    masked = [(gloss, mask(gloss.text, gloss.names)) for gloss in glosses]
    batch = tokenized(tokenizer, [(m.template, m.places, gloss.place) for gloss, m in masked])
    found = []
    for sentence, (gloss, m) in zip(batch, masked, strict=True):
        at = m.starts.index
        facts = (Fact(f.meaning, at(f.x), at(f.y), tuple(map(at, f.given))) for f in gloss.facts)
        roles = (gloss.roles.get(start, 0) for start in m.starts)
        found.append(Lesson(sentence, tuple(facts), tuple(roles), gloss.cues))
    return found


@dataclass(frozen=True)
class Parse:
    """A sentence's facts about its mentions, and the probability of each ``Cue``.

    ``confidence`` is that of the least sure choice. For a sentence that states one independence or
    dependence it leaves that choice out, and ``leaning`` has the log-odds of independence. For a
    hypothesis it leaves out the kind of claim, and ``claims`` has each likely one, the best first.
    """

    facts: tuple[Fact, ...]
    confidence: float
    leaning: float | None = None
    cues: tuple[float, ...] = (0.0,) * len(Cue)
    claims: tuple[tuple[Fact, float], ...] = ()

    @property
    def least_confidence(self) -> float:
        """That of the least sure choice of all."""
        odds = inf if self.leaning is None else abs(self.leaning)
        return min(self.confidence, 1 / (1 + exp(-odds)), *(p for _, p in self.claims[:1]))


@dataclass(frozen=True)
class _Scores:
    """The reader's logits. ``links`` is ``[sentence, x, y]``, with each pair once and x first."""

    counts: Tensor
    links: Tensor
    pairs: Tensor
    mentions: Tensor
    roles: Tensor
    cues: Tensor


class SentenceReader(nn.Module):
    """It reads a batch's token ``states``, which lie end to end. A former layout has no cues."""

    def __init__(self, encoder_width: int, *, has_cues: bool = True) -> None:
        super().__init__()
        self.sentence = nn.Linear(encoder_width, _WIDTH)
        self.mention = nn.Linear(encoder_width, 3 * _WIDTH)
        self.distance = nn.Embedding(2 * _FARTHEST + 1, _WIDTH)
        self.place = nn.Embedding(len(Place), _WIDTH)
        nn.init.zeros_(self.distance.weight)
        self.role = nn.Linear(encoder_width, ROLES)
        self.count = nn.Linear(_WIDTH, 3)
        self.link = nn.Linear(_WIDTH, 1)
        self.meaning = nn.Linear(_WIDTH, 2 * _MEANINGS)
        self.given = nn.Linear(_WIDTH, 1)
        self.cue = nn.Linear(_WIDTH, len(Cue)) if has_cues else None

    def _scores(self, states: Tensor, batch: Sequence[TokenizedSentence]) -> _Scores:
        device = self.link.weight.device
        tokens = padded((sentence.tokens for sentence in batch), device)
        places = padded((sentence.mentions or (-1,) for sentence in batch), device)
        present = tokens >= 0
        at, lengths = places.clamp(min=0), present.sum(dim=1)
        mentioned = gather(states, (lengths.cumsum(0) - lengths)[:, None] + at)
        totals = states.new_zeros(len(batch), states.size(1))
        totals = totals.index_add(0, present.nonzero()[:, 0], states)
        whole = self.sentence(totals / lengths[:, None])
        where = self.place(tokens.new_tensor([sentence.place for sentence in batch]))
        x, y, mentions = self.mention(mentioned).chunk(3, dim=-1)
        order = torch.arange(places.size(1), device=device)
        apart = self.distance((order - order[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST)
        x, y = x[:, :, None], y[:, None]
        pairs = gelu(whole[:, None, None] + x + y + x * y + apart)
        links = self.link(pairs + pairs.transpose(1, 2))[..., 0]
        variables = tokens.gather(1, at)
        possible = (order[:, None] < order) & (places >= 0)[:, None]
        possible &= variables[:, :, None] != variables[:, None]
        links, counts = links.masked_fill(~possible, _NEVER), self.count(gelu(whole + where))
        cues = self.cue(gelu(whole)) if self.cue else whole.new_full((len(batch), len(Cue)), _NEVER)
        return _Scores(counts, links, pairs, mentions, self.role(mentioned), cues)

    def _of_pairs(
        self,
        scores: _Scores,
        batch: Sequence[TokenizedSentence],
        chosen: Sequence[tuple[int, int, int]],
    ) -> tuple[Tensor, Tensor]:
        """For each (sentence, x, y): logits ``[meaning, backwards]``, and one for each mention."""
        device = scores.links.device
        row, x, y = torch.tensor(chosen, dtype=torch.long, device=device).reshape(-1, 3).T
        role = torch.tensor([int(s.place is Place.HYPOTHESIS) for s in batch], device=device)[row]
        both = torch.stack([scores.pairs[row, x, y], scores.pairs[row, y, x]], dim=1)
        order = torch.arange(scores.mentions.size(1), device=device)
        apart = self.distance((order - x[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST)
        meanings = self.meaning(both).unflatten(-1, (2, _MEANINGS))
        meanings = meanings[torch.arange(len(row), device=device), :, role].transpose(1, 2)
        given = self.given(gelu(both.mean(1, keepdim=True) + scores.mentions[row] + apart))
        sizes = torch.tensor([len(s.mentions) for s in batch], device=device)[row]
        is_other = (order < sizes[:, None]) & (order != x[:, None]) & (order != y[:, None])
        return meanings, given[..., 0].masked_fill(~is_other, _NEVER)

    def loss(self, states: Tensor, taught: Sequence[Lesson]) -> Tensor:
        """The loss for facts and cues, and for the mentions' roles, which speed learning up."""
        batch, stated = [each.sentence for each in taught], [each.facts for each in taught]
        roles = (each.roles or (-1,) for each in taught)
        is_cued = torch.tensor([[float(cue in each.cues) for cue in Cue] for each in taught])
        scores = self._scores(states, batch)
        facts = [(row, fact) for row, own in enumerate(stated) for fact in own]
        chosen = [(row, min(f.x, f.y), max(f.x, f.y)) for row, f in facts]
        meanings, given = self._of_pairs(scores, batch, chosen)
        is_linked, is_given = torch.zeros(scores.links.shape), torch.zeros(given.shape)
        for number, (_, fact) in enumerate(facts):
            is_linked[chosen[number]] = is_given[number, list(fact.given)] = 1
        readings = [2 * fact.meaning + (fact.y < fact.x) for _, fact in facts]
        counts = [min(len(own), _SEVERAL) for own in stated]
        device = given.device
        choices = (
            cross_entropy(
                logits,
                torch.tensor(targets, dtype=torch.long, device=device),
                reduction="sum",
                label_smoothing=_SMOOTHING,
            )
            for logits, targets in ((meanings.flatten(1), readings), (scores.counts, counts))
        )
        flags = (
            binary_cross_entropy_with_logits(logits, targets.to(device), reduction="sum")
            for logits, targets in (
                (scores.links, is_linked),
                (given, is_given),
                (scores.cues, is_cued),
            )
        )
        miscast = cross_entropy(
            scores.roles.flatten(0, 1),
            padded(roles, device).flatten(),
            ignore_index=-1,
            reduction="sum",
        )
        return (sum(choices) + 0.5 * (sum(flags) + miscast)) / len(batch)

    def read(self, states: Tensor, batch: Sequence[TokenizedSentence]) -> list[Parse]:
        scores = self._scores(states, batch)
        chosen: list[tuple[int, int, int]] = []
        confidences = []
        for row, sentence in enumerate(batch):
            count = scores.counts[row].softmax(dim=0)
            pairs, confidence = _linked(scores.links[row], count, sentence.place)
            chosen += [(row, x, y) for x, y in pairs]
            confidences.append(confidence)
        meanings, given = self._of_pairs(scores, batch, chosen)
        facts: list[list[Fact]] = [[] for _ in batch]
        leanings, claims = dict[int, float](), dict[int, tuple[tuple[Fact, float], ...]]()
        counts = Counter(row for row, _, _ in chosen)
        for (row, x, y), logits, chances in zip(chosen, meanings, given.sigmoid(), strict=True):
            likeliest = logits.flatten().softmax(dim=0).topk(_CLAIMS)
            others = tuple((chances > 0.5).nonzero()[:, 0].tolist())
            readings = tuple(
                (Fact(number // 2, *((y, x) if number % 2 else (x, y)), others), chance)
                for chance, number in zip(*(part.tolist() for part in likeliest), strict=True)
            )
            fact, sure = readings[0]
            facts[row].append(fact)
            if batch[row].place is Place.HYPOTHESIS:
                claims[row], sure = readings, 1.0
            elif fact.meaning <= DEPENDENT and counts[row] == 1:
                sides = logits.logsumexp(dim=1)
                leanings[row] = float(sides[INDEPENDENT] - sides[DEPENDENT])
                sure = float(sides.softmax(dim=0)[: DEPENDENT + 1].sum())
            sure = min(sure, float(chances.maximum(1 - chances).min()))
            confidences[row] = min(confidences[row], sure)
        return [
            Parse(tuple(facts[at]), confidences[at], leanings.get(at), (*cues,), claims.get(at, ()))
            for at, cues in enumerate(scores.cues.sigmoid().tolist())
        ]


def _linked(links: Tensor, counts: Tensor, place: Place) -> tuple[list[tuple[int, int]], float]:
    """The pairs that a sentence is about, and how sure that is. A hypothesis is about one."""
    count, sure = int(counts.argmax()), float(counts.max())
    if place is Place.HYPOTHESIS:
        count, sure = _ONE, 1.0
    if count == _NONE or links.max() <= _NEVER:
        return [], sure
    linked = (links > 0).nonzero().tolist()
    if len(linked) == 1:  # one fact or several, the reading is the same
        sure = max(sure, 1 - float(counts[_NONE]))
    if count == _SEVERAL and linked:
        return [(x, y) for x, y in linked], min(sure, float(links.abs().min().sigmoid()))
    best = links.flatten().softmax(dim=0)
    return [divmod(int(best.argmax()), len(links))], min(sure, float(best.max()))
