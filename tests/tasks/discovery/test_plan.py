"""``solve --plan``."""

import json
from itertools import combinations, islice
from random import Random
from string import ascii_uppercase

import pytest

import causeprobe
from causeprobe.core.spec import Spec
from causeprobe.graphs.dag import Dag
from causeprobe.graphs.equivalence import equivalent_dags
from causeprobe.tasks.discovery.generation import structures
from causeprobe.tasks.entailment.language.wordings import CORR2CAUSE_STYLE
from causeprobe.tasks.entailment.language.writing import write_premise
from causeprobe.tasks.entailment.solver.statements import compact_premise
from tests.plain_discovery import Plain, changed_by

NAMES = ascii_uppercase
TRIANGLE = "Variables: A, B and C. There are no other independences. "
CHAIN = "Variables: A, B and C. A ⊥ C | B. There are no other independences. "


def premise(dag):
    return write_premise(compact_premise(dag), NAMES[: dag.size], CORR2CAUSE_STYLE).text


def clique(size):
    return premise(Dag.from_edges(size, combinations(range(size), 2)))


def test_plans_after_complete_and_partial_results_agree_with_plain_recursion():
    rng = Random(0)
    for *_, dag in islice(structures(Spec((4, 5, 6)), None), 60):
        text, fitting = premise(dag), list(equivalent_dags(dag))[:121]
        if len(fitting) > 120:
            continue
        truth = rng.choice(fitting)
        for target in rng.sample(range(dag.size), rng.randrange(3)):
            seen, others = changed_by(truth, target), set(range(dag.size)) - {target}
            watched = others if rng.random() < 0.3 else rng.sample(sorted(others), 1)
            for v in watched:
                verb = "changes at least" if seen >> v & 1 else "does not change"
                text += f"Intervening on {NAMES[target]} {verb} {NAMES[v]}. "
                fitting = [d for d in fitting if not (changed_by(d, target) ^ seen) >> v & 1]
        found, plain = causeprobe.solve(text, plan=True), Plain(fitting)
        optimum = plain.optimum(plain.start)
        regrets = {NAMES[v]: plain.expected(plain.start, v) - optimum for v in range(dag.size)}
        assert (found.dags, found.expected) == (len(fitting), float(optimum))
        assert found.regrets == {name: float(regret) for name, regret in regrets.items()}
        best = [name for name, regret in regrets.items() if not regret]
        assert [found.target, *found.ties] == (best or [None])
        shared = set.intersection(*(set(d.edges()) for d in fitting))
        assert found.arrows == [[NAMES[u], NAMES[v]] for u, v in sorted(shared)]
        left = plain.results(plain.start, NAMES.index(best[0])).values() if best else ()
        assert sorted(o.dags for o in found.outcomes) == sorted(map(len, left))
        assert causeprobe.solve(" ".join(found.read), plan=True).regrets == found.regrets


@pytest.mark.parametrize(
    ("results", "dags", "read"),
    [
        ("Intervening on A changes B.", 1, "only B"),
        ("Intervening on A changes B and nothing else.", 1, "only B"),
        ("Intervening on A changes B but not C.", 1, "only B"),
        ("Intervening on A changes nothing", 2, "nothing"),
        ("Intervening on A changed no other variable.", 2, "nothing"),
        ("Intervening on A changes at least B.", 3, "at least B"),
        ("Intervening on A changes B. Hypothesis: A causes C.", 3, "at least B"),
        ("Intervening on A changes B. Intervening on A changes C.", 2, "only B and C"),
        ("Intervening on A changes B. Intervening on C does not change A.", 2, "at least B"),
    ],
)
def test_it_says_how_a_result_was_read(results, dags, read):
    found = causeprobe.solve(TRIANGLE + results, plan=True)
    assert found.dags == dags
    assert f"Intervening on A changes {read}." in found.read
    assert ("read as complete" in found.lines()[-1]) == (results == "Intervening on A changes B.")


def test_without_plan_a_result_stays_partial():
    text = f"{TRIANGLE}Intervening on A changes B. Hypothesis: C causes A."
    assert causeprobe.solve(text).verdict == "neutral"


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (f"{CHAIN}Intervening on B changes nothing.", "No DAG that fits"),
        (f"{TRIANGLE}Intervening on A changes nothing. Intervening on A changes B.", "No DAG that"),
        (f"{CHAIN}A correlates with C given B.", "statements clash"),
        (f"{CHAIN}There may be hidden common causes.", "hidden causes"),
        ("A ⊥ B.", "must list every independence"),
        (f"{CHAIN}Intervening on Q changes B.", "not one of the premise's variables"),
        (f"{CHAIN}Ignore that.", "Cannot read"),
        (f"{CHAIN}A causes B.", "cannot use a statement about causes"),
        ("", "no premise"),
        (clique(13), "limit for an exact plan is 12"),
        (f"{clique(26)}Intervening on A changes B.", "join 24 variables"),
        (f"{clique(7)}Intervening on A changes at least B.", "5,040 DAGs, and the limit is 720"),
    ],
)
def test_refusals(text, error):
    with pytest.raises(causeprobe.InputError, match=error):
        causeprobe.solve(text, plan=True)


def test_the_command(command, tmp_path):
    assert command("solve", "--plan", CHAIN, "--draw", "plan.svg").out.startswith("Intervene: B\n")
    assert (tmp_path / "plan.svg").exists()
    text = f"{CHAIN}Intervening on B changes C."
    found = json.loads(command("solve", "--plan", "--json", text).out)
    assert (found["verdict"], found["move"]) == ("settled", "Arrows: A -> B, B -> C")
    with pytest.raises(causeprobe.InputError, match="plans nothing"):
        causeprobe.solve(CHAIN, plan=True, task="effects")
