"""Moves as models write them."""

import pytest

from causeprobe.tasks.discovery.moves import Arrows, Illegal, Intervene, read_move
from causeprobe.tasks.discovery.prompts import DEFINITIONS, TOOLS, worded_for_tools

NAMES = ("A", "B", "C", "blue heron", "X_1")


@pytest.mark.parametrize(
    "reply",
    [
        "Intervene: B",
        "B is central.\n\n**Intervene: B**",
        "**Intervene:** b.",
        "INTERVENE : `B`\n",
        "So I choose. Intervene: on B!",
        "Intervene on B.",
        "```text\nIntervene: B\n```",
        "### Intervene:\nB",
        '"Intervene: B"',
        r"$\boxed{\text{Intervene: } B}$",
        "<answer>Intervene: B</answer>",
        "Known arrows: A -> C\nIntervene: B",
        "Intervene: A\nNo, that would tell too little.\nIntervene: B",
        "Intervene: B\n\nIntervene: B",
        "- **Intervene on A**: shows one edge.\n- **Intervene on B**: shows all.\n\nIntervene: B",
        "My plan:\n1. Intervene on B\n2. Intervene on C\n\nIntervene: B",
        "Arrows: none are known yet.\nIntervene: B",
        pytest.param("x " * 50_000 + "Intervene: B", id="long"),
    ],
)
def test_an_intervention_is_read(reply):
    assert read_move(reply, NAMES) == Intervene(1)


@pytest.mark.parametrize(
    "reply",
    [
        "Arrows: A -> B, B -> C",
        "arrows: a->b; b->c.",
        "**Arrows:** A → B → C",
        "Final arrows: C <- B and B ← A",
        "Arrows:\n- A -> B\n- B -> C\n",
        "Arrows:\r\n1. A --> B\r\n2) B => C",
        "Arrows:\n* **A -> B**,\n* **B -> C**.",
        "Answer: Arrows: [(A -> B), (B -> C), (A -> B)]",
        r"Arrows: \(A \rightarrow B\), $B \to C$",
        "Arrows: A->B, C<-B",
        "Intervene on A changed B and C.\nArrows: A -> B, B -> C",
        TOOLS[1].as_text("A -> B\n\nB -> C,\n"),
    ],
)
def test_an_answer_is_read(reply):
    assert read_move(reply, NAMES) == Arrows(frozenset({(0, 1), (1, 2)}))


def test_names_may_have_spaces_and_underscores():
    assert read_move("_Intervene: Blue  Heron_", NAMES) == Intervene(3)
    assert read_move("Arrows: the blue heron -> X_1", NAMES) == Arrows(frozenset({(3, 4)}))


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "B",
        "A -> B, B -> C",
        "Intervene:",
        "Intervene: Q",
        "Intervene: heron",
        "Intervene: A, B",
        "Intervene: A or B",
        "Intervene: not B",
        "Do not intervene: B",
        "Intervene: B?",
        "Intervene: A\nIntervene: B",
        "Intervene: A\nor\nIntervene: B",
        "Intervene on A\nor\nIntervene on B",
        TOOLS[1].as_text("B -> A\nNo.\nArrows: A -> B"),
        "Intervene: A, then Intervene: B",
        "Intervene: B\nIntervening on B changes C.",
        "Intervene: B\nArrows: A -> B",
        "Arrows:\n- A -> B\n- B -> C\n\nIntervene: B",
        "Arrows: A -> B\nArrows: B -> A",
        "Arrows: A -> B, Arrows: A -> B",
        "Arrows: A -> B or Arrows: B -> A",
        "Arrows: A -> B, B -> A",
        "Arrows: A <-> B",
        "Arrows: A -> B, B - C",
        "Arrows: A -> B, C",
        "Arrows: A -> Q",
        "Arrows: A -> B, ~~B -> C~~",
        "Arrows: A -> B (not B -> C)",
        "Arrows:",
        "Possible arrows: A -> B",
    ],
)
def test_nothing_is_guessed(reply):
    assert isinstance(read_move(reply, NAMES), Illegal)


def test_tools_make_the_same_moves_and_are_asked_for_in_place_of_lines():
    intervene, answer = TOOLS
    assert read_move(intervene.as_text("B"), NAMES) == Intervene(1)
    assert read_move(answer.as_text("A -> B"), NAMES) == Arrows(frozenset({(0, 1)}))
    assert "Intervene:" in DEFINITIONS
    assert "Intervene:" not in worded_for_tools(DEFINITIONS)
