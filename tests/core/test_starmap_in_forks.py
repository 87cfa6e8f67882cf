import os

import pytest

from causeprobe import RunError
from causeprobe.core.forks import CAN_FORK, starmap_in_forks


@pytest.mark.skipif(not CAN_FORK, reason="the work is done in this process")
def test_a_fork_that_dies_is_an_error_and_not_a_wait():
    with pytest.raises(RunError, match="killed"), starmap_in_forks() as starmap:
        assert list(starmap(pow, [(2, 3), (3, 2)])) == [8, 9]
        list(starmap(os._exit, [(1,)]))
