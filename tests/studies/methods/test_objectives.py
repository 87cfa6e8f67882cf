"""Each method's own term, against its definition."""

from random import Random

import pytest
import torch
from torch.nn.functional import cross_entropy

from causeprobe.studies.method import Step
from causeprobe.studies.methods import irm
from causeprobe.studies.methods.augmented import SolvedExamples
from causeprobe.studies.supervision.signals import Steps
from tests.studies.test_loop import EXAMPLES, trainer_for

BATCH = [(0, 1), (2, 3)]


def losses(trainer, done=1.0, examples=EXAMPLES):
    torch.manual_seed(0)
    network, layout = trainer.model.network.eval(), trainer.model.lay_out(examples.parts)
    return trainer.objective(Step(network, examples, layout, BATCH, done, Random(0)))


def test_irm_has_the_gradient_of_the_papers_penalty(encoder, monkeypatch):
    monkeypatch.setattr(irm, "_MEMORY", 1e-9)
    trainer = trainer_for(encoder, "irm", penalty=3.0, positive_weight=1.0)
    head = trainer.model.network.encoder.classifier.weight
    loss, _ = losses(trainer)

    logits = trainer.model.lay_out(EXAMPLES.parts).logits(trainer.model.network, BATCH)
    targets, scale = torch.tensor(EXAMPLES.targets), torch.ones((), requires_grad=True)
    expected = cross_entropy(logits, targets)
    for own in map(list, BATCH):
        risk = cross_entropy(logits[own] * scale, targets[own])
        expected = expected + 3 * torch.autograd.grad(risk, scale, create_graph=True)[0] ** 2

    torch.testing.assert_close(torch.autograd.grad(loss, head), torch.autograd.grad(expected, head))
    assert torch.equal(*losses(trainer, done=0.1))


@pytest.mark.parametrize("method", ["invariant-rationale", "causal-rationale"])
def test_a_selectors_penalty_never_teaches_the_predictor(encoder, method):
    def gradients(penalty):
        trainer = trainer_for(encoder, method, penalty=penalty)
        if method == "invariant-rationale":  # let the informed predictor be the better one
            last = trainer.objective.informed[-1]
            last.weight.data *= 0.1
            last.bias.data = torch.tensor([0.0, 1.0, 9.0, 0.0])
        losses(trainer)[0].backward()
        network = trainer.model.network
        return network.encoder.classifier.weight.grad, network.added.selector.hypothesis.weight.grad

    (head, selector), (penalised_head, penalised_selector) = gradients(0.0), gradients(50.0)
    torch.testing.assert_close(head, penalised_head)
    assert not torch.allclose(selector, penalised_selector)


def test_privileged_training_points_at_the_names_that_the_solver_gives(encoder):
    steps = [Steps(None, ("B", "A"), (True,), (1 << 3,), (True,))] * 2
    parts = [(premise, "Hypothesis: A causes B.") for premise, _ in EXAMPLES.parts[::2]]
    examples = SolvedExamples(parts, [0, 1], steps)
    trainer = trainer_for(encoder, "privileged", epochs=30, learning_rate=1e-2)
    wanted = torch.tensor(trainer.model.tokenizer.convert_tokens_to_ids(["b", "a"]))

    def share():
        found = trainer.model.lay_out(parts).matches(trainer.model.network, [(0,), (1,)])
        return (found.pointers * (wanted[:, None] == found.words)).sum(dim=2).min()

    assert share() < 0.3
    trainer.fit(lambda epoch: examples, examples)
    assert share() > 0.8
