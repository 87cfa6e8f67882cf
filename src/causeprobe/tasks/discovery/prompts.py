"""What a language model is told of this task, and its moves as tools."""

from types import MappingProxyType

from causeprobe.core.tools import Tool
from causeprobe.tasks.entailment import glossary
from causeprobe.tasks.entailment.prompts import SETTING

HOW_TO_MOVE = (
    'End your reply with one line: either "Intervene: X" for one variable X, or '
    '"Arrows: X -> Y, Y -> Z" with all the arrows.'
)
_HOW_TO_CALL = (
    "Call one tool in each reply: either intervene with one variable, or answer with all the "
    'arrows, as in "X -> Y, Y -> Z".'
)
DEFINITIONS = (
    f"{SETTING} Several graphs agree with the premise, and each is equally likely to be the true "
    "one. Find it by experiments.\n\n"
    "In each turn you either intervene on one variable or give your answer. After an intervention "
    "you are told all the variables that it changes: those to which a directed path leads from it. "
    "An answer ends the game. It must list every arrow of the true graph, also those that the "
    "premise settles, and it counts only if the results leave no other graph. Fewer experiments "
    "are better. The answer takes a turn too, and so does a reply with no legal move.\n\n"
    f"You may reason briefly first. {HOW_TO_MOVE}"
)
TOOLS = (
    Tool(
        "intervene",
        "Intervene on one variable, and learn all the variables that this changes.",
        "variable",
        "The name of one variable.",
        "Intervene: {}",
    ),
    Tool(
        "answer",
        "Give every arrow of the true graph. This ends the game.",
        "arrows",
        'All the arrows, as in "X -> Y, Y -> Z".',
        "Arrows: {}",
    ),
)
GLOSSARY = MappingProxyType(
    {
        **glossary.GLOSSARY,
        "optimum": "the number of experiments that the best policy expects to need",
        "regret": "how much the choices of experiment add to that number",
        "baseline:majority": "gives the commonest answer, which is as good as a guess",
        "baseline:guess": "guesses one of the graphs that fit, with no experiment",
        "baseline:every-variable": "intervenes on every variable",
        "baseline:random": "picks any target whose result is not certain",
        "baseline:greedy": "picks the target with the most edges of unknown direction",
        "baseline:solver": "plays the best policy",
    }
)


def worded_for_tools(message: str) -> str:
    return message.replace(HOW_TO_MOVE, _HOW_TO_CALL)
