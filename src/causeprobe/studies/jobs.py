"""Several trainings at once. These networks are too small to keep more than one core busy."""

import os
from collections.abc import Callable, Generator, Mapping
from functools import partial
from multiprocessing import current_process
from traceback import clear_frames
from typing import TypeVar

import torch

from causeprobe.backends.hf.processes import process_state
from causeprobe.core.forks import CAN_FORK, side_by_side
from causeprobe.studies.loop import has_bf16
from causeprobe.studies.products import quick_products

_Result = TypeVar("_Result")
_MOST_BY_DEFAULT = 8


def run_all(
    work: Mapping[str, Callable[[], _Result]], jobs: int | None
) -> Generator[tuple[str, _Result | Exception], None, None]:
    """Start the jobs in order, and give each name with its result or its error, as they come."""
    jobs = min(jobs or min(torch.get_num_threads(), _MOST_BY_DEFAULT), len(work))
    may_fork = CAN_FORK and not current_process().daemon  # a pool's worker may have no children
    if jobs > 1 and may_fork and process_state().device.type == "cpu":
        yield from side_by_side({n: partial(_on_one_thread, work[n]) for n in work}, jobs)
        return
    for name, job in work.items():
        try:
            with quick_products():
                result = job()
            yield name, result
        except Exception as error:
            clear_frames(error.__traceback__)  # they would keep its model in the others' memory
            yield name, error


def _on_one_thread(job: Callable[[], _Result]) -> _Result:
    """Run a job in a fork, which inherits no threads and would wait for them for ever."""
    torch.set_num_threads(1)
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    # oneDNN keeps a kernel for each shape of batch, and the kernels pin a gigabyte of freed memory
    # between them. Those for float32 are cheap to build again; in bfloat16 a step's own are kept.
    kept = "24" if has_bf16(torch.device("cpu")) else "0"
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", kept)
    with quick_products():
        return job()
