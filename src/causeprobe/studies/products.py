"""Matrix products by numpy's OpenBLAS, which is a third faster than torch's MKL on AMD."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from threadpoolctl import ThreadpoolController
from torch import Tensor

from causeprobe.backends.hf.devices import mkl_is_slow

_SMALLEST = 2**20  # multiplications; below it the call to numpy costs more than it saves


@contextmanager
def quick_products() -> Iterator[None]:
    """Replace torch's kernels where that pays. With more threads, the two pools would compete."""
    blas = ThreadpoolController().select(internal_api="openblas")
    if not (mkl_is_slow() and len(blas) and torch.get_num_threads() == 1):
        yield
        return
    kernels = torch.library.Library("aten", "IMPL")
    try:
        with warnings.catch_warnings(action="ignore"):  # that kernels are being replaced
            for name, kernel in (("mm", _mm), ("bmm", _mm), ("addmm", _add), ("baddbmm", _add)):
                kernels.impl(name, kernel, "CPU")
        with blas.limit(limits=1), np.errstate(all="ignore"):
            yield
    finally:
        del kernels  # which brings back torch's own


def _mm(left: Tensor, right: Tensor) -> Tensor:
    if not _pays(left, right):  # the forms with ``out`` keep torch's own kernels
        return (torch.mm if left.ndim == 2 else torch.bmm)(left, right, out=left.new_empty(0))
    out = left.new_empty((*left.shape[:-1], right.size(-1)))
    np.matmul(left.detach().numpy(), right.detach().numpy(), out=out.numpy())
    return out


def _add(base: Tensor, left: Tensor, right: Tensor, beta: float = 1, alpha: float = 1) -> Tensor:
    if not (beta and _pays(left, right)):
        own = torch.addmm if left.ndim == 2 else torch.baddbmm
        return own(base, left, right, beta=beta, alpha=alpha, out=left.new_empty(0))
    out = _mm(left, right)
    return (out if alpha == 1 else out.mul_(alpha)).add_(base, alpha=beta)


def _pays(left: Tensor, right: Tensor) -> bool:
    """numpy calls BLAS only on matrices whose rows or columns lie in one piece."""
    return left.size(-2) * left.size(-1) * right.size(-1) >= _SMALLEST and all(
        each.dtype == torch.float32 and min(each.stride()[-2:]) == 1 for each in (left, right)
    )
