#!/usr/bin/env python3
"""Runs the in-process benchmarks, and then times whole processes and compilation, each beside its baseline."""

from __future__ import annotations

import argparse
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import inputs

ROOT = Path(__file__).resolve().parent.parent
Command = Sequence[object]

ONE_CHECK = """#include <kvsize/kvsize.hpp>
using namespace kvsize;
static_assert(cache_bytes<models::Llama3_1_8B, F16>(Tokens{8192}) == 1_GiB);
"""
CORE_CHECK = """#include <kvsize/core.hpp>
using namespace kvsize;
static_assert(cache_bytes<Layers<32, Gqa<QueryHeads{32}, KvHeads{8}, HeadDim{128}>>>(Tokens{8192}) == 1_GiB);
"""
PARSE_JSON = """#include <nlohmann/json.hpp>
bool reads(const char* text) { return nlohmann::json::parse(text).contains("model_type"); }
"""
LOAD_MODEL = """#include <kvsize/{header}>
bool reads(const char* path) {{ return static_cast<bool>({scope}::load_model(path)); }}
"""
READ_SHAPES = """import glob, sys, safetensors
for path in glob.glob(sys.argv[1] + "/*.safetensors"):
    with safetensors.safe_open(path, "np") as file:
        [file.get_slice(name).get_shape() for name in file.keys()]
"""


def milliseconds(command: Command) -> float:
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False)
    if done.returncode not in (0, 1):
        raise SystemExit(f"{command} ended with status {done.returncode}")
    return 1000 * (time.perf_counter() - start)


def peak_memory(command: Command) -> str:
    """By GNU time, since a child's own figure includes the Python process that it was forked from."""
    if not shutil.which("time"):
        return ""
    done = subprocess.run(["time", "-f", "%M", *map(str, command)], capture_output=True, text=True, check=False)
    return f"{int(done.stderr.split()[-1]) / 1024:.1f} MiB"


def report(name: str, command: Command, baseline: Command | None = None, runs: int = 9) -> None:
    """Medians of runs that alternate, so that both see the same machine."""
    pairs = [(milliseconds(command), milliseconds(baseline) if baseline else 0) for _ in range(runs)]
    ours, theirs = (statistics.median(column) for column in zip(*pairs))
    versus = f"baseline {theirs:8.2f} ms, {theirs / ours:6.2f} times ours" if baseline else ""
    print(f"{name:<34}{ours:9.2f} ms {peak_memory(command):>11}  {versus}", flush=True)


def weight_checks() -> str:
    """A check of each catalogue model's weights."""
    models = re.findall(r"model_of<(models::\w+)>", (ROOT / "include/kvsize/names.hpp").read_text())
    return ONE_CHECK + "".join(f"static_assert(weight_bytes<{model}, BF16>() > 1_MiB);\n" for model in models)


def compilation(folder: Path) -> None:
    (folder / "ours.cpp").write_text(ONE_CHECK)
    (folder / "core.cpp").write_text(CORE_CHECK)
    (folder / "weights.cpp").write_text(weight_checks())
    (folder / "standard.cpp").write_text("#include <string>\n#include <vector>\n")
    for compiler in filter(shutil.which, ("g++", "clang++-14", "clang++-19")):
        flags = [compiler, "-std=c++17", f"-I{ROOT}/include", "-c", "-o", os.devnull]
        report(f"compile, {compiler}", [*flags, folder / "ours.cpp"], [*flags, folder / "standard.cpp"], runs=21)
        report(f"core.hpp, {compiler}", [*flags, folder / "core.cpp"], [*flags, folder / "standard.cpp"], runs=21)
        report(f"weights, {compiler}", [*flags, folder / "weights.cpp"], [*flags, folder / "standard.cpp"], runs=3)
    (folder / "json.cpp").write_text(PARSE_JSON)
    flags = ["g++", "-std=c++17", "-O2", f"-I{ROOT}/include", "-c", "-o", os.devnull]
    for header, scope in ("io.hpp", "kvsize"), ("io/compiled.hpp", "kvsize::compiled"):
        (folder / "load.cpp").write_text(LOAD_MODEL.format(header=header, scope=scope))
        report(f"load_model, {header}", [*flags, folder / "load.cpp"], [*flags, folder / "json.cpp"], runs=3)


def processes(program: Path, folder: Path, options: argparse.Namespace) -> None:
    (folder / "empty.cpp").write_text("int main() {}\n")
    subprocess.run(["c++", "-O2", folder / "empty.cpp", "-o", folder / "empty"], check=True)
    config = inputs.config(folder / "config.json")
    for name, words in [("config.json", [str(config)]), ("config.json --gpu", [str(config), "--gpu", "h100"]),
                        ("llama.cpp, offload search", "llama.cpp -m deepseek-v3 --weights Q2_K --gpu a40,l4".split()),
                        ("vllm", "vllm qwen3.5-397b-a17b -tp 16 --gpu h100".split()),
                        ("sglang", "sglang deepseek-v3 --tp 8 --gpu h200".split()),
                        ("what a machine can run", "--gpu rtx-4080 --ram 64GB".split()),
                        ("compare", "compare phi-4 glm-5 gemma-4-31b --gpu b200".split()),
                        ("emit", ["emit", str(config)])]:
        report(name, [program, *words], [folder / "empty"], runs=301)
    if options.gguf:
        peer = [options.fit_params, "-m", options.gguf] if options.fit_params else None
        report("GGUF", [program, "llama.cpp", "-m", options.gguf], peer)
    shards = options.checkpoint or inputs.checkpoint(folder / "shards", 163, 92_000)
    safe_open = [options.python, "-c", READ_SHAPES, shards] if options.python else None
    report("163 shards", [program, shards], safe_open)
    if shutil.which("taskset"):
        report("163 shards, one core", ["taskset", "-c", "0", program, shards], safe_open)

    report("163 shards, a million tensors", [program, inputs.checkpoint(folder / "more", 163, 1_000_000)], runs=3)
    for count in 100_000, 1_000_000:
        report(f"GGUF, {count:,} tensors", [program, inputs.gguf(folder / "large.gguf", count)], runs=3)
    for megabytes in 3, 9:
        report(f"config of {megabytes} MB", [program, inputs.listed_config(config, megabytes * 10_500)], runs=3)
    deepest = inputs.config(config, num_hidden_layers=512, intermediate_size=list(range(256, 256 * 513, 256)))
    for command in "", "transformers", "llama.cpp -m", "vllm", "sglang":
        report(f"512 distinct layers {command}", [program, *command.split(), deepest, "--gpu", "h100"])
    report("512 distinct layers emit", [program, "emit", deepest])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--gguf", type=Path, help="a model with its vocabulary")
    parser.add_argument("--fit-params", type=Path, help="llama-fit-params, the baseline for --gguf")
    parser.add_argument("--checkpoint", type=Path, help="a folder of shards, in place of a made-up one")
    parser.add_argument("--python", type=Path, help="a Python with safetensors and numpy, the baseline for shards")
    options = parser.parse_args()
    environment = os.environ | ({"BENCHMARK_GGUF": str(options.gguf)} if options.gguf else {})
    subprocess.run([options.build / "bench/benchmarks"], env=environment, check=True)
    with tempfile.TemporaryDirectory() as folder:
        compilation(Path(folder))
        processes(options.build / "kvsize", Path(folder), options)


if __name__ == "__main__":
    main()
