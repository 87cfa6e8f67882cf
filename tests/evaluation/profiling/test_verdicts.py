import pytest
from scipy.stats import binomtest

from causeprobe.evaluation.profiling.verdicts import is_above, weaknesses
from causeprobe.evaluation.storage.profile_credits import Credits, mean_of
from causeprobe.evaluation.storage.profile_results import AbilitySummary

BASES = {"plain": None, "other": None, "third": None, "varied": "plain", "open": None}


def credits(rate, key="plain", n=80):
    right = round(rate * n)
    values = (float((at + 1) * right // n > at * right // n) for at in range(n))
    return Credits(tuple(f"{key}{at // 2}" for at in range(n)), tuple(values), 0)


def weak(**rates):
    about = {
        name: AbilitySummary(
            question="",
            task="",
            chance=0.5 * (name != "open"),
            in_score=name != "open",
            base=base,
            closer="",
            items=80,
            text_hash="",
        )
        for name, base in BASES.items()
    }
    return weaknesses({n: credits(rates.get(n, 0.9), b or n) for n, b in BASES.items()}, about)


@pytest.mark.parametrize("name", BASES)
def test_an_ability_at_chance_is_the_only_weakness(name):
    assert weak(**{name: 0.5 * (name != "open")}) == [name]


def test_a_varied_ability_is_not_blamed_for_its_base():
    assert weak(plain=0.5, varied=0.45) == ["plain"]


def test_scores_are_compared_by_their_distance_from_chance():
    assert weak(plain=0.7, other=0.7, third=0.7, varied=0.7, open=0.4) == []
    assert weak(plain=0.5, other=0.5, third=0.5, varied=0.5, open=0) == []


def test_a_perfect_score_has_about_wilsons_interval():
    wilson = binomtest(80, 80).proportion_ci(method="wilson")
    assert mean_of([credits(1)]).interval == pytest.approx(wilson, abs=0.005)


def test_only_a_sure_lead_is_above_a_floor():
    assert [is_above(credits(rate), 0.5, 9) for rate in (0.6, 0.75)] == [False, True]
    assert not is_above(credits(0.75), 0.7, 9)
