"""Makes up the metadata of small models of each llama.cpp architecture, and writes it with the gguf package."""

from __future__ import annotations

import random
from pathlib import Path

import gguf

from calculator import Json

DENSE = """llama mistral3 deci qwen2 qwen2vl qwen3 qwen3vl gemma gemma2 gemma3 gemma3n gemma4 command-r cohere2 olmo
    olmo2 exaone exaone4 phi2 phi3 starcoder starcoder2 gpt2 gptneox bloom mpt falcon stablelm smollm3 internlm2
    nemotron granite apertus arcee bitnet hunyuan-dense chatglm glm4 minicpm3 mamba mamba2 falcon-h1 jamba nemotron_h
    qwen35 lfm2""".split()
SPARSE = """llama4 qwen2moe qwen3moe qwen3vlmoe gpt-oss mimo2 afmoe olmoe phimoe granitemoe dots1 minimax-m2 glm4moe
    deepseek2 mistral4 granitehybrid nemotron_h_moe qwen3next qwen35moe kimi-linear lfm2moe""".split()
FREE_HEAD_SIZE = "llama mistral3 qwen3 qwen3moe gemma2 gemma3 gpt-oss glm4moe qwen35 qwen35moe llama4 afmoe".split()
LATENT = ("deepseek2", "mistral4", "kimi-linear")
MAMBA = ("mamba", "jamba")
DELTA = ("qwen3next", "qwen35", "qwen35moe")


def recurrent_keys(architecture: str, keys: Json, rng: random.Random) -> Json:
    hidden, depth = keys["embedding_length"], keys["block_count"]
    extra: Json = {"ssm.conv_kernel": rng.choice([3, 4]), "ssm.inner_size": 2 * hidden, "ssm.time_step_rank": 8,
                   "ssm.state_size": rng.choice([16, 128]), "shortconv.l_cache": rng.choice([3, 4])}
    if architecture not in MAMBA:
        extra["ssm.group_count"] = rng.choice([1, 2])
    if architecture in DELTA:
        extra |= {"ssm.state_size": hidden // 4, "full_attention_interval": rng.choice([2, 3, 4])}
    elif architecture == "mamba2":
        extra |= {"attention.head_count": 8, "attention.head_count_kv": 8}
    elif architecture not in ("mamba", "falcon-h1"):
        attends = [False, True, *(rng.random() < 0.4 for _ in range(depth - 2))]
        extra["attention.head_count_kv"] = [keys["attention.head_count_kv"] * flag for flag in attends]
        if architecture.startswith("nemotron_h"):
            extra["feed_forward_length"] = [256 * (i > 1 and not flag and i % 2) for i, flag in enumerate(attends)]
    return extra | ({"kda.head_dim": 64} if architecture == "kimi-linear" else {})


def make_up(architecture: str, rng: random.Random) -> Json:
    depth, heads = rng.randint(4, 18), rng.choice([4, 8])
    depth = {"gemma3n": rng.choice([25, 30]), "exaone4": rng.choice([depth, 64])}.get(architecture, depth)
    plain = architecture in ("gpt2", "bloom", "gptneox", "phi2", "olmoe", "minicpm3", "dots1")
    keys: Json = {
        "block_count": depth, "context_length": 8192, "embedding_length": 64 * heads, "vocab_size": 512,
        "feed_forward_length": rng.choice([256, 288]), "attention.head_count": heads,
        "attention.head_count_kv": heads if plain else rng.choice([1, 2, heads]),
        "attention.layer_norm_rms_epsilon": 1e-5, "attention.layer_norm_epsilon": 1e-5, "logit_scale": 1.0,
        "rope.dimension_sections": [8, 12, 12, 0], "use_parallel_residual": True,
        "attention.sliding_window": rng.choice([100, 512, 4096]),
    }
    if architecture in FREE_HEAD_SIZE:
        keys |= dict.fromkeys(["attention.key_length", "attention.value_length"], rng.choice([64, 80, 128]))
    if architecture in ("gemma4", "mimo2"):
        # Shared layers reuse the last window layer and the last full one, which must come just before them.
        earlier = [rng.random() < 0.6 for _ in range(depth - 4)]
        keys["attention.sliding_window_pattern"] = [*earlier, True, False, True, False]
    elif architecture in ("gemma2", "gemma3", "cohere2", "gpt-oss", "olmo2", "afmoe") and rng.random() < 0.4:
        keys["attention.sliding_window_pattern"] = rng.choice([2, 3])
    if architecture == "gemma4":
        keys |= {"attention.key_length": 128, "attention.value_length": 128, "attention.key_length_swa": 64,
                 "attention.value_length_swa": 64, "attention.shared_kv_layers": rng.choice([0, 2]),
                 "embedding_length_per_layer_input": rng.choice([0, 32])}
    if architecture == "apertus":
        keys |= {f"xielu.{name}": 1.0 for name in ("alpha_n", "alpha_p", "beta", "eps")}
    if architecture in SPARSE or architecture == "llama" and rng.random() < 0.5:
        keys |= {"expert_count": rng.choice([4, 8]), "expert_used_count": 2, "expert_feed_forward_length": 256,
                 "expert_shared_count": 1, "expert_shared_feed_forward_length": 256, "expert_gating_func": 2,
                 "leading_dense_block_count": 1, "interleave_moe_layer_step": 1, "expert_weights_scale": 1.0}
    if architecture in (*LATENT, "minicpm3"):
        rank = rng.choice([128, 256])
        keys |= {"attention.kv_lora_rank": rank, "attention.q_lora_rank": 256, "rope.dimension_count": 32,
                 "attention.key_length": 96}
        if architecture in LATENT:
            keys |= {"attention.key_length": rank + 32, "attention.value_length": rank, "attention.head_count_kv": 1,
                     "attention.key_length_mla": 96, "attention.value_length_mla": 64}
    if architecture.startswith(("mamba", "lfm2", "nemotron_h", "granitehybrid", "falcon-h1", "kimi", *MAMBA, *DELTA)):
        keys |= recurrent_keys(architecture, keys, rng)
    return keys


def write(path: Path, architecture: str, keys: Json) -> None:
    writer = gguf.GGUFWriter(path, architecture)
    writer.add_string("tokenizer.ggml.model", "none")
    adders = {bool: writer.add_bool, int: writer.add_uint32, float: writer.add_float32, list: writer.add_array}
    for key, value in keys.items():
        adders[type(value)](key if key.startswith("xielu") else f"{architecture}.{key}", value)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
