#!/usr/bin/env python3
"""Compares kvsize with the real transformers on made-up configs. docs/accuracy.md says how to set it up."""

from __future__ import annotations

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import made_up_configs
import transformers_model
from calculator import ask


def differences(program: Path, path: Path, rng: random.Random, tally: Counter[str]) -> list[str] | None:
    """None if transformers cannot build and run this config."""
    length = rng.choice([3, 40, 70, 131])
    try:
        model = transformers_model.build(path)
        expected = {"dynamic": transformers_model.cache_bytes(model, length, static=False)}
    except Exception:
        return None
    try:
        expected["static"] = transformers_model.cache_bytes(model, length, static=True)
    except Exception:
        tally["static caches that transformers cannot make"] += 1

    found = []
    for cache, size in expected.items():
        answer = ask(program, "transformers", path, "--context", length, "--cache-implementation", cache)
        if "error" in answer:
            return [answer["error"]]
        if answer["cache"]["bytes"] != size:
            found.append(f"{cache} cache at {length}: {answer['cache']['bytes']}, but transformers holds {size}")
        tally["caches"] += 1
    if model.get_output_embeddings() is not None:
        parameters = transformers_model.count(model.parameters())
        if answer["parameters"]["total"] != parameters:
            found.append(f"parameters: {answer['parameters']['total']}, but transformers builds {parameters}")
        tally["parameter counts"] += 1
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("model_types", nargs="*", help="default: all")
    parser.add_argument("--each", type=int, default=5, help="configs for each model type")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    transformers_model.prepare()
    listing = subprocess.run([options.program, "list", "families"], capture_output=True, text=True, check=True).stdout
    families = listing.split("\n", 1)[1].replace(",", " ").split()

    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "config.json")
        for model_type in options.model_types or made_up_configs.model_types(families):
            rng, built = random.Random(f"{options.seed} {model_type}"), 0
            for _ in range(12 * options.each):
                path.write_text(json.dumps(made_up_configs.make_up(model_type, rng)))
                found = differences(options.program, path, rng, tally)
                if found:
                    print(*found, path.read_text(), sep="\n  ", flush=True)
                    tally["configs that differ"] += 1
                built += found is not None
                if built == options.each:
                    break
            else:
                print(f"{model_type}: transformers ran only {built} of the configs", flush=True)
                tally["model types with too few configs"] += 1
            tally.update({"configs": built, "model types": 1})
    print(dict(tally))
    return 1 if tally["configs that differ"] or tally["model types with too few configs"] else 0


if __name__ == "__main__":
    sys.exit(main())
