from random import Random

import networkx as nx
import pytest

from causeprobe.graphs.bits import set_bits
from causeprobe.graphs.dag import Dag
from causeprobe.graphs.family import Family
from causeprobe.graphs.sampling import ordered_dag, shuffled_names
from causeprobe.graphs.separation import separated_each, separated_in, separating_sets
from tests.oracle import Graph, all_dags, mask


@pytest.mark.parametrize("size", [2, 3, 4])
def test_every_small_dag_agrees_with_networkx(size):
    for graph in all_dags(size):
        table = separating_sets(Dag.from_edges(size, graph.edges))
        found = {(*pair, given) for pair, sets in table.items() for given in set_bits(sets)}
        assert found == graph.independences


@pytest.mark.parametrize("size", range(5, 11))
def test_larger_dags_agree_with_networkx(size):
    rng, answers = Random(size), set()
    for _ in range(10):
        dag = shuffled_names(ordered_dag(size, 0.3, rng), rng)
        graph, table = Graph(size, dag.edges()), separating_sets(dag)
        for _ in range(30):
            x, y, *given = rng.sample(range(size), rng.randint(2, size))
            expected = nx.is_d_separator(graph.nx, x, y, set(given))
            assert separated_in(Family.of([dag]), x, mask(given))[y] == expected
            assert separated_each(dag, [(x, y, mask(given))]) == [expected]
            assert table[min(x, y), max(x, y)] >> mask(given) & 1 == expected
            answers.add(expected)
    assert answers == {True, False}
