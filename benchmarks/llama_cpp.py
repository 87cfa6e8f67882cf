"""Time the prefix tree against llama.cpp's server, with the same weights, tokens and threads.

Needs `pip install gguf`, and `llama-server` from conda-forge's llama.cpp. Both run in float32.
The server has its prompt cache on and gets the prompts in sorted order, in which that cache saves
all that the tree does. It runs with and without flash attention, and the faster counts.
"""

import argparse
import json
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import urlopen

import gguf
import torch
from _scoring import LOGPROB_TARGET, Work, add_item_options

TARGET = 3
_LIKELIEST = 20


def write_gguf(path, network, tokenizer):
    """A Llama network with SmolLM2's kind of tokenizer, as llama.cpp stores it."""
    config, writer = network.config, gguf.GGUFWriter(path, "llama")
    writer.add_block_count(config.num_hidden_layers)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_freq_base(config.rope_parameters["rope_theta"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokenizer.convert_ids_to_tokens(range(config.vocab_size)))
    merges = json.loads(tokenizer.backend_tokenizer.to_str())["model"]["merges"]
    writer.add_token_merges(list(map(" ".join, merges)))
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    for name, parameter in network.named_parameters():
        weight = parameter.detach()
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # llama.cpp rotates neighbouring features of a head, and transformers its two halves.
            halves = weight.unflatten(0, (-1, 2, config.head_dim // 2))
            weight = halves.transpose(1, 2).flatten(0, 2)
        writer.add_tensor(names.get_name(name, (".weight",)), weight.contiguous().numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@contextmanager
def serving(program, weights, flash):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = (
        f"--host 127.0.0.1 --port {port} --offline --log-disable --flash-attn {flash} "
        f"--threads {torch.get_num_threads()} --parallel 1 "
        "--cache-type-k f32 --cache-type-v f32 --cache-ram 0"
    )
    with subprocess.Popen([program, "--model", weights, *options.split()]) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/health"):
                    break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/completion"
        finally:
            server.terminate()


def ask(address, prompt):
    """The likeliest next tokens' log-probabilities, and the number of tokens computed."""
    body = {"prompt": prompt, "n_predict": 1, "temperature": 0, "n_probs": _LIKELIEST}
    with urlopen(address, json.dumps(body | {"cache_prompt": True}).encode()) as response:
        reply = json.load(response)
    likeliest = reply["completion_probabilities"][0]["top_logprobs"]
    return {each["id"]: each["logprob"] for each in likeliest}, reply["timings"]["prompt_n"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--server", default="llama-server")
    add_item_options(parser, probes="original", tokens=8_000)
    options = parser.parse_args()
    if not shutil.which(options.server):
        parser.error(f"there is no {options.server}; install llama.cpp, or give --server")

    work = Work(options)
    work.logprobs(slice(1))
    found, ours = work.timed()
    print(f"{work}\ncauseprobe: {ours:.1f} s", flush=True)
    theirs = []
    with tempfile.TemporaryDirectory() as folder:
        weights = Path(folder, "model.gguf")
        write_gguf(weights, work.network, work.model.tokenizer)
        for flash in ("on", "off"):
            with serving(options.server, weights, flash) as address:
                ask(address, work.answers)
                start = time.perf_counter()
                tables, tokens = zip(*(ask(address, p) for p in work.prompts), strict=True)
                theirs.append(time.perf_counter() - start)
            given = torch.tensor([[table[answer] for answer in work.answers] for table in tables])
            print(
                f"llama.cpp, flash attention {flash}: {theirs[-1]:.1f} s, {sum(tokens):,} tokens; "
                f"log-probabilities within {(found - given).abs().max():.1e} of the tree's",
                flush=True,
            )
    ratio, gap = min(theirs) / ours, work.gap_to_plain(found)
    print(f"ratio: {ratio:.2f}; target {TARGET} or more")
    print(f"largest gap to a plain pass: {gap:.1e}; target {LOGPROB_TARGET:.0e} or less")
    return int(ratio < TARGET or gap > LOGPROB_TARGET)


if __name__ == "__main__":
    sys.exit(main())
