"""Changes that make a causal network faster, and leave the logits that are read as they were."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch import Tensor

from causeprobe.backends.hf.devices import mkl_is_slow
from causeprobe.backends.hf.prefix_tree import Indices

# A convolution repacks its weights at each call, which few tokens or huge weights do not repay.
_FEWEST_TOKENS = 128
_WEIGHTS = range(2**16, 2**23)
# Longer rows evict each other from the cache: with 4,096 inputs it is a third as fast as MKL.
_MOST_INPUTS = 3072


class ConvolvingLinear(torch.nn.Linear):
    """A linear layer that runs as a 1 x 1 convolution, and so in oneDNN rather than in MKL.

    On AMD's processors that is a quarter faster with AVX2, and twice as fast with AVX-512.
    """

    def forward(self, input: Tensor) -> Tensor:
        if input.numel() < _FEWEST_TOKENS * self.in_features:
            return super().forward(input)
        image = input.reshape(1, 1, -1, self.in_features).permute(0, 3, 1, 2)
        # Transposed, it reads the weights by columns. The dilation changes no value, but without
        # it torch keeps a single thread's work from oneDNN.
        output = torch.conv_transpose2d(
            image, self.weight.T[..., None, None], self.bias, dilation=2
        )
        return output.permute(0, 2, 3, 1).reshape(*input.shape[:-1], -1).contiguous()


def tune_for_cpu(network: Any) -> None:
    """Store float32 weights by columns, as a CPU's product reads them, and pick the faster kernel.

    The head stays, since it is often the table of embeddings too, which is read by rows.
    """
    head = network.get_output_embeddings()
    convolves = mkl_is_slow()
    for module in network.modules():
        if type(module) is torch.nn.Linear and module is not head:
            weight = module.weight
            if weight.is_cpu and weight.dtype == torch.float32:
                weight.data = weight.data.T.contiguous().T
                if convolves and weight.numel() in _WEIGHTS and module.in_features <= _MOST_INPUTS:
                    module.__class__ = ConvolvingLinear
    # Once glibc has freed a block this large, it keeps the memory of smaller ones for reuse. Until
    # then it hands each layer's temporaries back to the system, and pays page faults for the next.
    torch.empty(31 * 2**20, dtype=torch.uint8, device="cpu")


@contextmanager
def finishing_only(network: Any, read: Indices) -> Iterator[None]:
    """Run the last feed-forward block at ``read`` alone, as no other token sees what it gives."""
    blocks = [m for name, m in network.get_decoder().named_modules() if name.endswith(".mlp")]
    places = read.tolist() or [0]  # A mixture of experts cannot route no tokens.
    outputs: list[Tensor] = []

    def pick(_module: Any, inputs: tuple[Tensor, ...]) -> Tensor:
        outputs.append(torch.zeros_like(inputs[0]))
        return inputs[0][:, places]

    def spread(_module: Any, _inputs: Any, picked: Tensor) -> Tensor:
        output = outputs.pop().to(picked)
        output[:, places] = picked
        return output

    with ExitStack() as hooks:
        for last in blocks[-1:]:
            hooks.enter_context(last.register_forward_pre_hook(pick))
            hooks.enter_context(last.register_forward_hook(spread))
        yield
