import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing
from multiprocessing import active_children

import pytest

from causeprobe.core.errors import InputError, RunError
from causeprobe.core.forks import CAN_FORK, side_by_side

pytestmark = pytest.mark.skipif(not CAN_FORK, reason="this system has no usable forks")


def forever():
    time.sleep(600)


def test_a_slow_job_holds_up_no_other_and_closing_ends_it():
    jobs = {"slow": forever, "large": lambda: "x" * 1_000_000, "last": os.getpid}
    with closing(side_by_side(jobs, 2)) as results:
        assert next(results) == ("large", "x" * 1_000_000)
        assert next(results)[1] != os.getpid()
    assert not active_children()


def test_a_jobs_error_or_death_is_its_result_and_ends_no_other():
    def refuse():
        raise InputError("No good.")

    jobs = {"bad": refuse, "big": lambda: os.kill(os.getpid(), 9), "good": lambda: 7}
    found = dict(side_by_side(jobs, 2))
    assert (type(found["bad"]), str(found["bad"]), found["good"]) == (InputError, "No good.", 7)
    assert "killed" in str(found["big"])
    assert not active_children()


class TwoPartError(Exception):
    def __init__(self, status, text):
        super().__init__(f"{status} {text}")


@pytest.mark.parametrize(
    "error", [TwoPartError(503, "no luck"), ValueError("no luck", threading.Lock())]
)
def test_an_error_that_cannot_be_pickled_still_says_what_went_wrong(error):
    def fail():
        raise error

    ((_, found),) = side_by_side({"odd": fail}, 2)
    assert isinstance(found, RunError)
    assert str(found).startswith(type(error).__name__)
    assert "no luck" in str(found)


@pytest.mark.parametrize("ctrl_c", [False, True])
def test_the_jobs_end_when_their_parent_is_killed_or_interrupted(ctrl_c):
    program = """
import os, signal, time
from causeprobe.core.forks import side_by_side
signal.signal(signal.SIGINT, signal.default_int_handler)
job = lambda: (os.write(1, b"started\\n"), time.sleep(600))
list(side_by_side({"a": job, "b": job}, 2))
"""
    arguments = [sys.executable, "-c", program]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, start_new_session=True) as parent:
        assert parent.stdout.readline() == parent.stdout.readline() == b"started\n"
        if ctrl_c:
            os.killpg(parent.pid, signal.SIGINT)
        else:
            parent.kill()
        parent.communicate(timeout=60)  # the pipe ends only when no job holds it
