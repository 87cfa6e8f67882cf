"""A premise and the results so far, as someone who wants a plan gives them.

"Intervening on A changes B." is a complete list in this task, and says nothing of the other
variables in the entailment task. It is read as complete unless the text shows otherwise.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from causeprobe.core.errors import InputError, LimitError, ParseError
from causeprobe.graphs.bits import members
from causeprobe.tasks.discovery.game import State
from causeprobe.tasks.discovery.partial import Narrowed
from causeprobe.tasks.discovery.prompts import HOW_TO_MOVE
from causeprobe.tasks.discovery.results import RESULT, Result, without_replies
from causeprobe.tasks.discovery.world import ARROW, REQUEST, member_of
from causeprobe.tasks.entailment.language.document import Passage, Problem
from causeprobe.tasks.entailment.language.parser import parse, parse_premise
from causeprobe.tasks.entailment.language.typed.facts import Claimed, Declared, named_in
from causeprobe.tasks.entailment.language.typed.problem import MAX_CHARACTERS
from causeprobe.tasks.entailment.language.typed.sentences import said_in
from causeprobe.tasks.entailment.language.writing import in_plain_words, write_question
from causeprobe.text.words import listing


@dataclass(frozen=True)
class Evidence:
    """``doubtful`` are those of the ``results`` that were read as complete, and need not be."""

    passage: Passage
    results: tuple[Result, ...]
    doubtful: tuple[Result, ...]
    state: Narrowed

    def in_plain_words(self) -> list[str]:
        """What was understood, in sentences that can be read in one way only."""
        observed = tuple(s for s in self.passage.sentences if s not in self.passage.trials)
        problem = Problem(replace(self.passage, sentences=observed), write_question(ARROW, 0, 1))
        return [*in_plain_words(problem)[:-1], *self._results()]

    def _results(self) -> Iterator[str]:
        names = self.passage.names
        for result in self.results:
            lead = f"Intervening on {names[result.target]}"
            changed = listing([names[v] for v in members(result.changed)])
            if result.is_complete(len(names)):
                yield f"{lead} changes {f'only {changed}' if changed else 'nothing'}."
                continue
            yield from [f"{lead} changes at least {changed}."] * bool(changed)
            yield from (f"{lead} does not change {names[v]}." for v in members(result.unchanged))


def read_evidence(text: str) -> Evidence:
    """``text`` may also be a discovery item with the turns so far."""
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"The text has over {MAX_CHARACTERS:,} characters; give one premise.")
    lines = without_replies(text).split("\n")
    told, is_item = REQUEST.subn("", "\n".join(n for n in lines if not n.endswith(HOW_TO_MOVE)))
    passage, has_claim = _passage(RESULT.sub("", told))
    start, trials = State.of(member_of(passage.premise)), passage.premise.experiments
    read = [(said, Result.read(said, passage.names)) for said in RESULT.finditer(told)]
    targets = [result.target for result in {result for _, result in read}]
    results = [Result(t, changes << v, (not changes) << v) for t, v, changes in trials]
    doubtful = []
    for said, result in read:
        is_partial = bool(said["at_least"])
        if said["changed"] and not (is_item or is_partial or said["only"] or said["no_more"]):
            is_partial = bool(trials or has_claim) or targets.count(result.target) > 1
            if result.changed.bit_count() == 1 and not start.after(result.target, result.changed):
                is_partial = True
            if not is_partial and start.undirected[result.target] & result.unchanged:
                doubtful.append(result)
        results.append(replace(result, unchanged=0) if is_partial else result)
    merged = _merged(results)
    if (state := _narrowed(start, merged)) is None:
        raise InputError(
            "No DAG that fits the premise gives these results; check them, and write "
            '"changes at least" where a list is not complete.'
        )
    return Evidence(passage, merged, tuple(doubtful), state)


def _narrowed(start: State, results: tuple[Result, ...]) -> Narrowed | None:
    """What the results leave; None if no DAG gives them."""
    partial = tuple(result for result in results if not result.is_complete(start.size))
    state: Narrowed | None = Narrowed(start.known, start.undirected, partial)
    for result in results:
        if state and result not in partial:
            state = state.after(result.target, result.changed)
    return state if state and state.is_possible else None


def _merged(results: list[Result]) -> tuple[Result, ...]:
    """One for each target."""
    merged: dict[int, Result] = {}
    for new in results:
        old = merged.get(new.target, new)
        merged[new.target] = Result(
            new.target, old.changed | new.changed, old.unchanged | new.unchanged
        )
    return tuple(merged.values())


def _passage(text: str) -> tuple[Passage, bool]:
    """The premise, and whether a hypothesis follows it."""
    if not isinstance(passage := parse_premise(text), str) and passage.is_declared:
        return passage, False
    facts = [fact for said in said_in(text) for fact in said.facts]
    if any(isinstance(fact, Claimed) for fact in facts):
        if not re.search(r"\bhypothesis\b|\?", text, re.IGNORECASE):
            raise InputError(
                'A plan cannot use a statement about causes; give "A causes B" as the result '
                '"Intervening on A changes at least B."'
            )
        return parse(text).passage, True
    for names in (f.names if isinstance(f, Declared) else named_in(f) for f in facts):
        if len(names) > 1:  # the parser takes only whole problems
            return parse(f"{text}\nHypothesis: {names[0]} causes {names[1]}.").passage, False
    raise ParseError(
        'There is no premise; begin with one, as in "Variables: A, B and C. A ⊥ C | B."'
    )
