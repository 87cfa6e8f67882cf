"""``report``: one page on finished runs, which ranks and compares their models."""

from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from causeprobe.api.runs import REPORT_FILE, Run
from causeprobe.api.stored import Runs, StoredRuns
from causeprobe.core.atomic import check_replaceable, write_text
from causeprobe.core.errors import InputError
from causeprobe.core.paths import user_path
from causeprobe.evaluation.comparing.comparison import Comparison, compare_models
from causeprobe.evaluation.comparing.leaderboard import Leaderboard
from causeprobe.evaluation.comparing.profiles import ProfileBoard, compare_profiles
from causeprobe.report.page import is_report, render_report


@dataclass(frozen=True)
class Report:
    """The page that was written, and the runs, comparisons and leaderboard on it."""

    path: Path
    runs: list[Run]
    comparisons: list[Comparison]
    leaderboard: Leaderboard | ProfileBoard | None = None


def compare(runs: Runs) -> list[Comparison]:
    """Compare each model of each run with those of the other runs, on the items that they share.

    Profiles are compared by ``score`` and by each of their ``abilities``.
    """
    return _comparisons(StoredRuns.of(runs))


def write_report(
    runs: Runs,
    out: str | Path = REPORT_FILE,
    *,
    metric: str | None = None,
    shared_items: bool = False,
) -> Report:
    """Write one page on the given runs or folders. With several, it starts with a leaderboard.

    ``metric`` is what that ranks by: ``"score"``, ``"robust_f1"``, a metric of the original items
    such as ``"mcc"``, one under a probe, as ``"rename.accuracy"``, or a profile's ability. The
    default is the score if all runs have one, and else the task's headline metric.

    With ``shared_items``, runs whose items overlap are ranked on those that all have answered.
    """
    path = user_path(out)
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The report is a web page, not {out}; give an --out that ends in .html.")
    check_replaceable(path, is_report, "a causeprobe report")
    stored = StoredRuns.of(runs)
    board, comparisons = stored.leaderboard(metric, shared_items=shared_items), _comparisons(stored)
    shown = None if stored.profiles and len(stored.runs) == 1 else board
    folders = {title: run.folder for title, run in stored.runs.items()}
    paired = [comparison for comparison in comparisons if comparison.items]
    write_text(path, render_report(stored.results, paired, shown, folders))
    return Report(path, list(stored.runs.values()), comparisons, board)


def _comparisons(stored: StoredRuns) -> list[Comparison]:
    if len(stored.runs) < 2:
        return []
    if stored.profiles:
        return [compare_profiles(dict(two)) for two in combinations(stored.profiles.items(), 2)]
    seed, pairs = next(iter(stored.results.values())).seed, combinations(stored.models.values(), 2)
    return [compare_models(one, other, seed) for one, other in pairs if one.run != other.run]
