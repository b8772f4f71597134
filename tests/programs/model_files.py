"""Writes models with Llama 3.1 8B's shapes. Their tensor data is a hole in a sparse file."""

from __future__ import annotations

import json
import math
import os
import struct
from pathlib import Path

from harness import LLAMA

PARAMETERS = 8_030_261_248  # as Meta publishes it
LAYER = {("self_attn.q_proj", "attn_q"): [4096, 4096], ("self_attn.k_proj", "attn_k"): [1024, 4096],
         ("self_attn.v_proj", "attn_v"): [1024, 4096], ("self_attn.o_proj", "attn_output"): [4096, 4096],
         ("mlp.gate_proj", "ffn_gate"): [14336, 4096], ("mlp.up_proj", "ffn_up"): [14336, 4096],
         ("mlp.down_proj", "ffn_down"): [4096, 14336], ("input_layernorm", "attn_norm"): [4096],
         ("post_attention_layernorm", "ffn_norm"): [4096]}
# By their names in safetensors and in GGUF.
SHAPES = {("model.embed_tokens", "token_embd"): [128256, 4096], ("lm_head", "output"): [128256, 4096],
          ("model.norm", "output_norm"): [4096]}
SHAPES |= {(f"model.layers.{i}.{ours}", f"blk.{i}.{theirs}"): shape
           for i in range(32) for (ours, theirs), shape in LAYER.items()}
# ggml's number for each type, and the bytes of 256 weights.
GGML_TYPES = {"Q2_K": (10, 84), "Q4_K": (12, 144), "Q6_K": (14, 210), "Q8_0": (8, 272), "F16": (1, 512)}


def write_sparse(path: Path, header: bytes, data_size: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(header)
    os.truncate(path, len(header) + data_size)


def write_checkpoint(folder: Path, shards: int = 2, **changes: object) -> None:
    """Of 16 bits, whatever the config says."""
    for shard in range(shards):
        header, end = {}, 0
        for (name, _), shape in list(SHAPES.items())[shard::shards]:
            start, end = end, end + 2 * math.prod(shape)
            header[name + ".weight"] = {"dtype": "BF16", "shape": shape, "data_offsets": [start, end]}
        text = json.dumps(header).encode()
        path = folder / f"model-{shard + 1:05}-of-{shards:05}.safetensors"
        write_sparse(path, struct.pack("<Q", len(text)) + text, end)
    (folder / "config.json").write_text(json.dumps(LLAMA | changes))


def string(text: str) -> bytes:
    return struct.pack("<Q", len(text)) + text.encode()


def write_gguf(path: Path, ggml_type: str = "Q4_K", words: int = 0, architecture: str = "llama") -> int:
    """Every matrix is of one type. `words` lengthen the header as a vocabulary does. Returns the tensors' bytes."""
    keys = {"block_count": 32, "embedding_length": 4096, "attention.head_count": 32, "attention.head_count_kv": 8,
            "feed_forward_length": 14336, "context_length": 131072}
    shapes = SHAPES if architecture == "llama" else {("", "mm.0"): [4096, 1024]}
    header = b"GGUF" + struct.pack("<IQQ", 3, len(shapes), len(keys) + 2)
    header += string("general.architecture") + struct.pack("<I", 8) + string(architecture)
    header += b"".join(string("llama." + key) + struct.pack("<II", 4, n) for key, n in keys.items())
    header += string("tokenizer.ggml.merges") + struct.pack("<IIQ", 9, 8, words) + string("two words") * words
    end = 0
    for (_, name), shape in shapes.items():
        number, block = GGML_TYPES[ggml_type] if len(shape) == 2 else (0, 1024)
        header += string(name + ".weight") + struct.pack(f"<I{len(shape)}QIQ", len(shape), *shape[::-1], number, end)
        end += math.prod(shape) // 256 * block
    write_sparse(path, header + bytes(-len(header) % 32), end)
    return end
