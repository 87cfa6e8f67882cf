"""``invariant-rationale``: invariant rationalisation (Chang et al., 2020, arXiv 2003.09772).

One predictor reads the selected sentences, and another is also told the environment. If the second
does better, the selection holds something whose meaning varies between environments, and the
selector pays for the difference. The three players share the encoder and have their own heads.
"""

from dataclasses import replace

from torch import Tensor, nn

from causeprobe.models.network import Network
from causeprobe.tasks import Task
from causeprobe.training.method import Material, Method, Objective, Step
from causeprobe.training.methods.converged import budget
from causeprobe.training.methods.irm import ENVIRONMENTS
from causeprobe.training.recipe import Recipe
from causeprobe.training.selection import Selection


class InvariantRationale(Objective):
    def __init__(self, network: Network, recipe: Recipe) -> None:
        super().__init__(network, recipe)
        width = network.width
        self.informed = nn.Sequential(
            nn.Linear(width, width), nn.Tanh(), nn.Linear(width, ENVIRONMENTS * network.classes)
        )

    def forward(self, step: Step) -> tuple[Tensor, Tensor]:
        encoded = step.encoded()
        selection = Selection.draw(encoded, step.done)
        summaries = encoded.summaries(encoded.attention(selection.gates))
        risk = self.risk(encoded.classify(summaries), step.targets)
        environments = step.column(step.examples.environments)
        logits = self.informed(summaries).unflatten(1, (ENVIRONMENTS, -1))
        informed = self.risk(logits[range(len(logits)), environments], step.targets)
        of_selector = selection.steer(risk + self.recipe.penalty * (risk - informed).relu())
        untidiness = selection.untidiness(self.recipe.selected_share)
        return risk + informed + of_selector + untidiness, risk


def recipe(task: Task) -> Recipe:
    return replace(budget(task), layout="selective", penalty=5.0)


METHOD = Method(
    "A selector keeps the statements that leave nothing for knowing the environment to add.",
    recipe,
    Material.ENVIRONMENTS,
    InvariantRationale,
)
