import numpy as np
import pytest

from causeprobe.evaluation.scoring.ladder import FARTHEST, Ladder, Trial
from tests.planted_reach import FIRST, PAIRS, SHAPES, climbed, rates


@pytest.mark.parametrize("shape", ["at once", "from 95 %, over 4 distances", "in a straight line"])
def test_the_reach_is_found_and_covered(shape):
    near, covered = rates(SHAPES[shape], list(range(13)) * 2, seed=0)
    assert near >= 0.9 and covered >= 0.9


def test_a_model_that_never_fails_is_at_the_ceiling_after_few_requests():
    ladder = climbed(lambda d: 1, np.random.default_rng(0))
    assert (ladder.reach.value, ladder.reach.at_ceiling) == (FARTHEST, True)
    assert len(ladder.trials) < FIRST.total() + PAIRS / 2


def test_a_constant_answer_has_no_reach():
    ladder = Ladder([Trial(d, 1) for d in FIRST.elements()] + [Trial(0, 1)] * 30)
    assert (ladder.reach.value, ladder.reach.interval) == (None, None)
    assert not ladder.reach.at_ceiling


def test_nothing_is_claimed_beyond_the_farthest_distance_asked():
    reach = Ladder([Trial(d, 2) for d in FIRST.elements()]).reach
    assert (reach.value, reach.interval[1], reach.at_ceiling) == (4, 4, True)


def test_twins_that_fail_together_widen_the_interval():
    def width(outcomes):
        trials = [Trial(d, right) for d in range(12) for right in outcomes(d) * 3]
        low, high = Ladder(trials).reach.interval
        return high - low

    apart = width(lambda d: [2] * (4 - d // 3) + [1] * (2 * (d // 3)) + [2] * (2 - d // 3 // 2))
    alike = width(lambda d: [2] * (4 + 2 - d // 3 // 2) + [0] * (d // 3))
    assert alike > apart
