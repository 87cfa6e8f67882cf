"""Whether a problem's statements can all hold, and whether it is beyond the solver.

The solver's "yes" and "no" are proofs. Its "undetermined" only says that it found none, so that
verdict is given out only once it has been proved too.
"""

from functools import lru_cache

from causeprobe.core.errors import InputError
from causeprobe.graphs.bits import members
from causeprobe.tasks.effects.problem import EffectsProblem
from causeprobe.tasks.effects.solver.answers import Doubt
from causeprobe.tasks.effects.solver.identification import MAX_SUMMED
from causeprobe.tasks.effects.solver.numeric import box_of
from causeprobe.tasks.effects.solver.solving import derive

_ONE_CASE = (
    "The solver cannot use probabilities for what would have happened in one case; give equations "
    'instead, such as "Y = X or Z."'
)
_IDENTIFIED = (
    "The graph identifies this effect, but by none of the solver's formulas (adjustment, the front "
    f"door, an instrument), which sum over {MAX_SUMMED} variables at most; merge some variables, "
    "or use a tool for the do-calculus."
)
_UNDERIVED = (
    "The figures may settle the question, but not by any of the solver's formulas; give each "
    "variable's probability for each setting of its direct causes."
)


@lru_cache(maxsize=1024)
def can_hold(problem: EffectsProblem) -> bool:
    """Whether some world is known to fit the graph, the figures and the equations."""
    box, parents = box_of(problem), problem.graph.dag.parents
    if any(low > high for low, high in box.values()):
        return False
    are_cells = all([term.given] == [parents[v] for v in members(term.event)] for term in box)
    if not box or (are_cells and not problem.equations):
        return True
    from causeprobe.tasks.effects.solver.witnesses import Worlds  # it needs numpy

    return Worlds(problem).exist()


def check(problem: EffectsProblem, *, is_trusted: bool = False) -> None:
    """Refuse what cannot all hold. ``is_trusted`` figures are known to be those of one world."""
    if (found := derive(problem)).doubt is Doubt.IMPOSSIBLE:
        raise InputError(f"{found.explain().reason}, so not all of it can hold; correct one.")
    if not (is_trusted or can_hold(problem)):
        raise InputError(
            "No world was found in which the graph and all the figures hold; correct them, or "
            "leave out any figure that was worked out from the others and then rounded."
        )


def why_unsolved(problem: EffectsProblem) -> str | None:
    """The cause and the remedy, if the solver has no answer and the text may still have one."""
    why = (found := derive(problem)).doubt
    if why in (None, Doubt.TIE, Doubt.ROUNDING):  # a range proves the last
        return None
    if why is Doubt.EVIDENCE:
        return _ONE_CASE if problem.figures else None
    if why is Doubt.IDLE:
        return found.explain().reason
    if not (problem.figures or problem.equations):
        return None
    from causeprobe.tasks.effects.solver.witnesses import Worlds

    if Worlds(problem).disagree():
        return None
    return _IDENTIFIED if why is Doubt.MISSING and not found.explain().estimand else _UNDERIVED
