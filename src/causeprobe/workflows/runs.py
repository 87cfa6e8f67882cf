"""A run's folder: ``results.json``, ``predictions.jsonl`` and ``report.html``."""

import json
import platform
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from causeprobe.analysis.ceiling import estimate_ceiling
from causeprobe.analysis.resampling import RESAMPLES
from causeprobe.atomic import replacing_files_in, write_json, write_text
from causeprobe.errors import InputError, first_line
from causeprobe.logic.solver import MAX_VARIABLES
from causeprobe.report.page import render_report
from causeprobe.version import __version__
from causeprobe.workflows.bench import Bench, Judged

FORMAT = 1
RESULTS_FILE = "results.json"
REPORT_FILE = "report.html"
_LIBRARIES = ("numpy", "scikit-learn", "torch", "transformers")


@dataclass(frozen=True)
class Run:
    """``results`` is the content of ``results.json``."""

    folder: Path
    results: dict[str, Any]

    @property
    def report(self) -> Path:
        return self.folder / REPORT_FILE


def save_run(
    folder: Path, bench: Bench, models: Sequence[Judged], settings: Mapping[str, Any]
) -> Run:
    """Write ``models``, which the report is about, and beside them the other baselines."""
    subjects = [model.name for model in models]
    everyone = [
        *models,
        *(bench.judge(name, p) for name, p in bench.baselines.items() if name not in subjects),
    ]
    results = {
        "format": FORMAT,
        "subjects": subjects,
        "seed": settings["seed"],
        "settings": {**settings, "resamples": RESAMPLES},
        "versions": {
            "causeprobe": __version__,
            "python": platform.python_version(),
            **{name: version(name) for name in _LIBRARIES},
        },
        **bench.describe(),
        "models": {model.name: model.record for model in everyone},
    }
    if bench.task.is_pair:
        results["ceiling"] = _ceiling(bench, settings["seed"])
    results = json.loads(json.dumps(results, default=str))
    with replacing_files_in(folder, marker=RESULTS_FILE) as draft:
        with (draft / "predictions.jsonl").open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{json.dumps(line)}\n" for m in everyone for line in bench.lines(m))
        write_text(draft / REPORT_FILE, render_report({folder.resolve().name: results}))
        write_json(draft / RESULTS_FILE, results)
    return Run(folder, results)


def _ceiling(bench: Bench, seed: int) -> dict[str, Any] | None:
    sizes = Counter(row.facts.size for row in bench.trials["original"].rows if row.facts)
    if not sizes or max(sizes) > MAX_VARIABLES:
        return None
    return asdict(estimate_ceiling(sizes, bench.task, seed))


def load_run(folder: str | Path) -> Run:
    path = Path(folder)
    path = path if path.is_file() else path / RESULTS_FILE
    if not path.is_file():
        raise InputError(f"{path} does not exist; give a folder written by evaluate or study.")
    try:
        results = json.loads(path.read_text(encoding="utf-8"))
        if results["format"] == FORMAT and results["models"] and results["data"]:
            return Run(path.parent, results)
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged ({first_line(error)}); run it again.") from error
    raise InputError(f"{path} has format {results['format']}, not {FORMAT}; upgrade causeprobe.")


def write_report(runs: Iterable[str | Path], out: str | Path = REPORT_FILE) -> Path:
    """Write one page that compares the runs in the given folders."""
    loaded = {str(run.folder): run.results for run in map(load_run, runs)}
    if not loaded:
        raise InputError("There is nothing to report on; give at least one run's folder.")
    if Path(out).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The report is a web page, not {out}; give an --out that ends in .html.")
    write_text(Path(out), render_report(loaded))
    return Path(out)
