"""The share of the processor's matrix peak that scoring with the prefix tree reaches.

The peak is the best rate of large float32 products, before and after the scoring, by the faster of
torch's two kernels: `torch.mm`, and a 1 x 1 convolution. The work counted is the products that the
network's linear layers run. Attention takes time and is not counted. For comparison, the share is
also printed with attention's useful products, and as a share of the peak of `torch.mm` alone.
"""

import argparse
import sys
import timeit

import torch
from _scoring import LOGPROB_TARGET, Work, add_item_options

TARGET = 0.75
SHAPES = ((1024, 576, 1536), (1024, 1536, 576), (2048, 2048, 2048), (4096, 1024, 4096))


def rates(rows, inner, columns):
    """Operations a second of one product, at best: by ``torch.mm``, and as a convolution."""
    left, right, out = torch.randn(rows, inner), torch.randn(inner, columns), torch.empty(0)
    image = left[None, None].permute(0, 3, 1, 2)
    kernels = (
        lambda: torch.mm(left, right, out=out),
        lambda: torch.conv_transpose2d(image, right[..., None, None], dilation=2),
    )
    operations = 2 * rows * inner * columns
    repeats = 3 if operations > 1e10 else 16
    return [operations / min(timeit.repeat(each, number=1, repeat=repeats)) for each in kernels]


def attention_operations(work):
    """Each node meets the keys and the values of its own path, in every head of every layer."""
    config = work.network.config
    features = config.num_hidden_layers * config.num_attention_heads * config.head_dim
    return 4 * features * int((work.tree.depths + 1).sum())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_item_options(parser, probes="all", tokens=40_000)
    work = Work(parser.parse_args())
    work.logprobs(slice(1))
    operations = []

    def count(layer, _inputs, output):
        operations.append(2 * layer.in_features * output.numel())

    for layer in work.network.modules():
        if isinstance(layer, torch.nn.Linear):
            layer.register_forward_hook(count)
    measured = [rates(*shape) for shape in SHAPES]
    found, seconds = work.timed()
    reached = sum(operations) / seconds
    with_attention = reached + attention_operations(work) / seconds
    measured += [rates(*shape) for shape in SHAPES]
    peak, peak_of_mm = max(map(max, measured)), max(mm for mm, _ in measured)
    gap = work.gap_to_plain(found)

    print(work)
    print(f"{seconds:.1f} s at {reached / 1e9:.0f} GFLOP/s")
    for name, rate in (("the peak", peak), ("the peak of torch.mm", peak_of_mm)):
        print(
            f"share of {name} ({rate / 1e9:.0f} GFLOP/s): {reached / rate:.0%}, "
            f"or {with_attention / rate:.0%} with attention's products"
        )
    print(f"target for the first of these: {TARGET:.0%} or more")
    print(f"largest gap to a plain pass: {gap:.1e}; target {LOGPROB_TARGET:.0e} or less")
    return int(reached / peak < TARGET or gap > LOGPROB_TARGET)


if __name__ == "__main__":
    sys.exit(main())
