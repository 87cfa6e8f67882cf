"""A seed gives the items that it gave when it was recorded."""

import pytest

from tests.golden import discovery, items, profile, storage


@pytest.mark.parametrize("case", items.CASES)
def test_output_is_the_released_one(case):
    storage.assert_kept(storage.load("items")[case], items.CASES[case](), is_free=_is_interval)


def _is_interval(path):
    return any("interval" in str(key) for key in path)


@pytest.mark.parametrize("case", items.SET_CASES)
@pytest.mark.parametrize("number", [1, 2, 3])
def test_a_test_set_keeps_its_texts(number, case):
    if number > 1 and not (storage.STORED / f"test-set-{number}.json").exists():
        pytest.skip(f"record it with: python -m tests.golden.record --test-set {number}")
    recorded, found = (
        storage.load(f"test-set-{number}")[case],
        items.SET_CASES[case](test_set=number),
    )
    assert list(found) == list(recorded)
    storage.assert_kept(recorded, found)


@pytest.mark.parametrize("case", discovery.CASES)
def test_discovery_keeps_its_texts(case):
    storage.assert_kept(storage.load("discovery")[case], discovery.CASES[case]())


def test_the_default_profile_keeps_its_texts():
    storage.assert_kept(storage.load("profile"), profile.texts())
