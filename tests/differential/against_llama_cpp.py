#!/usr/bin/env python3
"""Compares kvsize with the real libllama on made-up models. docs/accuracy.md says how to set it up."""

from __future__ import annotations

import argparse
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import gguf

import made_up_ggufs
from calculator import ask

CACHE_TYPES = {"f32": 0, "f16": 1, "bf16": 30, "q8_0": 8, "q5_1": 7, "q5_0": 6, "q4_1": 3, "q4_0": 2, "iq4_nl": 20}
MIXES = "Q8_0 Q6_K Q5_K_M Q5_K_S Q5_1 Q5_0 Q4_K_M Q4_K_S Q4_1 Q4_0 IQ4_NL IQ4_XS Q3_K_L Q3_K_M Q3_K_S Q2_K".split()


class Comparison:
    def __init__(self, program: Path, prefix: Path, folder: Path, rng: random.Random) -> None:
        self.program, self.prefix, self.folder, self.rng = program, prefix, folder, rng
        self.tally: Counter[str] = Counter()
        self.probe = folder / "llama_probe"
        subprocess.run(["c++", "-std=c++17", "-O1", Path(__file__).with_name("llama_probe.cpp"), "-o", self.probe,
                        f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lllama", "-lggml",
                        "-lggml-base"], check=True)

    def differ(self, *details: object) -> None:
        print(*details, flush=True)
        self.tally["differences"] += 1

    def settings(self) -> tuple[str, list[str]]:
        """One random setting, for the probe and as llama-server's flags."""
        rng = self.rng
        context, batch = rng.randrange(300, 12000), rng.choice([256, 2048])
        micro_batch, slots = rng.choice([64, 100, 512, 1024]), rng.randint(1, 6)
        unified, full, flash = rng.random() < 0.5, rng.random() < 0.25, rng.random() < 0.7
        keys = rng.choice(list(CACHE_TYPES))
        values = rng.choice([keys, "f16", rng.choice(list(CACHE_TYPES))])
        numbers = [context, batch, micro_batch, slots, unified, full, flash, CACHE_TYPES[keys], CACHE_TYPES[values]]
        flags = (f"-c {context} -b {batch} -ub {micro_batch} -np {slots} -fa {'on' if flash else 'off'} -ctk {keys} "
                 f"-ctv {values}{' --kv-unified' * unified}{' --swa-full' * full}")
        return " ".join(str(int(n)) for n in numbers), flags.split()

    def caches(self, architecture: str, count: int) -> Path | None:
        """Returns the model with all of its tensors, as libllama saves it."""
        keys = made_up_ggufs.make_up(architecture, self.rng)
        metadata, saved = self.folder / "metadata.gguf", self.folder / "saved.gguf"
        made_up_ggufs.write(metadata, architecture, keys)
        settings = [self.settings() for _ in range(count)]
        done = subprocess.run([self.probe, metadata], input="\n".join(line for line, _ in settings),
                              capture_output=True, text=True, check=False)
        if done.returncode != 0:
            self.differ(f"{architecture}: libllama does not build the model:", done.stderr[:300], keys)
            return None
        for (_, flags), real in zip(settings, done.stdout.splitlines(), strict=True):
            answer = ask(self.program, "llama.cpp", "-m", metadata, *flags)
            ours = answer.get("error") or (f"{answer['engine']['n_ctx']} {answer['cache']['bytes']}"
                                           if answer["engine"]["starts"] else "refused")
            if real.endswith("aborted"):
                print(architecture, *flags, real.rsplit("/", 1)[-1], f"(kvsize: {ours})")
                self.tally["settings that abort libllama"] += 1
            elif ours == "refused" and "same type for K and V" in answer["notes"][0]:
                self.tally["MLA with two cache types, which only the later source refuses"] += 1
            elif ours != real:
                self.differ(f"{architecture} {' '.join(flags)}: {ours}, but libllama gives {real}", keys)
            else:
                self.tally["settings that agree"] += 1
        saving = subprocess.run([self.probe, metadata, saved], input="", capture_output=True, text=True, check=False)
        return saved if saving.returncode == 0 else None

    def mix(self, architecture: str, saved: Path) -> None:
        mix, quantized = self.rng.choice(MIXES), self.folder / "quantized.gguf"
        predicted = ask(self.program, saved, "--weights", mix)
        done = subprocess.run([self.prefix / "bin/llama-quantize", saved, quantized, mix],
                              capture_output=True, check=False)
        if done.returncode != 0 or "not known" in predicted.get("error", ""):
            self.tally["mixes that llama-quantize or kvsize declines"] += 1
            return
        real = sum(int(tensor.n_bytes) for tensor in gguf.GGUFReader(quantized).tensors)
        subprocess.run([self.prefix / "bin/llama-gguf-split", "--split-max-tensors", "30", quantized,
                        self.folder / "part"], capture_output=True, check=True)
        shards = sorted(self.folder.glob("part-*"))
        for what, answer in [("predicted", predicted), ("read", ask(self.program, quantized)),
                             ("read from shards", ask(self.program, self.rng.choice(shards)))]:
            ours = answer.get("error") or answer["weights"]["stored_bytes"]
            if ours != real:
                self.differ(f"{architecture} {mix}, {what}: {ours}, but the file holds {real}")
        for shard in shards:
            shard.unlink()
        self.tally["mixes"] += 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("prefix", type=Path, help="where llama.cpp is installed")
    parser.add_argument("architectures", nargs="*", default=made_up_ggufs.DENSE + made_up_ggufs.SPARSE)
    parser.add_argument("--shapes", type=int, default=2, help="for each architecture")
    parser.add_argument("--settings", type=int, default=10, help="for each shape")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        comparison = Comparison(options.program, options.prefix, Path(folder), random.Random(options.seed))
        for architecture in options.architectures:
            for _ in range(options.shapes):
                if saved := comparison.caches(architecture, options.settings):
                    comparison.mix(architecture, saved)
    print(f"{len(options.architectures)} architectures:", dict(comparison.tally))
    return 1 if comparison.tally["differences"] else 0


if __name__ == "__main__":
    sys.exit(main())
