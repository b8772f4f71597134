#!/usr/bin/env python3
"""Sizes a few small public models by their hub ids, and compares each answer with that for its downloaded files.

It needs the network and huggingface_hub, and downloads about 1 GB. No default test run calls it.
"""

from __future__ import annotations

import argparse
import importlib
import json
import os
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

MODELS = ["HuggingFaceTB/SmolLM2-135M-Instruct", "gpt2", "openai/whisper-tiny"]


def tensor_bytes(path: Path) -> int:
    with path.open("rb") as file:
        return path.stat().st_size - 8 - int(struct.unpack("<Q", file.read(8))[0])


def answer(program: Path, model: str, empty: str) -> Any:
    environment = os.environ | {"HF_HUB_CACHE": empty, "KVSIZE_CACHE": empty}
    return json.loads(subprocess.check_output([program, model, "--json"], env=environment))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("models", nargs="*", default=MODELS)
    options = parser.parse_args()
    hub = importlib.import_module("huggingface_hub")
    differences = 0
    for model in options.models:
        with tempfile.TemporaryDirectory() as empty:
            folder = hub.snapshot_download(model, allow_patterns=["config.json", "model*.safetensors"])
            remote, local = answer(options.program, model, empty), answer(options.program, folder, empty)
        stored = sum(map(tensor_bytes, Path(folder).glob("*.safetensors")))
        by_id = remote["weights"]["stored_bytes"]
        same = by_id == stored and all(remote[key] == local[key] for key in ("weights", "cache", "parameters"))
        differences += not same
        print(f"{model}: {by_id:,} bytes by its id, {stored:,} in its files: {'same' if same else 'DIFFERENT'}")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
