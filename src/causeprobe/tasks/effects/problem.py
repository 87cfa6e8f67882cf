"""What an item states and asks, whatever its words. All variables are binary."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from functools import cached_property, lru_cache

from causeprobe.core.errors import InputError, LimitError, quote
from causeprobe.graphs.dag import Dag

MIN_VARIABLES, MAX_VARIABLES = 3, 10
MAX_FIGURES = 200

Values = tuple[tuple[str, bool], ...]
"""Variables with a value each, such as ``(("X", True), ("Z", False))``."""


def check_sizes(sizes: Collection[int]) -> None:
    """Refuse numbers of variables that no generated item can have."""
    if not MIN_VARIABLES <= min(sizes, default=0) <= max(sizes) <= MAX_VARIABLES:
        raise LimitError(
            f"The effects task has from {MIN_VARIABLES} to {MAX_VARIABLES} variables; "
            "give --variables in that range."
        )


class QueryType(StrEnum):
    """The names are CLadder's. X is the treatment and Y the outcome."""

    MARGINAL = "marginal"  # P(Y) - 1/2
    CORRELATION = "correlation"  # P(Y | X) - P(Y | not X)
    EXPLAINING_AWAY = "exp_away"  # the same among those with the evidence
    ATE = "ate"  # P(Y | do(X)) - P(Y | do(not X))
    ADJUSTMENT = "backadj"  # is the first set a valid adjustment set, and the second not?
    COLLIDER_BIAS = "collider_bias"  # does X affect Y, whatever is seen given the evidence?
    ETT = "ett"  # the average effect among those with X
    NDE = "nde"  # Y(X, M(not X)) - Y(not X, M(not X)), on average
    NIE = "nie"  # Y(not X, M(X)) - Y(not X, M(not X)), on average
    COUNTERFACTUAL = "det-counterfactual"  # Y(X = setting) - 1/2, for one with the evidence

    @cached_property
    def rung(self) -> int:
        """1 for seeing, 2 for doing and 3 for imagining."""
        return min(3, 1 + list(QueryType).index(self) // 3)


class SetTest(StrEnum):
    """What a question of the type ``backadj`` asks of its first set."""

    BETTER = "better"  # valid, while the second set is not
    VALID = "valid"
    BACK_DOOR = "back door"  # valid by Pearl's criterion, which bars all that X affects
    BLOCKS = "blocks"  # it closes every path that enters X
    NEEDED = "needed"  # no valid set lacks it
    ADVISED = "advised"  # needed, or valid where the empty set is not


SELECTING = (QueryType.EXPLAINING_AWAY, QueryType.COLLIDER_BIAS)
NATURAL = (QueryType.NDE, QueryType.NIE)


@dataclass(frozen=True, slots=True)
class Graph:
    """``arrows`` lead from cause to effect. ``dag`` numbers the variables as ``names``."""

    names: tuple[str, ...]
    arrows: tuple[tuple[str, str], ...]
    hidden: frozenset[str] = frozenset()
    dag: Dag = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        if len(self.names) > MAX_VARIABLES:
            raise LimitError(
                f"The graph has {len(self.names):,} variables, past the limit of "
                f"{MAX_VARIABLES}; leave out those that the question does not need."
            )
        edges = frozenset((self.index(cause), self.index(effect)) for cause, effect in self.arrows)
        for name in self.hidden:
            self.index(name)
        try:
            object.__setattr__(self, "dag", _dag(len(self.names), edges))
        except ValueError:
            raise InputError("The direct effects form a cycle; remove one of them.") from None

    @classmethod
    def of(
        cls,
        arrows: Iterable[tuple[str, str]],
        hidden: Iterable[str] = (),
        others: Iterable[str] = (),
    ) -> "Graph":
        """The variables are those that ``arrows`` name, by first mention, and any ``others``."""
        distinct = tuple(dict.fromkeys(arrows))
        names = dict.fromkeys([*(name for arrow in distinct for name in arrow), *others])
        return cls(tuple(names), distinct, frozenset(hidden))

    def index(self, name: str) -> int:
        if name not in self.names:
            raise InputError(
                f"{quote(name)} is not in the graph, which has {quote(', '.join(self.names))}; "
                "name each variable in one way."
            )
        return self.names.index(name)


_dag = lru_cache(maxsize=4096)(Dag.from_edges)


@dataclass(frozen=True, slots=True)
class Figure:
    """P(``event`` | ``given``) is ``value`` when rounded, so within ``bounds``."""

    event: Values
    given: Values
    value: Fraction
    bounds: tuple[Fraction, Fraction]
    number: str = field(default="", compare=False)
    """As it was printed."""

    @classmethod
    def printed(cls, event: Values, given: Values, number: str) -> "Figure":
        """``number`` was rounded to its last digit, unless it is a fraction or a plain 0 or 1.

        >>> figure = Figure.printed((("Y", True),), (), "26%")
        >>> [float(end) for end in figure.bounds]
        [0.255, 0.265]
        """
        return cls(event, given, *_value_and_bounds(number), number)


@lru_cache(maxsize=1024)
def _value_and_bounds(number: str) -> tuple[Fraction, tuple[Fraction, Fraction]]:
    digits = number.removesuffix("%").strip()
    scale = 100 if number.endswith("%") else 1
    value = Fraction(digits) / scale
    if not 0 <= value <= 1:
        raise InputError(f"{quote(number)} is no probability; give one from 0% to 100%.")
    decimals = len(digits.partition(".")[2])
    is_certain = scale == 1 and not decimals
    margin = Fraction(0 if is_certain else 1, 2 * scale * 10**decimals)
    return value, (max(value - margin, Fraction(0)), min(value + margin, Fraction(1)))


@dataclass(frozen=True, slots=True)
class Equation:
    """``variable`` is ``value`` just when all ``causes`` hold or, without ``needs_all``, any.

    Any other function has ``rows`` instead: the values of the causes at which it holds.
    """

    variable: str
    causes: Values
    needs_all: bool = True
    value: bool = True
    rows: frozenset[tuple[bool, ...]] | None = None


@dataclass(frozen=True, slots=True)
class Query:
    """The answer is yes when ``sign`` times the quantity of ``type`` is positive.

    So -1 asks "is it lower?", "would Y be absent?" or "does X not affect Y?". ``evidence`` is
    what is selected on or was observed. ``mediators`` are M; none stands for all of them.
    ``sets`` are the candidates for adjustment. ``setting`` is X's counterfactual value.
    """

    type: QueryType
    treatment: str
    outcome: str
    sign: int = 1
    evidence: Values = ()
    mediators: tuple[str, ...] = ()
    sets: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    setting: bool = True
    test: SetTest = SetTest.BETTER


@dataclass(frozen=True, slots=True)
class EffectsProblem:
    graph: Graph
    query: Query
    figures: tuple[Figure, ...] = ()
    equations: tuple[Equation, ...] = ()

    def __post_init__(self) -> None:
        if len(self.figures) > MAX_FIGURES:
            raise LimitError(
                f"The text gives {len(self.figures):,} probabilities, past the limit of "
                f"{MAX_FIGURES}; leave out those that the question does not need."
            )

    @property
    def is_rounded(self) -> bool:
        return any(figure.bounds[0] != figure.bounds[1] for figure in self.figures)

    def exact(self) -> "EffectsProblem":
        """With each figure just as it is printed."""
        figures = (replace(figure, bounds=(figure.value,) * 2) for figure in self.figures)
        return replace(self, figures=tuple(figures))

    def renamed(self, new: Mapping[str, str]) -> "EffectsProblem":
        def names(old: Iterable[str]) -> tuple[str, ...]:
            return tuple(new[name] for name in old)

        def values(old: Values) -> Values:
            return tuple((new[name], value) for name, value in old)

        graph, query = self.graph, self.query
        arrows = tuple((new[cause], new[effect]) for cause, effect in graph.arrows)
        return EffectsProblem(
            Graph(names(graph.names), arrows, frozenset(names(graph.hidden))),
            replace(
                query,
                treatment=new[query.treatment],
                outcome=new[query.outcome],
                evidence=values(query.evidence),
                mediators=names(query.mediators),
                sets=(names(query.sets[0]), names(query.sets[1])),
            ),
            tuple(replace(f, event=values(f.event), given=values(f.given)) for f in self.figures),
            tuple(
                replace(e, variable=new[e.variable], causes=values(e.causes))
                for e in self.equations
            ),
        )


@dataclass(frozen=True, slots=True)
class ProblemReading:
    """A problem as a reader found it in an item."""

    problem: EffectsProblem
    group: str | None = None
    is_published: bool = True
    """Whether it opens as a benchmark's items do, whose figures are a world's, rounded."""
    disagreement: str | None = None
    """How the other fields of its row differ from its text."""
    is_prose: bool = False
