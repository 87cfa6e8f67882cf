"""The optimum against plain recursion over the fitting DAGs, and against known values."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, islice, pairwise
from random import Random

import pytest
from scipy.stats import chisquare

from causeprobe.core.errors import LimitError
from causeprobe.core.spec import Spec
from causeprobe.graphs.dag import Dag
from causeprobe.graphs.enumeration import representatives
from causeprobe.graphs.equivalence import equivalent_dags
from causeprobe.graphs.sampling import shuffled_names
from causeprobe.tasks.discovery.game import State
from causeprobe.tasks.discovery.generation import structures
from tests.plain_discovery import class_of


def chain(size):
    return State.of(Dag.from_edges(size, pairwise(range(size))))


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_every_small_group_agrees_with_plain_recursion(size):
    for dag in representatives(size):
        dag = shuffled_names(dag, Random(size))
        class_of(dag).check(State.of(dag), depth=1)


def test_larger_samples_agree_with_plain_recursion():
    drawn = (dag for *_, dag in structures(Spec((6, 7, 8, 9)), None))
    for dag in islice((dag for dag in drawn if 6 < State.of(dag).count < 50), 10):
        class_of(dag).check(State.of(dag), depth=1)


def test_the_optima_of_cliques_chains_and_stars():
    for size in range(2, 13):
        clique = State.of(Dag.from_edges(size, combinations(range(size), 2)))
        assert clique.optimum == Fraction(2 * size - 1, 3)
        star = State.of(Dag.from_edges(size, [(0, leaf) for leaf in range(1, size)]))
        assert (star.optimum, star.count) == (1, size)
    assert clique.count == 479_001_600
    optima = [str(chain(size).optimum) for size in range(2, 8)]
    assert optima == ["1", "1", "3/2", "8/5", "11/6", "13/7"]


def test_targets_settle_a_dag_just_if_they_cover_its_covered_edges():
    for start in representatives(5):
        for dag in islice(equivalent_dags(start), 3):
            covered = [{u, v} for u, v in dag.edges() if dag.parents[v] == dag.parents[u] | 1 << u]
            for targets in (set(c) for size in range(4) for c in combinations(range(5), size)):
                state = State.of(dag)
                for target in targets:
                    state = state.after(target, dag.descendants(target))
                assert state.is_settled == all(edge & targets for edge in covered)


def test_only_possible_results_are_allowed():
    for dag in representatives(4):
        plain, state = class_of(dag), State.of(dag)
        for target in range(4):
            possible = {changed for changed in range(16) if state.after(target, changed)}
            assert possible == plain.results(plain.start, target).keys()


def test_the_truth_is_drawn_uniformly():
    dag = Dag.from_edges(7, [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3), (3, 4), (5, 6)])
    state, rng = State.of(dag), Random(0)
    drawn = Counter(state.draw(rng) for _ in range(1500))
    assert drawn.keys() == set(equivalent_dags(dag))
    assert chisquare(list(drawn.values())).pvalue > 0.01


def test_the_limit_is_on_what_open_edges_join():
    with pytest.raises(LimitError, match=r"join 25 variables, and the limit .* is 12"):
        _ = chain(25).optimum
    assert chain(25).after(12, (1 << 12) - 1).optimum == chain(12).optimum
