import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch

import causeprobe
from causeprobe.studies.catalogue import METHODS

needs_a_simulator = pytest.mark.skipif(
    not hasattr(torch._C, "_acc") or torch.accelerator.is_available(),
    reason="this torch cannot simulate an accelerator, or has a real one",
)

EVERY_METHOD = """
import json, os, sys
import torch
from torch.nn.functional import cross_entropy
from tests import accelerator
import causeprobe
from causeprobe.backends.hf.devices import on_device
from causeprobe.studies.backend import TrainedBackend
from causeprobe.backends.options import BackendOptions
from causeprobe.core.text import split_text
from causeprobe.studies.catalogue import METHODS
from causeprobe.studies.methods.structured.layout import Structured
from tests.sample_rows import TEXTS

Structured.SURE_ENOUGH = 0  # so small a model is sure of nothing

def refusal(operation):
    try:
        operation(torch.zeros(2, 3, 4, device=accelerator.NAME))
    except RuntimeError as error:
        return str(error)

def chances(folder, device):
    with on_device(device):
        model = TrainedBackend(folder, BackendOptions()).model
    assert model.network.device.type == device
    return [p.probabilities for p in model.predictions(model.lay_out(list(map(split_text, TEXTS))))]

encoder, data, out = sys.argv[1:]
found = {}
for method in METHODS:
    accelerator.seen.clear()
    trained = causeprobe.train(
        method, f"{out}/{method}", data=data, base_model=encoder, epochs=1, size=40,
        device=accelerator.NAME,
    )
    found[method] = {
        "device": trained.card.training["device"],
        "operations": sorted(accelerator.seen),
        "chances": [chances(trained.folder, device) for device in (accelerator.NAME, "cpu")],
    }
found["cublas"] = os.environ["CUBLAS_WORKSPACE_CONFIG"]
found["refusals"] = list(map(refusal, [
    lambda logits: cross_entropy(logits, logits[:, 0].long()),
    lambda logits: logits.cumsum(0),
    lambda logits: logits.long().random_(-(2**63), None),
    lambda logits: logits.double(),
    lambda logits: logits + torch.ones(4),
    lambda logits: torch.nn.utils.get_total_norm(logits, foreach=True),
    lambda logits: torch.nn.functional.embedding_bag(logits[0].long(), logits[0]),
]))
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def simulated(encoder, splits, tmp_path_factory):
    """What became of each method on a device that refuses what CUDA and MPS do."""
    done = subprocess.run(
        [sys.executable, "-c", EVERY_METHOD, encoder, splits, tmp_path_factory.mktemp("devices")],
        cwd=Path(__file__).parents[2],
        env={k: v for k, v in os.environ.items() if k != "CUBLAS_WORKSPACE_CONFIG"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout.splitlines()[-1])


@needs_a_simulator
@pytest.mark.parametrize("method", METHODS)
def test_a_method_trains_on_an_accelerator_and_answers_there_as_on_the_cpu(simulated, method):
    found = simulated[method]
    assert found["device"] == "simulated"
    assert "native_layer_norm_backward" in found["operations"]
    there, here = found["chances"]
    assert any(here)
    assert there == [row and pytest.approx(row, abs=1e-4) for row in here]


@needs_a_simulator
def test_the_simulated_device_refuses_what_real_ones_do(simulated):
    causes = ["nll_loss2d", "cumsum", "64 bits", "float64", "two devices", "foreach", "_bag"]
    for cause, refusal in zip(causes, simulated["refusals"], strict=True):
        assert cause in refusal
    assert simulated["cublas"] == ":4096:8"


@pytest.mark.parametrize("name", ["train", "study"])
@pytest.mark.parametrize("device", ["cuda:99", "gpu"])
def test_a_device_that_is_not_there_is_refused_before_any_work(command, name, device):
    method = ["--method", "reference"] if name == "train" else []
    refusal = command(name, *method, "--device", device, "--out", "run").refusal()
    assert f'"{device}"; choose from cpu' in refusal
    assert not Path("run").exists()


def test_the_cpu_can_always_be_chosen(encoder, splits, tmp_path):
    trained = causeprobe.train(
        "reference", tmp_path, data=splits, base_model=encoder, epochs=1, size=16, device=" CPU"
    )
    assert trained.card.training["device"] == "cpu"


def test_only_a_local_model_takes_a_device(command):
    assert "--device is for" in command("evaluate", "baseline:solver", "--device", "cpu").refusal()
    few = ["--suite", "corr2cause", "--limit", 4, "--probes", "original"]
    assert "choose from cpu" in command("evaluate", "hf:a/b", "--device", "gpu", *few).err
