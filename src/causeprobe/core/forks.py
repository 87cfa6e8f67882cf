"""Independent jobs side by side, each in a fork of this process, which shares its data."""

import ctypes
import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import starmap
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from causeprobe.core import progress
from causeprobe.core.errors import RunError, first_line

_Result = TypeVar("_Result")

CAN_FORK = sys.platform == "linux"
"""Windows has no forks, and macOS's libraries crash in them."""

Starmap = Callable[[Any, Any], Iterable[Any]]

_MOST_FORKS = 2


def release_memory() -> None:
    """Give back to the system what is no longer used, which glibc would keep."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


@contextmanager
def starmap_in_forks() -> Iterator[Starmap]:
    """A ``starmap`` that any thread may call. Where it can, other processes do the work."""
    if not CAN_FORK or multiprocessing.current_process().daemon:
        yield starmap
        return
    try:
        with ProcessPoolExecutor(_MOST_FORKS, multiprocessing.get_context("fork"), _settle) as pool:
            pool.submit(int)  # which makes every fork now, before the caller starts its threads
            yield lambda function, rows: pool.map(function, *zip(*rows, strict=True))
    except BrokenProcessPool:
        raise RunError(
            "A process was killed, perhaps for lack of memory; run the command again."
        ) from None


def side_by_side(
    jobs: Mapping[str, Callable[[], _Result]], most: int
) -> Iterator[tuple[str, _Result | Exception]]:
    """Start the jobs in order, ``most`` at a time, and yield each name and result as it comes.

    A job that fails gives its error. Closing the iterator, or this process's end, ends them all.
    """
    context, waiting = multiprocessing.get_context("fork"), list(jobs)
    running: dict[Connection, BaseProcess] = {}
    release_memory()
    gc.freeze()  # as in the forks
    try:
        while waiting or running:
            while waiting and len(running) < most:
                name = waiting.pop(0)
                receiver, sender = context.Pipe(duplex=False)
                fork = context.Process(target=_work, args=(name, jobs[name], sender), name=name)
                fork.start()
                running[receiver] = fork
                sender.close()
            for ready in wait(running):
                assert isinstance(ready, Connection)
                result = _received(ready, running[ready])
                yield running.pop(ready).name, result
    finally:
        gc.unfreeze()
        for receiver, process in running.items():
            process.kill()
            process.join()
            receiver.close()


def _received(receiver: Connection, process: BaseProcess) -> Any:
    try:
        with receiver:
            return receiver.recv()
    except (EOFError, OSError):
        return RunError("Its process was killed; if memory ran out, lower --jobs.")
    finally:
        process.join()


def _settle() -> None:
    gc.freeze()  # a collection would write to every shared object, and so copy it
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _work(name: str, job: Callable[[], object], sender: Connection) -> None:
    _settle()
    progress.share_the_screen(name)
    try:
        sender.send(job())
    except Exception as error:
        try:
            sendable = pickle.loads(pickle.dumps(error))
        except Exception:
            sendable = RunError(f"{type(error).__name__}: {first_line(error)}")
        sendable.add_note(traceback.format_exc())
        sender.send(sendable)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
