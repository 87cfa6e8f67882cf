"""An item: the premise that its text gives, and the true DAG that its cells hide."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache

from causeprobe.core.errors import InputError, LimitError, ParseError, quote
from causeprobe.core.items import Item
from causeprobe.graphs.dag import Dag
from causeprobe.graphs.equivalence import Pattern
from causeprobe.tasks.discovery.game import State
from causeprobe.tasks.discovery.moves import Arrows, read_arrows
from causeprobe.tasks.entailment.language.document import Passage
from causeprobe.tasks.entailment.language.parser import parse_premise
from causeprobe.tasks.entailment.language.wordings import plain_assertion
from causeprobe.tasks.entailment.solver.claims import Claim
from causeprobe.tasks.entailment.solver.fits import ClassFits
from causeprobe.tasks.entailment.solver.fitting import fit
from causeprobe.tasks.entailment.solver.statements import Premise, Scope

SIZES = range(3, 13)
TRUTH = "arrows"
"""The column that holds the true DAG."""
SPARE_TURNS = 2
"""Besides a turn for each variable, there is one for the answer and one for a slip."""
ARROW = plain_assertion(Claim.DIRECT)
"""An arrow as a claim, since the entailment task's probes and writer take whole problems."""

MAX_TURNS = SIZES[-1] + SPARE_TURNS

_REQUEST = "Find every arrow in at most {} turns."
REQUEST = re.compile(re.escape(_REQUEST).replace(r"\{\}", r"(\d{1,4})"))
_PREMISE = re.compile(rf"\bPremise:.*?(?= {REQUEST.pattern}|$)", re.MULTILINE)


@dataclass(frozen=True)
class World:
    """The variables' ``names``, the DAGs that fit the premise, and the one that is true."""

    names: tuple[str, ...]
    start: State
    truth: Dag
    turns: int
    """The most replies in an episode."""


def write_item(passage: Passage, turns: int | None = None) -> str:
    request = _REQUEST.format(turns or len(passage.names) + SPARE_TURNS)
    return f"{' '.join(passage.text.split())}\n{request}"


def turns_in(text: str) -> int:
    """The most replies, as the item tells the model."""
    return int(request[1]) if (request := REQUEST.search(text)) else MAX_TURNS


def passage_in(text: str) -> Passage:
    """The premise of an item, which is one line."""
    if not ((line := _PREMISE.search(text)) and REQUEST.search(text)):
        raise ParseError(
            f'A discovery item has a line that opens with "Premise:", and then '
            f'"{_REQUEST.format("N")}"; write both.'
        )
    if isinstance(passage := parse_premise(line[0]), str):
        raise ParseError(passage)
    if (size := len(passage.names)) > SIZES[-1]:
        raise LimitError(f"This item has {size} variables and the limit is {SIZES[-1]}; use fewer.")
    if not 2 <= turns_in(text) <= MAX_TURNS:
        raise LimitError(f"An item allows 2 to {MAX_TURNS} turns; give a number in that range.")
    if passage.trials:
        raise InputError("An item's premise gives no results of interventions; leave them out.")
    return passage


def member_of(premise: Premise) -> Dag:
    """One of the DAGs that fit the statements."""
    if premise.hidden:
        raise InputError(
            "With hidden causes no experiments settle the DAG; leave that sentence out."
        )
    if premise.scope is Scope.OPEN:
        raise InputError(
            "Interventions show directions only, so the premise must list every independence; "
            'if it does, add "There are no other independences."'
        )
    if not isinstance(fits := fit(replace(premise, experiments=())), ClassFits):
        raise InputError("No DAG fits the premise, since its statements clash; check them.")
    return fits.dag


@lru_cache(maxsize=1 << 14)
def opening_of(text: str) -> tuple[tuple[str, ...], Dag, State]:
    """All that an item's text tells: the names, a DAG that fits, and all that do."""
    passage = passage_in(text)
    member = member_of(passage.premise)
    return passage.names, member, _start(member)


def _start(member: Dag) -> State:
    if not (start := State.of(member)).optimum:
        raise InputError("Only one DAG fits the premise, so there is nothing to find; remove it.")
    return start


@contextmanager
def _naming(item: Item) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"Item {quote(item.id)}: {error}") from None


def world_of(item: Item) -> World:
    with _naming(item):
        return _world(item.text, str((item.cells or {}).get(TRUTH) or ""))


def checked(item: Item) -> Dag:
    """A DAG that fits a file's item. Its true one must fit too, if its columns were kept."""
    with _naming(item):
        if item.cells is None:
            return opening_of(item.text)[1]
    return world_of(item).truth


@lru_cache(maxsize=1 << 14)
def _world(text: str, arrows: str) -> World:
    try:
        names, member, start = opening_of(text)
    except ParseError:  # as after a probe of the user's, which keeps the names and the meaning
        if not arrows:
            raise
        names = tuple(sorted({name.strip() for name in re.split("->|<-|,", arrows)}))
        start = _start(member := _truth(arrows, names))
    if Pattern.of(truth := _truth(arrows, names)) != Pattern.of(member):
        raise InputError(
            f"The true DAG {quote(arrows)} does not fit the premise; mend the column {TRUTH}."
        )
    return World(names, start, truth, turns_in(text))


def _truth(arrows: str, names: Sequence[str]) -> Dag:
    try:
        if isinstance(read := read_arrows(arrows, names), Arrows):
            return Dag.from_edges(len(names), read.edges)
    except ValueError:  # a cycle
        pass
    raise InputError(
        f"The column {TRUTH} holds {quote(arrows)}, which is no DAG on the premise's variables; "
        'give the true one, as in "A -> B, B -> C".'
    )
