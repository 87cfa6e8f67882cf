from copy import deepcopy
from pathlib import Path

from causeprobe.cli.run_text import model_line, run_lines
from tests import planted
from tests.planted import evaluator_of, small_data, study_run


def printed(results):
    return "\n".join(run_lines(results, Path("run"), verbose=True)).splitlines()


def test_a_study_prints_each_methods_scores_spread_and_findings():
    results = study_run().results
    lines, model = printed(results), results["models"]["converged"]
    assert lines[0].startswith("How good: causal-rationale, the best of 4 models, ")
    summary, scores, seeds, heading = [
        line.split() for line in lines if line.split()[:1] == ["converged"]
    ]
    assert scores[1:] == [f"{record['f1']:.2f}" for record in model["probes"].values()][:8]
    assert summary[1] == f"{model['score']:.2f}"
    assert f"{model['robust_f1']:.2f}" in summary
    assert seeds[1:4] == ["2", "0", f"{model['spread']['score']['mean']:.2f}"]
    assert lines[lines.index(*heading) + 1].startswith(f"  - {model['findings'][0]['finding']}: ")
    assert not any("@43" in line for line in lines)
    assert all(line.count("[") == line.count("]") for line in lines)


def test_one_model_is_shown_beside_the_solver_with_its_warnings(tmp_path):
    evaluator = evaluator_of(small_data(3), "no-premise")
    results = deepcopy(planted.saved(tmp_path, "red\x1b[31m", lambda text: 1, evaluator).results)
    original = results["models"]["red\x1b[31m"]["probes"]["original"]
    original["training_overlap"] = {"items": 7, "groups": 1}
    lines = printed(results)
    (control,) = [line.split() for line in lines if line.startswith("no-premise*")]
    assert control[4] == "0.00"
    assert r"Warning: red\x1b[31m was trained on the groups of 7 of the test items." in lines
    assert all(map(str.isprintable, lines))


def test_models_that_met_the_same_test_groups_share_a_warning():
    results = deepcopy(study_run().results)
    first, second = results["subjects"][:2]
    for name in (first, second):
        original = results["models"][name]["probes"]["original"]
        original["training_overlap"] = {"items": 7, "groups": 1}
    text = " ".join(" ".join(printed(results)).split())
    assert f"{first} and {second} were trained on the groups of 7 of the test items." in text


def test_a_finished_model_gets_a_line_with_its_score():
    model = study_run().results["models"]["converged"]
    assert model_line("converged", model).startswith(f"converged: score {model['score']:.2f} [")
