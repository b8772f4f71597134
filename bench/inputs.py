"""Writes the inputs of the whole-process benchmarks. Weight data is a hole in a sparse file."""

from __future__ import annotations

import json
import struct
from pathlib import Path

LLAMA = {"model_type": "llama", "hidden_size": 4096, "intermediate_size": 14336, "num_hidden_layers": 32,
         "num_attention_heads": 32, "num_key_value_heads": 8, "vocab_size": 128256, "max_position_embeddings": 131072}


def config(path: Path, **changes: object) -> Path:
    path.write_text(json.dumps(LLAMA | changes, indent=2))
    return path


def listed_config(path: Path, modules: int) -> Path:
    """About 90 bytes for each module."""
    layers = {f"model.layers.{i % 32}.mlp.experts.{i // 32}.up_proj": {"quant_algo": "FP8"} for i in range(modules)}
    return config(path, model_type="qwen3_moe", num_experts=modules // 32 + 1,
                  quantization_config={"quant_algo": "MIXED_PRECISION", "quantized_layers": layers})


def checkpoint(folder: Path, shards: int, tensors: int) -> Path:
    folder.mkdir()
    config(folder / "config.json")
    size = 2048 * 7168
    for shard in range(shards):
        header = {f"model.layers.{shard % 32}.mlp.experts.{shard}{i}.down_proj.weight":
                  {"dtype": "F8_E4M3", "shape": [2048, 7168], "data_offsets": [i * size, (i + 1) * size]}
                  for i in range(tensors // shards)}
        text = json.dumps(header, separators=(",", ":")).encode()
        with (folder / f"model-{shard + 1:05}-of-{shards:05}.safetensors").open("wb") as file:
            file.write(struct.pack("<Q", len(text)) + text)
            file.truncate(8 + len(text) + len(header) * size)
    return folder


def gguf(path: Path, tensors: int) -> Path:
    def string(text: str) -> bytes:
        return struct.pack("<Q", len(text)) + text.encode()

    keys = {"block_count": 32, "embedding_length": 4096, "attention.head_count": 32}
    with path.open("wb") as file:
        file.write(b"GGUF" + struct.pack("<IQQ", 3, tensors, len(keys) + 1))
        file.write(string("general.architecture") + struct.pack("<I", 8) + string("llama"))
        file.writelines(string("llama." + key) + struct.pack("<II", 4, n) for key, n in keys.items())
        file.writelines(string(f"blk.{i % 32}.ffn_up.{i}.weight") + struct.pack("<IQQIQ", 2, 256, 2, 1, 1024 * i)
                        for i in range(tensors))
    return path
