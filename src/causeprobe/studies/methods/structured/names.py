"""A small learned tagger that finds the names of the variables in a premise."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from random import Random

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, embedding_bag

from causeprobe.studies.encoders.layout import padded
from causeprobe.studies.methods.structured.masking import finder, sentences

Tokenise = Callable[[Iterable[str]], dict[str, list[int]]]

_WORD = re.compile(r"\w+|\S")
_SHAPES = tuple(map(re.compile, (r"\W", r"[A-Z]", r"\w", r".*[\d_].*", r"[A-Z].*", r".*")))
_OUTSIDE, _BEGINS, _CONTINUES = range(3)
_WIDTH = 64
_BLOCKS = 3
_USES = 3
_MOST_COUNTED = 5
_DISGUISED = 0.5  # the largest share of a premise's other words that training replaces
_WORDS_PER_PASS = 8192


@dataclass(frozen=True)
class _Excerpt:
    """Enough of a premise's sentences to show each of its words a few times."""

    text: str
    spans: list[tuple[int, int]]
    words: list[str]

    @classmethod
    def of(cls, premise: str) -> "_Excerpt":
        kept: list[str] = []
        seen: Counter[str] = Counter()
        for sentence in sentences(premise):
            words = _WORD.findall(sentence)
            if any(seen[word] < _USES for word in words):
                kept.append(sentence)
                seen.update(words)
        text = ". ".join(kept) + "."
        return cls(text, [word.span() for word in _WORD.finditer(text)], _WORD.findall(text))

    def tags(self, names: tuple[str, ...]) -> list[int]:
        tags: dict[int, int] = {}
        for found in finder(names).finditer(self.text):
            tags |= dict.fromkeys(range(*found.span()), _CONTINUES) | {found.start(): _BEGINS}
        return [tags.get(start, _OUTSIDE) for start, _ in self.spans]

    def names(self, tags: Sequence[int]) -> tuple[str, ...]:
        """The phrases that are tagged as a name in at least half of the places where they stand."""
        found: list[list[int]] = []
        for (start, end), tag, before in zip(self.spans, tags, [_OUTSIDE, *tags], strict=False):
            if tag == _CONTINUES and before != _OUTSIDE:
                found[-1][1] = end
            elif tag != _OUTSIDE:
                found.append([start, end])
        phrases = [self.text[start:end] for start, end in found]
        votes, spelled = Counter(map(_key, phrases)), {_key(p): p for p in reversed(phrases)}
        while True:
            names = tuple(votes)
            uses = Counter(_key(use[0]) for use in finder(names).finditer(self.text))
            doubtful = [name for name in names if not 0 < uses[name] <= 2 * votes[name]]
            if not doubtful:
                return tuple(spelled[name] for name in names)
            del votes[min(doubtful, key=votes.__getitem__)]


def _key(word: str) -> str:
    return word.lower() if word[1:] else word


class NameTagger(nn.Module):
    """Convolutions over the encoder's word embeddings, with states shared among a word's uses.

    So a word that stands in a list of variables is known as a name wherever else it stands.
    """

    def __init__(self, embedding_width: int) -> None:
        super().__init__()
        self.word = nn.Sequential(nn.LayerNorm(embedding_width), nn.Linear(embedding_width, _WIDTH))
        self.features = nn.Embedding(len(_SHAPES) + _MOST_COUNTED + 3, _WIDTH)
        self.blocks = nn.ModuleList(_Block() for _ in range(_BLOCKS))
        self.tag = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 3))

    def find(
        self, premises: Sequence[str], table: Tensor, tokenise: Tokenise
    ) -> list[tuple[str, ...]]:
        excerpts = list(map(_Excerpt.of, premises))
        size = max(1, _WORDS_PER_PASS // max((len(e.words) for e in excerpts), default=1))
        names = []
        for start in range(0, len(excerpts), size):
            batch = excerpts[start : start + size]
            tags = self(batch, table, tokenise).argmax(dim=-1).tolist()
            names += [excerpt.names(own) for excerpt, own in zip(batch, tags, strict=True)]
        return names

    def loss(
        self,
        premises: Sequence[tuple[str, tuple[str, ...]]],
        table: Tensor,
        tokenise: Tokenise,
        rng: Random,
    ) -> Tensor:
        excerpts = [_Excerpt.of(text) for text, _ in premises]
        tags = padded(
            (e.tags(names) for e, (_, names) in zip(excerpts, premises, strict=True)), table.device
        )
        logits = self(excerpts, table, tokenise, rng).flatten(0, 1)
        return cross_entropy(logits, tags.flatten(), ignore_index=-1, label_smoothing=1e-3)

    def forward(
        self,
        excerpts: Sequence[_Excerpt],
        table: Tensor,
        tokenise: Tokenise,
        rng: Random | None = None,
    ) -> Tensor:
        """``[premise, word, tag]``. With ``rng`` some words get the embedding of a random token.

        Otherwise the tagger would take any word that the glossary lacks for a name.
        """
        tokens = tokenise(_key(word) for excerpt in excerpts for word in excerpt.words)
        bags: list[list[int]] = []
        kinds, features = [], []
        for excerpt in excerpts:
            counts = Counter(map(_key, excerpt.words))
            numbers = {key: len(bags) + number for number, key in enumerate(counts)}
            share = rng.random() * _DISGUISED if rng else 0
            for key in counts:
                is_disguised = rng and len(key) > 3 and rng.random() < share
                bags.append([rng.randrange(len(table))] if rng and is_disguised else tokens[key])
            kinds.append([numbers[_key(word)] for word in excerpt.words])
            features.append(list(_features(excerpt.words, counts)))
        device = table.device
        flat = torch.tensor([token for bag in bags for token in bag], dtype=torch.long)
        offsets = torch.tensor([0, *accumulate(map(len, bags[:-1]))])
        rows = table.detach()[flat.to(device)].cpu()  # older torch has no embedding_bag on MPS
        embedded = self.word(embedding_bag(torch.arange(len(rows)), rows, offsets).to(device))
        kind = padded(kinds, device)
        present, kind = kind >= 0, kind.clamp(min=0)
        states = nn.functional.embedding(kind, embedded)
        for column in range(3):
            own = padded(([row[column] for row in rows] for rows in features), device)
            states = states + self.features(own.clamp(min=0))
        for block in self.blocks:
            states = block(states, kind, present)
        logits: Tensor = self.tag(states)
        return logits


def _features(words: Sequence[str], counts: Counter[str]) -> Iterable[tuple[int, int, int]]:
    """Each word's shape, how often it is used, and whether it is in the first sentence."""
    first = words.index(".")
    for place, word in enumerate(words):
        count = len(_SHAPES) + min(counts[_key(word)], _MOST_COUNTED)
        yield _shape(word), count, len(_SHAPES) + _MOST_COUNTED + 1 + (place < first)


@lru_cache(maxsize=1 << 14)
def _shape(word: str) -> int:
    return next(n for n, pattern in enumerate(_SHAPES) if pattern.fullmatch(word))


class _Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(_WIDTH)
        self.near = nn.Linear(5 * _WIDTH, _WIDTH)
        self.shared = nn.Linear(3 * _WIDTH, _WIDTH)

    def forward(self, states: Tensor, kind: Tensor, present: Tensor) -> Tensor:
        """Mix each word with its neighbours, with its other uses, and with the whole premise."""
        normed = nn.functional.pad(self.norm(states) * present[..., None], (0, 0, 2, 2))
        windows = torch.cat([normed[:, at : at + states.size(1)] for at in range(5)], dim=-1)
        weight = self.near.weight.view(_WIDTH, _WIDTH, 5).mT.flatten(1)  # unfold's backward is slow
        near = nn.functional.linear(windows, weight, self.near.bias).relu() * present[..., None]
        index = kind.flatten()[:, None].expand(-1, _WIDTH)
        pooled = near.new_zeros(int(kind.max()) + 1, _WIDTH)
        pooled = pooled.scatter_reduce(0, index, near.flatten(0, 1), "amax")
        uses, whole = nn.functional.embedding(kind, pooled), near.amax(dim=1, keepdim=True)
        mixed: Tensor = self.shared(torch.cat([near, uses, whole.expand_as(near)], dim=-1))
        return states + mixed
