import os
from pathlib import Path

import pytest

# A bug inside an in-process command shows as its traceback, not as exit status 1.
os.environ["CAUSEPROBE_DEBUG"] = "1"


@pytest.fixture(scope="session")
def shared_data():
    """The folder of published test files, which the project may not hold."""
    if not (folder := os.environ.get("CAUSEPROBE_TEST_DATA")):
        pytest.skip("CAUSEPROBE_TEST_DATA does not name the folder of published test files")
    return Path(folder)


@pytest.fixture(scope="session")
def shared_cases(shared_data):
    if not (folder := shared_data.resolve().parent / "cases").is_dir():
        pytest.skip("there is no folder of cases beside CAUSEPROBE_TEST_DATA")
    return folder
