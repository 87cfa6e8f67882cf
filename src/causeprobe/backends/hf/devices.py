"""The device that local models run and train on."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING

from causeprobe.backends.hf.processes import process_state
from causeprobe.core.errors import InputError, quote

if TYPE_CHECKING:
    import torch

_PROCESSOR = Path("/proc/cpuinfo")
_chosen: ContextVar["torch.device | None"] = ContextVar("device", default=None)


@contextmanager
def on_device(name: str | None) -> Iterator[None]:
    """Load models onto the device of this name, as in ``--device``. None makes no choice."""
    token = _chosen.set(_chosen.get() if name is None else device_named(name))
    try:
        yield
    finally:
        _chosen.reset(token)


def current_device() -> "torch.device":
    """The chosen device, or else the best one. Every model is loaded onto it."""
    # Deterministic training needs this, and cuBLAS reads it once, at the process's first product.
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    best: torch.device = process_state().device
    return _chosen.get() or best


def mkl_is_slow() -> bool:
    """Whether the processor is AMD's, where torch's products leave up to half its speed unused."""
    return _PROCESSOR.exists() and b"AuthenticAMD" in _PROCESSOR.read_bytes()


def device_named(name: str) -> "torch.device | None":
    """The device, if this machine has it. None stands for the one that is used by default."""
    import torch

    state, wanted = process_state(), name.strip().lower()
    if wanted in ("auto", used := state.device.type):
        return None
    if state.num_processes > 1:
        raise InputError(f"The launcher gives each process its {used} device; leave out --device.")
    known = ["cpu"]
    if kind := torch.accelerator.current_accelerator(check_available=True):
        known += [kind.type, *(f"{kind.type}:{n}" for n in range(torch.accelerator.device_count()))]
    if wanted not in known:
        raise InputError(f"Torch finds no device {quote(name)}; choose from {', '.join(known)}.")
    return torch.device(wanted)
