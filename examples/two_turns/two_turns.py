"""A task with two turns: choose a coefficient to measure, then give a total effect."""

import itertools
import random
import re
from collections.abc import Iterator

import causeprobe

Arrow = tuple[str, str, str]  # A cause, its effect, and a number or the name of an unknown.

ORDER = "AXBCYD"  # Every arrow points to a later letter, so there are no cycles.
UNKNOWNS = ("p", "q", "r")
QUESTION = "What is the total effect of X on Y?"


def write(arrows: list[Arrow]) -> str:
    return "\n".join([*(f"{a} -> {b}: {weight}" for a, b, weight in arrows), QUESTION])


def read(text: str) -> list[Arrow]:
    arrows: list[Arrow] = re.findall(r"([A-DXY]) -> ([A-DXY]): (-?\d+|[pqr])", text)
    if write(arrows) != text or any(ORDER.index(a) >= ORDER.index(b) for a, b, _ in arrows):
        raise causeprobe.InputError(f"Give one arrow a line, in the order {ORDER}, then ask.")
    return arrows


def value(arrows: list[Arrow], weight: str) -> int:
    """Give a coefficient. Unknowns are drawn from the sorted arrows, so reordering keeps them."""
    if weight not in UNKNOWNS:
        return int(weight)
    return random.Random(weight + write(sorted(arrows))).randint(2, 99)


def paths(arrows: list[Arrow], start: str = "X") -> list[list[Arrow]]:
    """List the directed paths to Y."""
    if start == "Y":
        return [[]]
    return [[step, *rest] for step in arrows if step[0] == start for rest in paths(arrows, step[1])]


def on_paths(arrows: list[Arrow]) -> set[str]:
    """Give the unknowns that bear on the total effect."""
    return {weight for path in paths(arrows) for _, _, weight in path if weight in UNKNOWNS}


def effect(arrows: list[Arrow], start: str = "X") -> int:
    """Multiply the coefficients along each directed path to Y, and add up the products."""
    if start == "Y":
        return 1
    return sum(value(arrows, weight) * effect(arrows, b) for a, b, weight in arrows if a == start)


def reverse(text: str) -> str:
    return write(read(text)[::-1])


class Measure(causeprobe.TaskFamily):
    task = causeprobe.Task("measure", classes=())
    definitions = (
        "Each variable is a weighted sum of its direct causes, plus independent noise. All arrows "
        "are listed below with their coefficients, of which p, q and r are unknown. You may have "
        "one measured: reply with 'Measure: NAME'. Once you are told its value, reply with "
        "'Answer: NUMBER', the change in Y when an intervention raises X by 1."
    )
    max_turns = 2
    rubric = causeprobe.Rubric(
        figures={"exact": "the answer is the total effect", "measured": "it asked for a value"},
        mistakes=[causeprobe.Mistake("needless", "measured off the paths", "measures needlessly")],
    )
    probes = (causeprobe.Probe("reverse", reverse, summary="The arrows are listed backwards."),)

    def generate(self, spec: causeprobe.Spec) -> Iterator[causeprobe.Item]:
        rng = random.Random(spec.seed)
        pairs = list(itertools.combinations(ORDER, 2))
        number = 0
        while number < (spec.size or 1000):
            weights = [*UNKNOWNS, *(str(rng.randint(1, 9)) for _ in range(5))]
            rng.shuffle(weights)
            arrows = [(a, b, w) for (a, b), w in zip(rng.sample(pairs, 8), weights, strict=True)]
            if len(on_paths(arrows)) == 1:  # One measurement is needed, and is enough.
                group = " ".join(sorted(a + b for a, b, _ in arrows))
                yield causeprobe.Item.from_text(write(arrows), id=number, group=group)
                number += 1

    def facts(self, item: causeprobe.Item) -> causeprobe.Facts:
        return causeprobe.Facts(answer=f"Answer: {effect(read(item.text))}")

    def respond(self, episode: causeprobe.Episode) -> str | None:
        names = re.findall(r"Measure:\W*([pqr])\b", episode.replies[-1])
        if not names:
            return None  # The model gave up its measurement, so this reply is scored.
        return f"{names[-1]} = {value(read(episode.item.text), names[-1])}. {QUESTION}"

    def score(self, episode: causeprobe.Episode) -> causeprobe.Score:
        reply = episode.replies[-1].replace(",", "")  # As in 1,250.
        numbers = re.findall(r"Answer:[\s*]*(-?\d+(?:\.\d+)?)", reply)
        answer = float(numbers[-1]) if numbers else None
        arrows = read(episode.item.text)
        measured = [message[0] for message in episode.turns[1::2]]  # Each opens with its unknown.
        blames = [
            causeprobe.Blame("needless", 1, f"{name} lies on no path from X to Y.")
            for name in measured
            if name not in on_paths(arrows)
        ]
        credit = float(answer == effect(arrows))
        return causeprobe.Score(answer, credit, {"measured": len(measured)}, blames)
