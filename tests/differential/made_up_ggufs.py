"""Makes up shallow models of each llama.cpp architecture, and writes their headers with the gguf package."""

from __future__ import annotations

import os
import random
import re
from math import prod
from pathlib import Path
from typing import Any

import gguf

Json = dict[str, Any]
Tensors = dict[str, tuple[str, list[int]]]  # a type and a shape, by name

DENSE = ["llama", "mistral3", "deci", "qwen2", "qwen2vl", "qwen3", "qwen3vl", "gemma", "gemma2", "gemma3", "gemma3n",
         "gemma4", "command-r", "cohere2", "olmo", "olmo2", "exaone", "exaone4", "phi2", "phi3", "starcoder",
         "starcoder2", "gpt2", "gptneox", "bloom", "mpt", "falcon", "stablelm", "smollm3", "internlm2", "nemotron",
         "granite", "apertus", "arcee", "bitnet", "hunyuan-dense", "chatglm", "glm4", "minicpm3", "mamba", "mamba2",
         "falcon-h1", "jamba", "nemotron_h", "qwen35", "lfm2"]
SPARSE = ["llama4", "qwen2moe", "qwen3moe", "qwen3vlmoe", "gpt-oss", "mimo2", "afmoe", "olmoe", "phimoe", "granitemoe",
          "dots1", "minimax-m2", "glm4moe", "deepseek2", "deepseek32", "glm-dsa", "mistral4", "granitehybrid",
          "nemotron_h_moe", "qwen3next", "qwen35moe", "kimi-linear", "lfm2moe"]
NEWER_DENSE = ["baichuan", "xverse", "minicpm", "jais2", "seed_oss", "ernie4_5", "paddleocr", "granite_swa",
               "muse-glimmer"]
NEWER_SPARSE = ["dbrx", "deepseek", "bailingmoe2", "ernie4_5-moe", "hunyuan-moe", "hy_v3", "cohere2moe", "exaone-moe",
                "mellum", "step35", "laguna", "kolibri1", "beam", "flint"]
ARCHITECTURES = DENSE + SPARSE + NEWER_DENSE + NEWER_SPARSE
BY_ARRAY = ("gemma4", "mimo2", "granite_swa", "step35", "kolibri1", "beam", "flint")
FREE_HEAD_SIZE = ("llama", "mistral3", "qwen3", "qwen3moe", "gemma2", "gemma3", "gpt-oss", "glm4moe", "qwen35",
                  "qwen35moe", "llama4", "afmoe")
DENSE_FIRST = ("afmoe", "dots1", "glm4moe", "deepseek2", "deepseek32", "glm-dsa", "mistral4", "kimi-linear", "lfm2moe",
               "laguna", "cohere2moe", "bailingmoe2", "exaone-moe", "deepseek", "beam", "flint")
INDEXED = ("deepseek32", "glm-dsa")
LATENT = ("deepseek2", "mistral4", "kimi-linear", *INDEXED)
MAMBA = ("mamba", "jamba")
DELTA = ("qwen3next", "qwen35", "qwen35moe")
WIDE_ARRAYS = ("ple.layer_multipliers", "ple.head_offsets", "ple.head_vocab_sizes")
WITH_MTP = ("deepseek2", "deepseek32", "glm4moe", *DELTA)

# libllama lists every tensor that it can take. These are the alternatives and the scales that most files lack.
RARE = re.compile(r"\.(input_|k_|v_)?scale$|\.rope_f|rope_fac|^dense_|ffn_act|"
                  r"nextn\.(embed_tokens|shared_head_head)|^cls|^masked_embd")
MATRIX = re.compile(r"(token_embd|output|attn_(q|k|v|qkv|gate)|ffn_(up|down|gate|gate_up)(_exps|_shexp)?|"
                    r"ssm_(in|out))\.weight")


def recurrent_keys(architecture: str, keys: Json, rng: random.Random) -> Json:
    hidden, depth = keys["embedding_length"], keys["block_count"]
    extra: Json = {"ssm.conv_kernel": rng.choice([3, 4]), "ssm.inner_size": 2 * hidden,
                   "ssm.time_step_rank": hidden // 64, "ssm.state_size": rng.choice([16, 128]),
                   "shortconv.l_cache": rng.choice([3, 4])}
    if architecture not in MAMBA:
        extra["ssm.group_count"] = rng.choice([1, 2])
    if architecture in DELTA:
        extra |= {"ssm.state_size": 128, "ssm.group_count": hidden // 256,
                  "full_attention_interval": rng.choice([2, 3])}
        if architecture == "qwen3next":
            extra["attention.recurrent_layers"] = [False, True, True, True, *(i % 2 == 1 for i in range(depth - 4))]
    elif architecture == "mamba2":
        extra |= {"attention.head_count": 8, "attention.head_count_kv": 8}
    elif architecture not in ("mamba", "falcon-h1"):
        attends = [False, True, *(rng.random() < 0.4 for _ in range(depth - 2))]
        extra["attention.head_count_kv"] = [keys["attention.head_count_kv"] * flag for flag in attends]
        if architecture.startswith("nemotron_h"):
            extra["feed_forward_length"] = [4096 * (i > 1 and not flag and i % 2) for i, flag in enumerate(attends)]
    return extra | ({"kda.head_dim": 64} if architecture == "kimi-linear" else {})


def make_up(architecture: str, rng: random.Random) -> Json:
    depth, heads = rng.randint(5, 9), rng.choice([16, 32, 48])
    depth = {"gemma3n": 25, "exaone4": 64}.get(architecture, depth)
    plain = architecture in ("gpt2", "bloom", "gptneox", "phi2", "olmoe", "minicpm3", "dots1", "jais2")
    keys: Json = {
        "block_count": depth, "context_length": rng.choice([40960, 131072]), "embedding_length": 64 * heads,
        "vocab_size": rng.choice([16000, 32000]),
        "feed_forward_length": rng.choice([4096, 5632, 9600]), "attention.head_count": heads,
        "attention.head_count_kv": heads if plain else rng.choice([2, 4, 8, heads]),
        "attention.layer_norm_rms_epsilon": 1e-5, "attention.layer_norm_epsilon": 1e-5, "logit_scale": 1.0,
        "rope.dimension_sections": [8, 12, 12, 0], "use_parallel_residual": True,
        "attention.sliding_window": rng.choice([100, 512, 4096]),
    }
    if architecture in FREE_HEAD_SIZE:
        keys |= dict.fromkeys(["attention.key_length", "attention.value_length"], rng.choice([64, 80, 128]))
    if architecture in BY_ARRAY:
        # Shared layers reuse the last window layer and the last full one, which must come just before them.
        earlier = [rng.random() < 0.6 for _ in range(depth - 4)]
        keys["attention.sliding_window_pattern"] = [*earlier, True, False, True, False]
    elif architecture in ("gemma2", "gemma3", "cohere2", "gpt-oss", "olmo2", "afmoe") and rng.random() < 0.7:
        keys["attention.sliding_window_pattern"] = rng.choice([2, 3, [True, *(i % 4 != 0 for i in range(depth - 1))]])
    if architecture == "gemma4":
        keys |= {"attention.key_length": 256, "attention.value_length": 256, "attention.key_length_swa": 128,
                 "attention.value_length_swa": 128, "attention.shared_kv_layers": 2,
                 "embedding_length_per_layer_input": 256}
    if architecture == "gemma3n":
        keys["embedding_length_per_layer_input"] = 256
    if architecture == "apertus":
        keys |= {f"xielu.{name}": 1.0 for name in ("alpha_n", "alpha_p", "beta", "eps")}
    if architecture in SPARSE + NEWER_SPARSE:
        keys |= {"expert_count": rng.choice([8, 32]), "expert_used_count": rng.choice([2, 4]),
                 "expert_feed_forward_length": 768, "expert_shared_count": 1, "expert_gating_func": 2,
                 "expert_shared_feed_forward_length": 768, "interleave_moe_layer_step": 1, "expert_weights_scale": 1.0}
        if architecture in ("dbrx", "hunyuan-moe", "olmoe", "phimoe", "granitemoe",
                            "granitehybrid", "minimax-m2"):
            keys["feed_forward_length"] = 768  # their experts have no key of their own
    if architecture in NEWER_SPARSE:
        keys |= {"attention.clamp_kqv": 8.0, "expert_weights_norm": True, "post_norm_epsilon": 1e-5,
                 "attention.rope_pattern": [True] * depth}
    if architecture in DENSE_FIRST:
        keys["leading_dense_block_count"] = 1
    if architecture in WITH_MTP:
        keys["nextn_predict_layers"] = 1
    if architecture in INDEXED:
        keys |= {"attention.indexer.head_count": 16, "attention.indexer.key_length": 128,
                 "attention.indexer.top_k": 512}
    if architecture in (*LATENT, "minicpm3"):
        rank = 256 if architecture in ("mistral4", "minicpm3") else 512
        keys |= {"attention.kv_lora_rank": rank, "attention.q_lora_rank": 256, "rope.dimension_count": 64,
                 "attention.key_length": 96}
        if architecture in LATENT:
            keys |= {"attention.key_length": rank + 64, "attention.value_length": rank, "attention.head_count_kv": 1,
                     "attention.key_length_mla": 128, "attention.value_length_mla": 64}
    if architecture.startswith(("mamba", "lfm2", "nemotron_h", "granitehybrid", "falcon-h1", "kimi", *MAMBA, *DELTA)):
        keys |= recurrent_keys(architecture, keys, rng)
    return keys


def usual_tensors(architecture: str, listed: dict[str, list[int]]) -> Tensors:
    """A type and a shape for each tensor that a converter would write, out of those that libllama lists."""
    def is_alternative(name: str) -> bool:
        if name == "rope_freqs.weight":
            return architecture not in ("gemma4", "gemma4-assistant", "lfm3", "mistral-large4")
        if name in ("token_embd.weight", "output.weight") and architecture == "dflash":
            return True
        if "time_mix_first" in name:
            return architecture == "rwkv6qwen2"
        separate = name.replace("attn_qkv", "attn_q").replace("attn_kv_b", "attn_k_b")
        return separate != name and separate in listed

    def type_of(name: str, row: int) -> str:
        return "F32" if not MATRIX.search(name) else "Q4_K" if row % 256 == 0 else "Q8_0" if row % 32 == 0 else "F16"

    return {name: (type_of(name, shape[0]), shape) for name, shape in listed.items()
            if not RARE.search(name) and not is_alternative(name)}


def size_of(type_name: str, shape: list[int]) -> int:
    elements, size = gguf.GGML_QUANT_SIZES[gguf.GGMLQuantizationType[type_name.upper()]]
    return int(prod(shape) // elements * size)


def write(path: Path, architecture: str, keys: Json, tensors: Tensors) -> None:
    """The tensors' data is a hole in the file."""
    writer = gguf.GGUFWriter(path, architecture)
    writer.add_string("tokenizer.ggml.model", "none")
    adders = {bool: writer.add_bool, int: writer.add_uint32, float: writer.add_float32, list: writer.add_array,
              str: writer.add_string}
    for key, value in keys.items():
        if key in WIDE_ARRAYS:
            writer.add_key_value(f"{architecture}.{key}", value, gguf.GGUFValueType.ARRAY, gguf.GGUFValueType.UINT64)
            continue
        shared = key.startswith(("xielu", "tokenizer", "general.", "adapter."))
        adders[type(value)](key if shared else f"{architecture}.{key}", value)
    for name, (type_name, shape) in tensors.items():
        writer.add_tensor_info(name, shape[::-1], None, size_of(type_name, shape), gguf.GGMLQuantizationType[type_name])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    writer.close()
    os.truncate(path, path.stat().st_size + 32 + sum(size_of(*tensor) + 32 for tensor in tensors.values()))
