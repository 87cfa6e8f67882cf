"""Run, in the current folder, each command that must work in an install without torch."""

import json
import os
import subprocess
import sys
import threading
from importlib.util import find_spec
from pathlib import Path

import causeprobe

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from chat_server import ChatServer

FEW = ["--limit", "20", "--probes", "rename"]


def run(*arguments, status=0):
    command = [Path(sys.executable).with_name("causeprobe"), *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == status, f"{arguments}: {done.stderr}"
    return done


def answered(folder):
    results = causeprobe.load_run(folder).results
    return results["models"][results["subjects"][0]]["probes"]["original"]["answered"]


assert find_spec("torch") is None
assert "neutral" in run("solve", "A correlates with B. Does A cause B?").stdout.lower()
run("generate", "--variables", "4-5", "--size", "300", "--out", "data")
run("audit", "data")
run("evaluate", "baseline:solver", *FEW, "--out", "solver")

run("prompts", *FEW, "--out", "prompts.jsonl")
rows = map(json.loads, Path("prompts.jsonl").read_text("utf-8").splitlines())
Path("answers.jsonl").write_text("\n".join(json.dumps(r | {"response": "No"}) for r in rows))
run("evaluate", "file:answers.jsonl", *FEW, "--out", "file")

os.environ |= {"OPENAI_API_KEY": "none", "no_proxy": "127.0.0.1"}
with ChatServer() as server:
    threading.Thread(target=server.serve_forever, daemon=True).start()
    run("evaluate", "api:model", "--base-url", server.url, *FEW, "--out", "served")
    server.shutdown()
causeprobe.evaluate(lambda texts: [1] * len(texts), "function", limit=20, probes="rename")

environment = causeprobe.DiscoveryEnvironment()
environment.reset(**causeprobe.discovery_rows(1)[0])
assert environment.intervene("A").startswith("Intervening on A changes")

runs = ["solver", "file", "served", "function"]
assert list(map(answered, runs)) == [1, 1, 1, 1]
run("report", *runs, "--out", "all.html")
run("export", "served", "--out", "tables")

for needs_torch in (["evaluate", "hf:some/model"], ["train", "--method", "irm"], ["study"]):
    (line,) = run(*needs_torch, status=2).stderr.splitlines()
    assert line.endswith('pip install ".[torch]"'), line
print("Without torch, every command works or says what to install.")
