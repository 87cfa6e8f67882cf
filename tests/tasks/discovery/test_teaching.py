"""The reward on every play of small worlds, and the truth of the best play's reasons."""

import re
from itertools import permutations, product

import pytest

from causeprobe.core.episodes import Episode
from causeprobe.core.items import Item
from causeprobe.core.spec import Spec
from causeprobe.graphs.enumeration import representatives
from causeprobe.graphs.equivalence import equivalent_dags
from causeprobe.tasks.discovery.family import Discovery
from causeprobe.tasks.discovery.moves import write_arrows
from causeprobe.tasks.discovery.teaching import demonstration, reward
from causeprobe.tasks.discovery.world import world_of, write_item
from causeprobe.tasks.entailment.language.wordings import CORR2CAUSE_STYLE
from causeprobe.tasks.entailment.language.writing import write_premise
from causeprobe.tasks.entailment.solver.statements import compact_premise
from tests.plain_discovery import class_of


def item_of(dag):
    names = "ABCDEFGHIJKL"[: dag.size]
    text = write_item(write_premise(compact_premise(dag), names, CORR2CAUSE_STYLE))
    return Item.from_text(text, cells={"arrows": write_arrows(dag.edges(), names)})


def paid(item, replies):
    return reward(Episode(item, turns=tuple(t for reply in replies for t in (reply, "."))[:-1]))


@pytest.mark.parametrize("size", [3, 4])
def test_no_other_play_earns_as_much_as_any_justified_economical_one(size):
    """Every group, true DAG and order of targets. With three variables, targets also repeat."""
    lengths = range(size + 1)
    orders = [o for n in lengths for o in permutations(range(size), n)]
    orders = [o for n in lengths for o in product(range(size), repeat=n)] if size == 3 else orders
    good, others = set(), set()
    for plain in map(class_of, representatives(size)):
        for truth in plain.start if len(plain.start) > 1 else ():
            item = item_of(truth)
            right = f"Arrows: {item.cells['arrows']}"
            wrong = f"Arrows: {item_of(next(iter(plain.start - {truth}))).cells['arrows']}"
            for order in orders:
                left, regret, is_economical = plain.start, 0, True
                for target in order:
                    regret += plain.expected(left, target) - plain.optimum(left)
                    after = plain.results(left, target)[plain.changed[truth][target]]
                    left, is_economical = after, is_economical and after != left
                moves = [f"Intervene: {'ABCD'[target]}" for target in order]
                earned = paid(item, [*moves, right])
                assert (earned > 0) == (len(left) == 1)
                assert (earned == 1) == (len(left) == 1 and not regret)
                assert not (is_economical and len(set(order)) == size)
                (good if is_economical and len(left) == 1 else others).add(earned)
                others.add(paid(item, [*moves, "Arrows: A -> B, B -> A", right]))
                assert paid(item, moves) == paid(item, [*moves, wrong, right]) == 0
    assert max(others) <= 0.5 < min(good) < max(good) == 1


def edges_in(text, mark):
    return {(ord(u) - 65, ord(v) - 65) for u, v in re.findall(rf"(\w) {mark} (\w)\b", text)}


def test_the_reasons_are_true_of_the_dags_that_still_fit():
    for item in Discovery().generate(Spec(tuple(range(4, 9)), 16)):
        truth = world_of(item).truth
        if world_of(item).start.count > 200:  # too slow for plain recursion
            continue
        plain = class_of(truth)
        left, stated = plain.start, set()
        for reply in demonstration(item).replies:
            reasons, _, move = reply.rpartition("\n")
            shared = set.intersection(*(set(dag.edges()) for dag in left))
            stated |= edges_in(reasons, "->")
            assert stated == shared
            if adjacent := re.search("adjacent: (.*?)[.]", reasons):
                assert edges_in(adjacent[1], "-") == {tuple(sorted(e)) for e in truth.edges()}
                assert ("no collider" in reasons) == (not shared)
            if move.startswith("Arrows"):
                assert left == {truth} and edges_in(move, "->") == shared
                continue
            target = ord(move[-1]) - 65
            lines = {tuple(sorted(edge)) for edge in set(truth.edges()) - shared}
            results = plain.results(left, target)
            assert edges_in(re.search("Still open.*", reasons)[0], "-") == lines
            assert edges_in(reasons.partition("directs")[2], "-") == {
                line for line in lines if target in line
            }
            assert f"So {len(left):,} graphs" in reasons
            assert f"at most {max(map(len, results.values())):,} " in reasons
            assert plain.expected(left, target) == plain.optimum(left)
            assert f"is {float(plain.optimum(left)):.2f}," in reasons
            left = results[plain.changed[truth][target]]


def test_a_reply_depends_on_the_results_so_far_and_not_on_the_true_dag():
    for item in Discovery().generate(Spec((4, 5), 3)):
        replies = {}
        for truth in equivalent_dags(world_of(item).truth):
            turns = demonstration(item_of(truth)).turns
            for at in range(0, len(turns), 2):
                assert replies.setdefault(turns[:at], turns[at]) == turns[at]
