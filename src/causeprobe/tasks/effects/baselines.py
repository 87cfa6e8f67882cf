"""Baselines that leave out half of the work: the graph, or the arithmetic."""

from collections.abc import Callable
from types import MappingProxyType

from causeprobe.baselines.rule import Rule
from causeprobe.core.predictions import BaselineData, Model, Prediction
from causeprobe.tasks.effects.association import by_association
from causeprobe.tasks.effects.reading import problem_in


def _association(given: BaselineData, *, stratified: bool) -> Model:
    """Answers no where there is no association, and nothing to a text that it cannot read."""

    def answer(text: str) -> Prediction:
        if not (problem := problem_in(given.read(text))):
            return Prediction(None)
        return Prediction.certain(int(bool(by_association(problem, stratified=stratified))))

    return Rule(answer)


def _no_arithmetic(given: BaselineData) -> Model:
    from causeprobe.tasks.effects.no_arithmetic import NoArithmetic  # scikit-learn is slow

    return NoArithmetic(given)


BASELINES: MappingProxyType[str, Callable[[BaselineData], Model]] = MappingProxyType(
    {
        "baseline:correlation": lambda given: _association(given, stratified=False),
        "baseline:stratified": lambda given: _association(given, stratified=True),
        "baseline:no-arithmetic": _no_arithmetic,
    }
)
