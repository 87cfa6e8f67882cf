"""The work that the benchmarks of the prefix tree time: a model and some of a suite's prompts."""

import time

import torch

from causeprobe.backends.hf.loading import load_writer
from causeprobe.backends.hf.plain_pass import plain_logprobs
from causeprobe.backends.hf.prefix_tree import PrefixTree
from causeprobe.backends.hf.settings import Dtype, HfSettings
from causeprobe.backends.hf.tree_pass import tree_logprobs
from causeprobe.core.prompts import DIRECT
from causeprobe.core.registry import family_named
from causeprobe.evaluation.running.prompting import prompt_for
from causeprobe.evaluation.running.selection import ItemSelection

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
LOGPROB_TARGET = 1e-3
_CHECKED = 4


def add_item_options(parser, probes, tokens):
    parser.add_argument("--suite", help="by default the twins; corr2cause has the old items")
    parser.add_argument("--probes", default=probes, help="beside the original items")
    parser.add_argument("--tokens", type=int, default=tokens, help="in the tree, roughly")


def evenly_chosen(groups, tokens):
    """Whole groups of prompts with about so many tokens, evenly spaced from smallest to largest."""
    ranked = sorted((len(PrefixTree.of(group)), sorted(group)) for group in groups)
    share = min(tokens / sum(size for size, _ in ranked), 1)
    count = max(round(share * len(ranked)), 1)
    return [ranked[(2 * k + 1) * len(ranked) // (2 * count)][1] for k in range(count)]


class Work:
    """Loading the model and tokenising are done here, so that they are not timed."""

    def __init__(self, options):
        self.model = load_writer(MODEL, HfSettings(dtype=Dtype.FLOAT32))
        self.network = self.model.network
        prompt = prompt_for(family_named(None), DIRECT)
        selection, groups = ItemSelection(suite=options.suite, probes=options.probes), {}
        for probed in selection.evaluator(with_baselines=False).probed.values():
            for row in probed.rows:
                tokens = self.model.encode(prompt.render(row.item.text), at_once=True)
                groups.setdefault(row.item.group, []).append(tokens)
        chosen = evenly_chosen(groups.values(), options.tokens)
        self.items = f"{len(chosen)} of {len(groups)} groups of {selection.chosen_suite}"
        self.prompts = sorted({tokens for group in chosen for tokens in group})
        self.tree = PrefixTree.of(self.prompts)
        self.answers = [self.model.encode_answer(word)[0] for word in prompt.answer_words]

    def __str__(self):
        return (
            f"{MODEL}, float32, {torch.get_num_threads()} threads\n{self.items}: "
            f"{len(self.prompts)} prompts of {sum(map(len, self.prompts)):,} tokens; the tree has "
            f"{len(self.tree):,}, at a mean depth of {self.tree.depths.mean():.0f}"
        )

    @torch.inference_mode()
    def logprobs(self, rows=slice(None), path=tree_logprobs):
        return path(
            self.network, self.prompts[rows], self.answers, self.model.settings.batch_tokens
        )

    def timed(self):
        """The log-probabilities of the answers, and the seconds that they take."""
        start = time.perf_counter()
        return self.logprobs(), time.perf_counter() - start

    def gap_to_plain(self, found):
        """The largest difference from a plain pass, over a few evenly spaced prompts."""
        rows = slice(None, None, -(-len(self.prompts) // _CHECKED))
        return (found[rows] - self.logprobs(rows, plain_logprobs)).abs().max().item()
