import gc
import os
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.sharing import Shared

# A bug inside an in-process command shows as its traceback, not as exit status 1.
os.environ["CAUSEPROBE_DEBUG"] = "1"
# The tests run side by side, and their models are too small to gain from threads.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Readers are neither taken from the user's cache nor left there.
os.environ["HF_ASSETS_CACHE"] = (_assets := TemporaryDirectory()).name
# As the command does: frequent collections only walk the same items and modules again.
gc.set_threshold(100_000)

# Imported in search of doctests, it would become the device of every later test.
collect_ignore = ["accelerator.py"]


def pytest_collection_finish():
    gc.freeze()


@dataclass(frozen=True)
class Outcome:
    status: int
    out: str
    err: str

    def refusal(self, status=2):
        """The one line of an error, checked for its form."""
        assert self.status == status, self.err
        assert not self.out
        (line,) = self.err.splitlines()
        assert line.startswith("Error: ")
        return line


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs the command line in this process, in an empty current folder."""
    from causeprobe.cli.main import run

    monkeypatch.chdir(tmp_path)

    def invoke(*arguments):
        capsys.readouterr()
        return Outcome(run(list(map(str, arguments))), *capsys.readouterr())

    return invoke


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


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """The folder of a tiny BERT."""
    from tests.encoders import save_encoder

    return save_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def splits(tmp_path_factory):
    """A folder with a few train, dev and test items of 4 and 5 variables, in causal order."""
    import causeprobe

    folder = tmp_path_factory.mktemp("splits")
    causeprobe.generate(folder, variables="4-5", size=400, order="causal", balance=True)
    return folder


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    own = tmp_path_factory.getbasetemp()
    return Shared((own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "shared")


@pytest.fixture(scope="session", autouse=True)
def _share_items_and_trees(shared):
    """Hundreds of runs draw the same items, and fit ``baseline:counts`` on the same rows."""
    from sklearn.ensemble import HistGradientBoostingClassifier as Trees

    from causeprobe.core.generator import ItemGenerator
    from causeprobe.tasks.effects.twins import EffectsTwins
    from causeprobe.tasks.entailment.generation.built_in import EntailmentGenerator
    from causeprobe.tasks.entailment.twins.family import EntailmentTwins

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Trees, "fit", shared.fitting(Trees.fit))
        for owner, name in (
            (ItemGenerator, "splits"),
            (EntailmentGenerator, "suite_pool"),
            (EntailmentGenerator, "baseline_splits"),
            (EntailmentTwins, "items"),
            (EffectsTwins, "items"),
        ):
            patch.setattr(owner, name, shared.drawing(getattr(owner, name)))
        yield


@pytest.fixture
def unshared(shared, monkeypatch):
    """For a test that the same work gives the same result twice."""
    monkeypatch.setattr(shared, "is_on", False)


@pytest.fixture
def small_baselines(monkeypatch):
    """Baselines that learn from a few rows, for tests that are not about their scores."""
    from causeprobe.core.items import Item
    from causeprobe.core.splits import Split
    from tests.families import ENTAILMENT
    from tests.sample_rows import LABELS, TEXTS

    items = list(map(Item.from_text, TEXTS, LABELS))
    generator = ENTAILMENT.item_generator
    monkeypatch.setattr(generator, "baseline_splits", lambda *_: dict.fromkeys(Split, items))
