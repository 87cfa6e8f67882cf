"""The discovery game by plain recursion over a list of DAGs, as a reference."""

from fractions import Fraction
from functools import cache

from causeprobe.graphs.equivalence import equivalent_dags


def changed_by(dag, target):
    return sum(1 << v for v in range(dag.size) if dag.ancestors(v) >> target & 1)


class Plain:
    """Knows only what each intervention changes in each DAG. A state is a frozenset of DAGs."""

    def __init__(self, dags):
        self.start = frozenset(dags)
        self.size = next(iter(self.start)).size
        self.changed = {d: [changed_by(d, v) for v in range(self.size)] for d in self.start}
        self.optimum = cache(self._optimum)

    def results(self, dags, target):
        found = {}
        for dag in dags:
            found.setdefault(self.changed[dag][target], set()).add(dag)
        return {changed: frozenset(each) for changed, each in found.items()}

    def expected(self, dags, target):
        parts = self.results(dags, target).values()
        return 1 + sum(Fraction(len(part), len(dags)) * self.optimum(part) for part in parts)

    def _optimum(self, dags):
        useful = [v for v in range(self.size) if len(self.results(dags, v)) > 1]
        return min((self.expected(dags, v) for v in useful), default=0)

    def check(self, state, dags=None, depth=2):
        """``state`` must agree on every figure and result, and so must those that follow it."""
        dags = dags or self.start
        assert (state.count, state.optimum) == (len(dags), self.optimum(dags))
        assert state.is_settled == (len(dags) == 1)
        assert state.known.parents == tuple(
            sum(1 << u for u in range(self.size) if all(d.has_edge(u, v) for d in dags))
            for v in range(self.size)
        )
        for target in range(self.size):
            assert state.regret(target) == self.expected(dags, target) - self.optimum(dags)
            results, own = self.results(dags, target), state.results(target)
            assert own.keys() == results.keys()
            assert (target in state.useful) == (len(results) > 1)
            for changed, left in results.items() if depth and len(results) > 1 else ():
                assert state.after(target, changed) == own[changed]
                self.check(own[changed], left, depth - 1)


def class_of(dag):
    return Plain(equivalent_dags(dag))
