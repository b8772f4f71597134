#!/usr/bin/env python3
"""Holds kvsize's module paths to those of the models that transformers builds from some config.json files.

For each config, a checkpoint with the model's real tensor names must be taken for the whole model, and be divided
between two ranks as the config alone is. And a compressed-tensors config that names each linear layer of the language
model must pack just those layers.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import torch
from transformers_model import build, prepare

# Towers, routers and small mixing matrices, which kvsize never packs.
LEFT_ALONE = re.compile(r"vis|audio|_tower|qformer|project(or|ions)|merge|connector|resampler|router|\.gate\b"
                        r"|expert_gate$|\.wg$|altup|laurel|weights_proj|hyper_connection|compressor"
                        r"|adapter_list|per_layer_model|lm_head|embed_out")


def answer(program: Path, folder: Path, *flags: str) -> Any:
    done = subprocess.run([program, folder, "--json", *flags], capture_output=True, text=True, check=False)
    return json.loads(done.stdout or "null")


def share_of_a_rank(program: Path, folder: Path) -> float:
    split = answer(program, folder, "--tp", "2")
    known = split and split["weights"]["complete"]
    return float(split["devices"][1]["weight_bytes"] / split["weights"]["bytes"]) if known else 0.0


def write_checkpoint(model: Any, path: Path) -> None:
    header, end = {}, 0
    for name, tensor in model.named_parameters():
        header[name] = {"dtype": "BF16", "shape": list(tensor.shape), "data_offsets": [end, end + 2 * tensor.numel()]}
        end += 2 * tensor.numel()
    text = json.dumps(header).encode()
    path.write_bytes(struct.pack("<Q", len(text)) + text)
    os.truncate(path, 8 + len(text) + end)


def faults_of(program: Path, path: Path, folder: Path) -> list[str] | None:
    """None if kvsize or transformers cannot say."""
    config = {key: value for key, value in json.loads(path.read_text()).items() if "quantization" not in key}
    config.get("text_config", {}).pop("quantization_config", None)
    (folder / "config.json").write_text(json.dumps(config))
    plain = answer(program, folder)
    if not plain or not plain["weights"]["bytes"]:
        return None
    try:
        model = build(config)
    except Exception:  # each family refuses a config in its own way
        return None

    linear = {name: module.weight.numel() for name, module in model.named_modules()
              if isinstance(module, torch.nn.Linear) and re.search(r"\.\d+\.", name) and not LEFT_ALONE.search(name)}
    group = {"targets": list(linear), "weights": {"num_bits": 8, "type": "float", "strategy": "tensor"}}
    declared = {"quant_method": "compressed-tensors", "config_groups": {"all": group}}
    (folder / "config.json").write_text(json.dumps(config | {"quantization_config": declared}))
    packed = answer(program, folder)
    faults = [note for note in packed["notes"] if "not known" in note and linear]
    if packed["weights"]["bytes"]:
        # The six bytes of scales are for each matrix, and kvsize may split one that transformers fuses.
        error = plain["weights"]["bytes"] - packed["weights"]["bytes"] - sum(linear.values())
        faults += [f"{error:,} more weights are packed than are named"] if abs(error) > 12 * len(linear) else []

    (folder / "config.json").write_text(json.dumps(config))
    expected = share_of_a_rank(program, folder)
    write_checkpoint(model, folder / "model.safetensors")
    # In a tiny model, the table of positions alone is a few hundredths.
    if expected and abs((share := share_of_a_rank(program, folder)) - expected) > 0.03:
        faults.append(f"a rank holds {share:.1%} of the checkpoint, and {expected:.1%} by the config")
    return faults + [note for note in answer(program, folder)["notes"] if "not the whole model" in note]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("configs", type=Path, nargs="+")
    options = parser.parse_args()
    prepare()
    results = []
    for path in options.configs:
        with tempfile.TemporaryDirectory() as folder:
            faults = faults_of(options.program, path, Path(folder))
        if faults is not None:
            results.append(not faults)
            print(f"{path.name}: {' '.join(faults) or 'same'}", flush=True)
    print(f"{sum(results)} of {len(results)} agree")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
