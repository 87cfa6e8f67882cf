import pytest

from causeprobe.graphs.dag import Dag
from tests.oracle import all_dags


def test_a_cycle_is_refused():
    with pytest.raises(ValueError, match="cycle"):
        Dag.from_edges(3, [(0, 1), (1, 2), (2, 0)])


def test_one_edge_away_is_every_dag_that_differs_in_one_pair():
    for graph in all_dags(4)[::20]:
        expected = {
            other.edges
            for other in all_dags(4)
            if len({frozenset(edge) for edge in graph.edges ^ other.edges}) == 1
        }
        found = Dag.from_edges(4, graph.edges).one_edge_away()
        assert {frozenset(dag.edges()) for dag in found} == expected
