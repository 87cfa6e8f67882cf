"""Record golden outputs from whichever causeprobe is on the path.

    python -m tests.golden.record --test-set 2
    PYTHONPATH=RELEASE/src python -m tests.golden.record runs models

``stored/`` holds what release f101232 gave, so record a part again only for a result that was
corrected on purpose. The ``runs``, ``models`` and ``harnesses`` archives stand for users' files:
they come from that release alone, as the part ``fd25c20`` does from the second. ``training``
retrains on the stored inputs and leaves the stored models as they are. ``harnesses`` needs
Inspect AI.
"""

import argparse
import shutil
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import causeprobe
from tests.golden import discovery, harnesses, items, models, profile, runs, second_release, storage


@contextmanager
def _empty_folder():
    with TemporaryDirectory() as folder, chdir(folder):
        yield


def _outputs(cases, **options):
    return {name: _empty_folder()(case)(**options) for name, case in cases.items()}


def record_items():
    storage.save("items", _outputs(items.CASES))


def record_test_set(number):
    storage.save(f"test-set-{number}", _outputs(items.SET_CASES, test_set=number))


def record_discovery():
    storage.save("discovery", _outputs(discovery.CASES))


def record_profile():
    storage.save("profile", profile.texts())


def record_runs():
    inputs = runs.write_inputs()
    for name, make in runs.RUNS.items():
        make(f"runs/{name}")
    for bulky in ("runs/study/models", "runs/study/cache"):
        shutil.rmtree(bulky)
    storage.pack("runs", *inputs, *Path("runs").glob("*/*.json*"), "runs/served/report.html")
    storage.save(
        "runs",
        {
            "opened": {name: runs.opened(name) for name in runs.RUNS},
            "exported": {name: runs.exported(name) for name in runs.EXPORTED},
            "compared": runs.compared(),
        },
    )


def record_models():
    inputs = models.write_inputs()
    for name in models.LAYOUTS:
        models.train(name)
        models.shrink(shutil.copytree(f"trained/{name}", f"models/{name}"))
    storage.pack("models", *inputs, "models")
    storage.save("answers", {name: models.answers(name) for name in models.LAYOUTS})


def record_training():
    storage.unpack("models")
    storage.save("training", {name: models.train(name) for name in models.TRAININGS})


def record_harnesses():
    causeprobe.generate("data", variables="4-5", size=160, order="causal", balance=True)
    tasks = {name: harnesses.export_tasks(name) for name in harnesses.EXPORTS}
    storage.pack("harnesses", "data", *tasks)
    storage.save("harnesses", {"lm-eval": tasks, "samples": harnesses.inspect_samples()})


def record_second_release():
    """Its inputs are those that the first release stored."""
    storage.unpack("models")
    shutil.rmtree("models")
    for name, make in second_release.RUNS.items():
        make(f"runs/{name}")
    answers = {}
    for name in second_release.LAYOUTS:
        causeprobe.train(name, f"models/{name}", data="data", base_model="encoder", epochs=1)
        models.shrink(f"models/{name}")
        answers[name] = models.answers(name, "data", "scratch")
    files = (*Path("runs").glob("*/*.json*"), *Path("models").glob("*/[!.]*.*"))
    storage.pack("fd25c20", *files)
    opened = {name: runs.opened(name) for name in second_release.RUNS}
    storage.save("fd25c20", {"opened": opened, "answers": answers})


PARTS = {
    "items": record_items,
    "discovery": record_discovery,
    "profile": record_profile,
    "runs": record_runs,
    "models": record_models,
    "training": record_training,
    "harnesses": record_harnesses,
    "fd25c20": record_second_release,
}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--test-set", type=int, help="record the items of this test set")
    given = parser.parse_args()
    if not (given.parts or given.test_set) or set(given.parts) - set(PARTS):
        parser.error(f"give --test-set, or some of {', '.join(PARTS)}")
    print("Recording from", Path(causeprobe.__file__).parent)
    if given.test_set:
        record_test_set(given.test_set)
    for part in filter(given.parts.__contains__, PARTS):
        with _empty_folder():
            PARTS[part]()


if __name__ == "__main__":
    main()
