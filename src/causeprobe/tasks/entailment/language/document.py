"""An item as structure that remembers its wording, so that it can be edited and written back."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Generic, TypeVar

from causeprobe.graphs.bits import mask_of
from causeprobe.tasks.entailment.language.wordings import (
    Assertion,
    Completeness,
    Confounding,
    Opening,
    Relation,
    ResultForm,
)
from causeprobe.tasks.entailment.solver.claims import Hypothesis
from causeprobe.tasks.entailment.solver.statements import Experiment, Premise, Scope, Statement

_Row = TypeVar("_Row", covariant=True)


@dataclass(frozen=True)
class Sentence(Generic[_Row]):
    """One sentence as it was written, with ``{i}`` in place of the name of ``variables[i]``.

    A statement's variables are X, Y and then the conditioning set. ``core`` is the part of the
    template that ``row`` accounts for, and ``connective`` an opening word such as "However, ".
    """

    row: _Row
    template: str
    variables: tuple[int, ...]
    core: str = ""
    connective: str = ""

    def text(self, names: Sequence[str]) -> str:
        return self.connective + _filled(self.template, self.variables, tuple(names))

    def bare(self, names: Sequence[str]) -> str:
        """On one line and without its connective, to be quoted elsewhere."""
        return " ".join(self.text(names).removeprefix(self.connective).split())

    def about(self, variables: Iterable[int]) -> "Sentence[_Row]":
        """The same words about other variables."""
        return Sentence(self.row, self.template, tuple(variables), self.core, self.connective)


@lru_cache(maxsize=1 << 15)
def _filled(template: str, variables: tuple[int, ...], names: tuple[str, ...]) -> str:
    return template.format(*[names[v] for v in variables])


Line = Sentence[Relation]
Trial = Sentence[ResultForm]
Evidence = Sentence[Relation | ResultForm]
AnySentence = Sentence[Opening | Confounding | Completeness | Relation | ResultForm]


@lru_cache(maxsize=1 << 15)
def _statement(variables: tuple[int, ...], independent: bool) -> Statement:
    x, y, *given = variables
    return Statement(min(x, y), max(x, y), mask_of(given), independent)


@dataclass(frozen=True, eq=False)
class Passage:
    """A premise: ``lead``, then each sentence followed by its entry in ``ends``.

    Passages compare by identity, which makes them cheap keys for work done once for each premise.
    One that ``is_restated`` has the meaning of a typed text, and none of its wording.
    """

    names: tuple[str, ...]
    lead: str
    sentences: tuple[AnySentence, ...]
    ends: tuple[str, ...]
    is_restated: bool = False

    @cached_property
    def text(self) -> str:
        written = zip(self.sentences, self.ends, strict=True)
        return self.lead + "".join([sentence.text(self.names) + end for sentence, end in written])

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        """The sentences that are statements."""
        return tuple(s for s in self.sentences if isinstance(s.row, Relation))  # type: ignore[misc]

    @cached_property
    def trials(self) -> tuple[Trial, ...]:
        """The sentences that report experiments."""
        return tuple(s for s in self.sentences if isinstance(s.row, ResultForm))  # type: ignore[misc]

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return *self.lines, *self.trials

    @cached_property
    def is_declared(self) -> bool:
        return any(isinstance(s.row, Opening) for s in self.sentences)

    @cached_property
    def premise(self) -> Premise:
        scopes = (s.row.scope for s in self.sentences if isinstance(s.row, Completeness))
        statements = tuple([_statement(s.variables, s.row.independent) for s in self.lines])
        hidden = any(isinstance(s.row, Confounding) for s in self.sentences)
        results = (Experiment(t.variables[0], t.variables[1], t.row.changes) for t in self.trials)
        scope = next(scopes, Scope.OPEN)
        return Premise(len(self.names), statements, scope, hidden, tuple(results))

    def with_evidence(self, evidence: Iterable[Evidence]) -> "Passage":
        """The same passage with other sentences in the places of its own ``evidence``."""
        new, count = list(evidence), len(self.lines)
        queues: dict[type, Iterator[Evidence]] = {
            Relation: iter(new[:count]),
            ResultForm: iter(new[count:]),
        }
        sentences = (
            next(queues[type(s.row)]) if type(s.row) in queues else s for s in self.sentences
        )
        return replace(self, sentences=tuple(sentences))


@dataclass(frozen=True)
class Question:
    """A hypothesis, or the pair task's question."""

    lead: str
    sentence: Sentence[Assertion]
    end: str

    @cached_property
    def hypothesis(self) -> Hypothesis | None:
        claim = self.sentence.row.claim
        return Hypothesis(claim, *self.sentence.variables) if claim else None

    def text(self, names: Sequence[str]) -> str:
        return self.lead + self.sentence.text(names) + self.end


@dataclass(frozen=True, slots=True)
class Problem:
    """``is_typed`` if it was read from words that the table of wordings does not have."""

    passage: Passage
    question: Question
    is_typed: bool = False

    @property
    def text(self) -> str:
        return self.passage.text + self.question.text(self.passage.names)
