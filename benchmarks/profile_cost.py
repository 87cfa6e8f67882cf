"""What a default profile costs: causeprobe's own time and memory, and the most prompt tokens.

The time is that of profiling the solver, whose own work is counted too. The tokens are counted
for the worst case: a whole ladder at the farthest distance, and every turn of every episode.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter

from _measure import CAUSEPROBE, measured

SECONDS, GIGABYTES, REQUESTS, TOKENS = 20, 0.5, 1000, 1_200_000
REPLY = 300
"""The tokens of a reply and the message after it, which each later turn sends again."""


def worst_case(tokenizer: str) -> tuple[int, int]:
    from transformers import AutoTokenizer

    from causeprobe.evaluation.profiling.design import Design
    from causeprobe.evaluation.scoring.ladder import FARTHEST

    words, design, requests, tokens = AutoTokenizer.from_pretrained(tokenizer), Design(), 0, 0
    for part in (*design.parts.values(), design.round({FARTHEST: design.ladder_pairs}, Counter())):
        turns, render = part.ability.turns, design.prompts[part.family].render
        chats = [[{"role": "user", "content": render(item.text)}] for item in part.items]
        texts = words.apply_chat_template(chats, add_generation_prompt=True, tokenize=False)
        own = turns * sum(map(len, words(texts)["input_ids"]))
        own += len(chats) * REPLY * sum(range(turns))
        print(f"{part.name:12}{turns * len(chats):5} requests {own:9,} prompt tokens")
        requests, tokens = requests + turns * len(chats), tokens + own
    return requests, tokens


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokenizer", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        command = [*CAUSEPROBE, "profile", "baseline:solver"]
        own = measured(command, cwd=folder, stderr=subprocess.DEVNULL)
    print(f"profile baseline:solver: {own}; target {SECONDS} s of CPU and {GIGABYTES} GB")
    requests, tokens = worst_case(args.tokenizer)
    print(f"At most {requests:,} requests and {tokens:,} tokens; target {REQUESTS:,}, {TOKENS:,}")
    return own.cpu > SECONDS or own.memory > GIGABYTES or requests > REQUESTS or tokens > TOKENS


if __name__ == "__main__":
    sys.exit(main())
