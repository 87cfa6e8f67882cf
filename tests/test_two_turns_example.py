"""Install the example task with two turns, and run it against a simulated served model."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

EXAMPLE = Path(__file__).parents[1] / "examples" / "two_turns"
ITEMS = 20


def arrows_in(text):
    return re.findall(r"^(\w) -> (\w): (\w+)$", text, re.MULTILINE)


def total_effect(text, **unknowns):
    """Solve the equations by a matrix inverse, where the example follows paths."""
    index = "XYABCD".index
    matrix = np.zeros((6, 6))
    for cause, effect, weight in arrows_in(text):
        matrix[index(cause), index(effect)] = (
            weight if weight.isdigit() else unknowns.get(weight, 0)
        )
    return round(np.linalg.inv(np.eye(6) - matrix)[0, 1])


def needed(text):
    return [name for name in "pqr" if total_effect(text, **{name: 1}) != total_effect(text)]


def reply(model, messages):
    """Play a model. `hasty` measures the first unknown that it sees, whether needed or not."""
    text = messages[0]["content"]
    if len(messages) == 1:
        listed = [weight for _, _, weight in arrows_in(text) if weight.isalpha()]
        return f"Measure: {(listed if model == 'hasty' else needed(text))[0]}"
    name, value = re.match(r"(\w) = (\d+)\.", messages[-1]["content"]).groups()
    return f"Answer: {total_effect(text, **{name: int(value)})}"


@contextmanager
def serve():
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            seen.append(request["messages"])
            message = {"role": "assistant", "content": reply(request["model"], request["messages"])}
            choice = {"index": 0, "message": message, "finish_reason": "stop"}
            body = json.dumps({"model": request["model"], "choices": [choice]}).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", seen
        finally:
            server.shutdown()


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Evaluate the sound model, the same again, and the hasty one."""
    folder = tmp_path_factory.mktemp("two_turns")
    copy, site = shutil.copytree(EXAMPLE, folder / "copy"), folder / "site"
    install = ["install", "--no-deps", "--no-build-isolation", "--no-index", "--target", site, copy]
    env = {key: value for key, value in os.environ.items() if not key.startswith("OPENAI_")}
    env["PYTHONPATH"] = os.pathsep.join(filter(None, [str(site), env.get("PYTHONPATH")]))
    env["no_proxy"] = "127.0.0.1"

    def python(*args):
        command = [sys.executable, "-m", *map(str, args)]
        done = subprocess.run(
            command, env=env, cwd=folder, capture_output=True, text=True, timeout=120
        )
        assert done.returncode == 0, done.stdout + done.stderr

    python("pip", *install)
    found = {}
    with serve() as (url, seen):
        for name, model in [("sound", "sound"), ("again", "sound"), ("hasty", "hasty")]:
            seen.clear()
            options = ["--base-url", url, "--task", "measure", "--limit", ITEMS, "--out", model]
            python("causeprobe", "evaluate", f"api:{model}", *options)
            results = json.loads((folder / model / "results.json").read_text("utf-8"))
            lines = (folder / model / "predictions.jsonl").read_text("utf-8").splitlines()
            found[name] = SimpleNamespace(
                seen=list(seen),
                scores={key: value["score"] for key, value in results["models"].items()},
                result=results["models"][f"api:{model}"],
                rows=[row for row in map(json.loads, lines) if row["model"] == f"api:{model}"],
            )
    return SimpleNamespace(**found)


def episodes(run):
    """Give the prompt, the first reply and the measurement of each second request."""
    return [[message["content"] for message in chat] for chat in run.seen if len(chat) > 1]


def test_the_server_sees_two_turns_for_each_item_and_probe(runs):
    roles = [[message["role"] for message in chat] for chat in runs.sound.seen]
    assert roles.count(["user"]) == roles.count(["user", "assistant", "user"]) == 2 * ITEMS
    assert len(roles) == 4 * ITEMS
    opened = {chat[0]["content"] for chat in runs.sound.seen if len(chat) == 1}
    assert opened == {prompt for prompt, _, _ in episodes(runs.sound)}
    for prompt, choice, told in episodes(runs.sound):
        (name,) = needed(prompt)
        assert prompt.startswith("Each variable is a weighted sum")
        assert choice == f"Measure: {name}"
        assert re.fullmatch(rf"{name} = \d+\. What is the total effect of X on Y\?", told)


def test_the_probe_reverses_the_arrows_and_keeps_the_measurement(runs):
    told = {tuple(arrows_in(prompt)): message for prompt, _, message in episodes(runs.sound)}
    assert len(told) == 2 * ITEMS
    assert all(told[arrows[::-1]] == message for arrows, message in told.items())


def test_the_answers_agree_with_a_matrix_inverse(runs):
    expected = []
    for prompt, choice, told in episodes(runs.sound):
        unknowns = dict.fromkeys("pqr", 7)  # The two that were not measured must not matter.
        unknowns[choice[-1]] = int(re.search(r"\d+", told).group())
        expected.append((told, f"Answer: {total_effect(prompt, **unknowns)}"))
    assert sorted((row["turns"][1], row["label"]) for row in runs.sound.rows) == sorted(expected)
    assert all(row["label"] == f"Answer: {row['prediction']:.0f}" for row in runs.sound.rows)


def test_a_sound_model_and_the_solver_get_full_credit(runs):
    assert runs.sound.scores["api:sound"] == runs.sound.scores["baseline:solver"] == 1
    assert runs.sound.scores["baseline:majority"] < 0.1


def test_a_hasty_model_gets_credit_only_for_a_lucky_choice(runs):
    lucky = [needed(prompt) == [choice[-1]] for prompt, choice, _ in episodes(runs.hasty)]
    assert runs.hasty.scores["api:hasty"] == pytest.approx(np.mean(lucky))
    assert 0.2 < np.mean(lucky) < 0.5
    result = runs.hasty.result
    assert result["measure"]["exact"] == pytest.approx(np.mean(lucky))
    assert result["measure"]["measured"] == 1
    assert result["episodes"]["blames"] == {"needless": lucky.count(False)}
    assert result["findings"][0]["finding"] == "measures needlessly"


def test_a_rerun_asks_nothing_twice(runs):
    assert len({json.dumps(chat) for chat in runs.sound.seen}) == len(runs.sound.seen)
    assert runs.again.seen == []
    assert runs.again.rows == runs.sound.rows
