import multiprocessing
import os
import signal
import weakref

import pytest
from tokenizers import Tokenizer

from causeprobe.core.forks import CAN_FORK
from causeprobe.studies.jobs import run_all

pytestmark = pytest.mark.skipif(not CAN_FORK, reason="this system has no usable forks")


def processes_of_two_jobs():
    return os.getpid(), dict(run_all({"a": os.getpid, "b": os.getpid}, 2))


def test_a_pools_worker_runs_the_jobs_itself_since_it_may_not_fork():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        worker, found = pool.apply(processes_of_two_jobs)
    assert found == {"a": worker, "b": worker}


def test_a_job_does_not_wait_for_the_threads_of_its_parents_tokenizer(encoder, monkeypatch):
    def count():
        return len(tokenizer.encode_batch(["A causes B."] * 64))

    def count_or_die():
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(20)
        return count()

    monkeypatch.setenv("TOKENIZERS_PARALLELISM", "true")
    tokenizer = Tokenizer.from_file(str(encoder / "tokenizer.json"))
    count()
    assert dict(run_all({"a": count_or_die, "b": count_or_die}, 2)) == {"a": 64, "b": 64}


def test_a_failed_job_leaves_its_memory_to_the_next():
    class Model:
        pass

    held = weakref.WeakSet()

    def fail():
        held.add(model := Model())
        raise MemoryError(type(model))

    found = dict(run_all({"first": fail, "second": lambda: len(held)}, 1))
    assert isinstance(found["first"], MemoryError)
    assert found["second"] == 0
