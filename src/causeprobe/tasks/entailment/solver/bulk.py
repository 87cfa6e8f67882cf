"""The same hypotheses put to thousands of classes, as one ``Family`` of all their members."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from causeprobe.data.verdicts import Verdict
from causeprobe.graphs.dag import Dag
from causeprobe.graphs.equivalence import equivalent_dags
from causeprobe.graphs.family import Family
from causeprobe.tasks.entailment.solver.claims import Hypothesis, holds_in

_BY_CODE = np.array(
    [Verdict.of(can_hold=bool(code & 1), can_fail=bool(code & 2)) for code in range(4)], object
)


def verdict_table(dags: Sequence[Dag], hypotheses: Sequence[Hypothesis]) -> list[list[Verdict]]:
    """A row for the class of each DAG. They must be of one size, and small enough to list."""
    codes = verdict_codes([list(equivalent_dags(dag)) for dag in dags], hypotheses)
    table: list[list[Verdict]] = _BY_CODE[codes].tolist()
    return table


def verdict_codes(
    fitting: Sequence[Sequence[Dag]], hypotheses: Sequence[Hypothesis]
) -> NDArray[np.uint8]:
    """For each set of DAGs and each hypothesis, 1 if it can hold, plus 2 if it can fail."""
    starts = np.cumsum([0, *map(len, fitting[:-1])])
    parents = np.array([dag.parents for dags in fitting for dag in dags])
    count, size = parents.shape
    arrows = {
        (u, v): int.from_bytes(np.packbits(parents[:, v] >> u & 1, bitorder="little"), "little")
        for u, v in permutations(range(size), 2)
    }
    family = Family(size, (1 << count) - 1, arrows)
    codes = []
    for hypothesis in hypotheses:
        packed = np.frombuffer(holds_in(family, hypothesis).to_bytes(count // 8 + 1, "little"), "B")
        holds = np.unpackbits(packed, count=count, bitorder="little")
        codes.append(np.bitwise_or.reduceat(2 - holds, starts))
    return np.array(codes).T
