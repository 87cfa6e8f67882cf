from collections import Counter
from random import Random

import pytest
from scipy.special import chdtrc

from causeprobe.graphs.sampling import layered_dag, ordered_dag, uniform_dag
from tests.oracle import all_dags


def test_all_543_dags_of_four_variables_are_equally_likely():
    rng, expected = Random(0), 40
    counts = Counter(frozenset(uniform_dag(4, rng).edges()) for _ in range(543 * expected))
    assert len(counts) == 543
    assert set(counts) == {graph.edges for graph in all_dags(4)}
    chi_squared = sum((count - expected) ** 2 / expected for count in counts.values())
    assert 0.01 < chdtrc(542, chi_squared) < 0.99


def test_layered_dags_are_in_causal_order():
    rng = Random(0)
    assert all(u < v for _ in range(100) for u, v in layered_dag(7, rng).edges())


@pytest.mark.parametrize("density", [0.2, 0.8])
def test_density_is_the_share_of_pairs_with_an_edge(density):
    rng = Random(0)
    edges = sum(len(ordered_dag(10, density, rng).edges()) for _ in range(200))
    assert edges / (200 * 45) == pytest.approx(density, abs=0.02)
