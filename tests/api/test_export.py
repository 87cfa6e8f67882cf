import csv
from pathlib import Path

import pytest
from PIL import Image

import causeprobe
from causeprobe.api.runs import results_of
from causeprobe.core.errors import InputError
from causeprobe.report import charts
from tests import planted
from tests.planted import evaluator_of, small_data, study_run

TABLES = (
    "summary scores-by-probe scores-by-voice controls seeds seeds-by-probe reference-study leak "
    "selection scores-by-size"
)
FIGURES = "scores-by-probe accuracy-by-split loss-by-step scores-by-size"


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    causeprobe.export(study_run(), folder := tmp_path_factory.mktemp("paper"))
    return folder


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    evaluator = evaluator_of(small_data(3), "rename")
    return planted.saved(tmp_path_factory.mktemp("run"), "=1+$\\nope$", planted.exact, evaluator)


def test_a_study_gives_every_figure_and_table(paper):
    assert {path.name for path in paper.iterdir()} == {
        *(f"{name}.{end}" for name in TABLES.split() for end in ("csv", "md", "tex")),
        *(f"{name}.{end}" for name in FIGURES.split() for end in ("png", "pdf")),
        *("all-scores.csv", "exported.json", "figures.tex"),
    }
    for name in FIGURES.split():
        with Image.open(paper / f"{name}.png") as picture:
            assert picture.width >= 1000
        pdf = (paper / f"{name}.pdf").read_bytes()
        assert pdf.startswith(b"%PDF")
        assert b"/Type3" not in pdf


def test_tables_hold_the_runs_figures(paper):
    models = study_run().results["models"]
    for row in rows_of(paper / "all-scores.csv"):
        record = models[row["model"]]["probes"][row["probe"]]
        found = [float(row[key]) for key in ("mcc", "f1_low", "f1_high")]
        assert found == [record["mcc"], *record["intervals"]["f1"]]
    robust, (low, high) = models["converged"]["robust_f1"], models["converged"]["robust_interval"]
    ends = f"[{low:.2f}, {high:.2f}]"
    assert f"| {robust:.2f} {ends} |" in (paper / "summary.md").read_text(encoding="utf-8")
    stacked = f"[{low:.2f}{{,}} {high:.2f}]".replace("0.", ".")
    assert (
        rf"${robust:.2f}$\\[-2pt]{{\scriptsize ${stacked}$}}" in (paper / "summary.tex").read_text()
    )


def test_the_leak_shows_only_as_a_difference(paper):
    (row,) = rows_of(paper / "leak.csv")
    assert float(row["accuracy"]) + float(row["leak in accuracy"]) == pytest.approx(0.9876)
    assert "0.9876" not in map(str, row.values())


def test_figures_draw_the_runs_figures():
    results, model = results_of(study_run()), study_run().results["models"]["converged"]

    def dots(figure):
        (axes,) = [axes for axes in figure.axes if axes.get_title() == "converged"]
        return list(axes.lines[1].get_xdata())

    assert dots(charts.scores_by_probe(results)) == [r["f1"] for r in model["probes"].values()]
    tested = [model["probes"][p]["accuracy"] for p in ("original", "rename", "swap-keep-label")]
    assert dots(charts.accuracy_by_split(results)) == [0.81, *tested]


def test_an_export_replaces_an_earlier_one_and_nothing_else(command, small):
    Path("out").mkdir()
    Path("out/summary.tex").write_text("mine")
    assert "left alone" in command("export", small.folder, "--out", "out").refusal()
    assert [path.read_text() for path in Path("out").iterdir()] == ["mine"]

    Path("out/summary.tex").rename("out/notes.tex")
    Path("out/seeds.csv").write_text("of another run")
    Path("out/exported.json").write_text('{"exported": ["seeds.csv"]}')
    done = command("export", small.folder, "--out", "out")
    written = set(map(Path, done.out.splitlines()))
    assert set(Path("out").iterdir()) - written == {
        Path("out/notes.tex"),
        Path("out/exported.json"),
    }
    assert rows_of(Path("out/summary.csv"))[0]["model"] == "'=1+$\\nope$"


def test_a_folder_that_is_no_run_is_refused(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        causeprobe.export(tmp_path)
    assert not list(tmp_path.iterdir())
