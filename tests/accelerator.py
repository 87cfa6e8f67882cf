"""A simulated accelerator, which computes on the CPU and refuses what CUDA or MPS would.

Importing this makes it torch's accelerator for the rest of the process, so tests run it in another.
"""

import torch
from torch.utils._python_dispatch import return_and_correct_aliasing
from torch.utils._pytree import tree_leaves, tree_map, tree_map_only
from torch.utils.backend_registration import _setup_privateuseone_for_python_backend

NAME = "simulated"
_setup_privateuseone_for_python_backend(NAME)
torch.get_device_module(NAME).get_amp_supported_dtype = lambda: [torch.bfloat16]
# As MPS, it is none of the devices that torch allows `foreach=True` on.
torch.utils._foreach_utils._get_foreach_kernels_supported_devices = list
DEVICE = torch.device(NAME, 0)
seen = set()
"""The names of the operations that ran on it."""


def _always(*args, **kwargs):
    return True


# What the documentation of torch.use_deterministic_algorithms lists as an error on CUDA. Of
# NLLLoss, that is the kernel for more than two dimensions.
NOT_DETERMINISTIC = {
    **dict.fromkeys(
        """avg_pool3d_backward _adaptive_avg_pool2d_backward _adaptive_avg_pool3d_backward
        adaptive_max_pool2d_backward fractional_max_pool2d_backward fractional_max_pool3d_backward
        max_unpool2d max_unpool3d upsample_linear1d_backward upsample_bilinear2d_backward
        upsample_bicubic2d_backward upsample_trilinear3d_backward reflection_pad1d_backward
        reflection_pad2d_backward reflection_pad3d_backward nll_loss2d_forward _ctc_loss_backward
        put histc grid_sampler_2d_backward grid_sampler_3d_backward""".split(),
        _always,
    ),
    "bincount": lambda tensor, weights=None, *more: weights is not None,
    "median": lambda tensor, *dimension: bool(dimension),
    "cumsum": lambda tensor, *more, dtype=None: (dtype or tensor.dtype).is_floating_point,
    "scatter_reduce": lambda *args, **kwargs: args[4] == "prod",
}
_CROSSING = ("_to_copy", "copy", "_copy_from")
_INDEXING = ("index", "index_put", "_index_put_impl")


class Remote(torch.Tensor):
    """A tensor on the device. ``local`` holds its values."""

    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, local):
        tensor = cls._make_wrapper_subclass(
            *(cls, local.shape, local.stride(), local.storage_offset()),
            dtype=local.dtype,
            device=DEVICE,
        )
        tensor.local = local
        return tensor

    def tolist(self):
        return self.local.tolist()

    def untyped_storage(self):
        return self.local.untyped_storage()

    @classmethod
    def __torch_dispatch__(cls, operation, types, args=(), kwargs=None):
        return _run(operation, args, kwargs or {})


def _check(name, args, kwargs):
    if NOT_DETERMINISTIC.get(name, lambda *args, **kwargs: False)(*args, **kwargs):
        raise RuntimeError(f"CUDA has no deterministic {name}")
    if name == "random" and args[1:] == (-(2**63), None):
        raise RuntimeError("MPS cannot draw from all 64 bits")
    if "embedding_bag" in name:
        raise RuntimeError(f"MPS has no {name} in the oldest supported torch")
    operands = (args[0], *args[2:]) if name in _INDEXING else (args, kwargs)
    left = [
        t for t in tree_leaves(operands) if isinstance(t, torch.Tensor) and t.is_cpu and t.dim()
    ]
    if left and name not in _CROSSING and not name.endswith("_like"):
        raise RuntimeError(f"{name} mixes tensors of two devices")


def _run(operation, args, kwargs):
    name = operation.overloadpacket.__name__.removesuffix("_")
    _check(name, args, kwargs)
    seen.add(name)
    target = kwargs.get("device") or (args[0].device if name == "copy" else DEVICE)
    local_args, local_kwargs = tree_map(_localised, (args, kwargs))
    result = operation(*local_args, **local_kwargs)
    if target.type == "cpu":
        return result
    if any(getattr(t, "dtype", None) is torch.float64 for t in tree_leaves(result)):
        raise RuntimeError(f"MPS has no float64 for {name}")
    if result is None:
        return None
    remote = tree_map_only(torch.Tensor, Remote, result)
    return return_and_correct_aliasing(operation, args, kwargs, remote)


def _localised(value):
    if isinstance(value, torch.device):
        return torch.device("cpu")
    return value.local if isinstance(value, Remote) else value


def _kernel(operation):
    return lambda *args, **kwargs: _run(operation, args, kwargs)


# Tensors come into being in the back end's kernels; all else goes through their class.
_aten, _library = torch.ops.aten, torch.library.Library("aten", "IMPL")
for _made in (_aten.empty.memory_format, _aten.empty_strided.default):
    _library.impl(_made, _kernel(_made), "PrivateUse1")


def _copy_from(source, target, non_blocking=False):
    _localised(target).copy_(_localised(source))
    return target


_library.impl("_copy_from", _copy_from, "PrivateUse1")
