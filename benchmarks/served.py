"""The rate of a profile's requests, against a loopback server that takes 100 ms for each reply.

The time runs from the first request's arrival to the last reply, so the first lone request, the
ladder's rounds and the turns of discovery all count. Needs two free cores.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from _chat_server import SECONDS
from _measure import CAUSEPROBE, measured

from causeprobe.core.predictions import Prediction
from causeprobe.evaluation.profiling.asking import Answers
from causeprobe.evaluation.profiling.design import Design

TARGET = 0.8


def ladder_replies(reach):
    """By prompt, the replies of a model that is right up to ``reach``, and says Yes beyond it."""
    design, replies = Design(), {}

    def reply(part, conversations):
        answers = {i.text: i.label if i.cells["distance"] <= reach else 1 for i in part.items}
        render = design.prompts[part.family].render
        replies.update({render(text): "Yes" if yes else "No" for text, yes in answers.items()})
        return [Prediction(answers[str(each)]) for each in conversations]

    answers = Answers(design, reply)
    answers.ask([design.foot], answers.climb)
    return replies


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--concurrency", type=int, default=64)
    parser.add_argument("--reach", type=int, default=6, help="the model's, which leads the ladder")
    options, others = parser.parse_known_args()
    line = [sys.executable, Path(__file__).with_name("_chat_server.py")]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server,
    ):
        print(json.dumps(ladder_replies(options.reach)), file=server.stdin, flush=True)
        url = f"http://127.0.0.1:{int(server.stdout.readline())}/v1"
        asking = ["--base-url", url, "--concurrency", options.concurrency, *others]
        whole = measured([*CAUSEPROBE, "profile", "api:m", *asking, "--out", Path(folder, "run")])
        seen = json.loads(server.communicate()[0])
    starts, ends = seen["starts"], seen["ends"]
    seconds, possible = ends[-1] - starts[0], options.concurrency / SECONDS
    share = len(starts) / seconds / possible
    print(f"the whole profile: {whole}")
    print(f"{len(starts):,} requests in {seconds:.2f} s, with at most {seen['most']} in flight")
    print(f"{share:.0%} of the possible {possible:.0f} a second; target {TARGET:.0%} or more")
    return int(share < TARGET or seen["most"] > options.concurrency)


if __name__ == "__main__":
    sys.exit(main())
