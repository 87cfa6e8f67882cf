"""The solver's derivation for a training item, as targets that a model can be taught."""

from functools import lru_cache
from itertools import accumulate

from causeprobe.core.errors import InputError
from causeprobe.core.text import sentence_numbers
from causeprobe.graphs.dag import Dag
from causeprobe.graphs.equivalence import forced_arrows
from causeprobe.studies.supervision.augmentation import Varied
from causeprobe.studies.supervision.signals import Steps
from causeprobe.tasks.entailment.language.document import Passage
from causeprobe.tasks.entailment.language.wordings import Relation
from causeprobe.tasks.entailment.solver.claims import DAG_CLAIMS, Hypothesis
from causeprobe.tasks.entailment.solver.fits import ClassFits


def steps_for(row: Varied, *, derived: bool) -> Steps:
    """What a hypothesis asks, if it can be read. ``derived`` adds the way to its label."""
    if not (derived or row.problem):
        return Steps(row.item, ("", ""), (False,) * len(DAG_CLAIMS))
    if derived and row.problem and row.problem.passage.premise.is_extended:
        raise InputError(
            "This method learns the steps of the PC algorithm, which do not settle items "
            "with hidden causes or experiments; choose another, such as augmented."
        )
    if not row.problem or (derived and not row.fits):
        raise InputError(
            f"The solver has no steps for training item {row.item.id}, whose premise is "
            "unreadable, open or inconsistent; remove such items, which `causeprobe audit` "
            "lists, or choose another method."
        )
    passage, asked = row.problem.passage, row.problem.question.sentence
    x, y = asked.variables
    claim = tuple(asked.row.claim is claim for claim in DAG_CLAIMS)
    way = (_evidence(passage, x, y), _facts(row.fits, x, y)) if derived and row.fits else ((), ())
    return Steps(row.item, (passage.names[x], passage.names[y]), claim, *way)


@lru_cache(maxsize=64)
def _facts(fits: ClassFits, x: int, y: int) -> tuple[bool, ...]:
    """The skeleton, colliders and forced arrows at a pair, then what each claim comes to."""
    pattern, arrows = fits.pattern, _arrows(fits)
    orders = (x, y), (y, x)
    return (
        bool(pattern.neighbours[x] >> y & 1),
        any(parents >> x & parents >> y & 1 for parents in pattern.colliding),
        *(bool(pattern.colliding[v] >> u & 1) for u, v in orders),
        *(bool(pattern.colliding[v]) for v in (x, y)),
        *(bool(arrows.parents[v]) for v in (x, y)),
        *(any(parents >> v & 1 for parents in arrows.parents) for v in (x, y)),
        *(
            fits.entails(Hypothesis(claim, *pair))
            for claim in DAG_CLAIMS
            for pair in orders[: 1 + claim.has_direction]
        ),
    )


@lru_cache(maxsize=1)
def _arrows(fits: ClassFits) -> Dag:
    edges = [(arrow.cause, arrow.effect) for arrow in forced_arrows(fits.pattern)]
    return Dag.from_edges(fits.dag.size, edges)


def _evidence(passage: Passage, x: int, y: int) -> tuple[int, ...]:
    """The independences that separate X from Y, which decide the skeleton; then those that separate
    either from some variable, and those that are given either, which decide the colliders."""
    sides, given = _independences(passage)
    return sides[x] & sides[y], sides[x], sides[y], given[x], given[y]


@lru_cache(maxsize=1)
def _independences(passage: Passage) -> tuple[list[int], list[int]]:
    sides, given = [0] * len(passage.names), [0] * len(passage.names)
    for line, place in zip(passage.lines, line_places(passage), strict=True):
        for order, variable in enumerate(line.variables if line.row.independent else ()):
            (sides if order < 2 else given)[variable] |= 1 << place
    return sides, given


@lru_cache(maxsize=1)
def line_places(passage: Passage) -> list[int]:
    """Where each statement stands among the ``sentences_of`` the premise's text."""
    written = zip(passage.sentences, passage.ends, strict=True)
    lengths = (len(sentence.text(passage.names)) + len(end) for sentence, end in written)
    starts = zip(passage.sentences, accumulate(lengths, initial=len(passage.lead)), strict=False)
    return sentence_numbers(passage.text, (at for s, at in starts if isinstance(s.row, Relation)))
