"""The default profile's texts: each ability's items and prompts, and a pair at each distance."""

from collections import Counter

from causeprobe.evaluation.profiling.design import Design
from causeprobe.evaluation.scoring.ladder import FARTHEST
from tests.golden.items import summary


def texts():
    design = Design()
    ladder = design.round(dict.fromkeys(range(FARTHEST + 1), 1), Counter())
    return {
        part.name: summary(
            [i.row() | {"prompt": design.prompts[part.family].render(i.text)} for i in part.items]
        )
        for part in (*design.parts.values(), ladder)
    }
