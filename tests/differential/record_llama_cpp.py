#!/usr/bin/env python3
"""Records what llama.cpp does with made-up models and launch lines. docs/llama-cpp.md says how to set it up."""

from __future__ import annotations

import argparse
import json
import random
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import gguf

import made_up_ggufs
import made_up_keys
import made_up_pairs
from made_up_ggufs import Json, Tensors

HERE = Path(__file__).resolve().parent
CACHE_TYPES = ["f32", "f16", "bf16", "f8_e4m3", "q8_0", "q5_1", "q5_0", "q4_1", "q4_0", "iq4_nl"]
NEED_IMPORTANCE = ["IQ1_S", "IQ1_M", "IQ2_XXS", "IQ2_XS", "IQ2_S", "IQ2_M", "Q2_K_S", "IQ3_XXS", "IQ3_XS"]
MIXES = [*NEED_IMPORTANCE, "Q1_0", "Q2_0", "TQ1_0", "TQ2_0", "Q2_K", "IQ3_S", "IQ3_M", "Q3_K_S", "Q3_K_M", "Q3_K_L",
         "IQ4_XS", "IQ4_NL", "Q4_0", "Q4_1", "Q4_K_S", "Q4_K_M", "Q5_0", "Q5_1", "Q5_K_S", "Q5_K_M", "Q6_K", "Q8_0",
         "MXFP4_MOE"]
ROOMY = 400_000  # MiB
PAIRS = made_up_pairs.PAIRS | {name: (config, made_up_keys.MODELS[name])
                               for name, config in made_up_keys.CONFIGS.items()}
SAVED = {
    **dict.fromkeys(["qwen3", "gpt-oss", "mamba2", "deepseek2", "deepseek32", "deepseek4", "deepseek41", "qwen4exp",
                     "minimax-m3", "glm5-next"], [""]),
    "gemma3": ["", "--swa-full"], "lfm3": ["", "--swa-full"], "gemma4": ["-fa off"],
    "qwen35": ["", "-ctk q8_0 -ctv q8_0"],
}
COMPANIONS = [("qwen3moe", "eagle3"), ("qwen3moe", "dflash"), ("qwen35", "dflash"), ("gemma4", "gemma4-assistant"),
              ("qwen3moe", None), ("qwen35", None)]


def build_probe(source: Path, build: Path) -> Path:
    """Unoptimised, since nothing is ever computed."""
    options = {"CMAKE_BUILD_TYPE": "None", "CMAKE_SUPPRESS_REGENERATION": "ON", "BUILD_SHARED_LIBS": "ON",
               "GGML_NATIVE": "OFF", "GGML_CPU_REPACK": "OFF", "GGML_OPENMP": "OFF", "LLAMA_OPENSSL": "OFF"}
    if not (build / "bin/libllama-common.so").exists():
        subprocess.run(["cmake", "-S", source, "-B", build, *(f"-D{k}={v}" for k, v in options.items())], check=True)
        subprocess.run(["cmake", "--build", build, "--target", "llama-common"], check=True)
    folders = ("include", "src", "common", "vendor", "ggml/include", "ggml/src")
    subprocess.run(["c++", "-std=c++17", HERE / "llama_probe.cpp", "-o", build / "llama_probe",
                    *(f"-I{source / folder}" for folder in folders), f"-L{build}/bin", f"-Wl,-rpath,{build}/bin",
                    "-lllama-common", "-lllama", "-lggml", "-lggml-base", build / "common/libllama-common-base.a"],
                   check=True)
    return build / "llama_probe"


def ask(probe: Path, *arguments: object) -> Any:
    """The probe's answer, or None where llama.cpp aborts."""
    done = subprocess.run([probe, *map(str, arguments)], capture_output=True, text=True, check=False)
    return json.loads(done.stdout) if done.returncode == 0 else None


def context_flags(rng: random.Random) -> list[str]:
    flags = [f"-ub {rng.choice([100, 256, 512, 512, 1024])}", f"-fa {rng.choice(['on', 'auto', 'auto', 'off'])}"]
    if rng.random() < 0.5:
        keys = rng.choice(CACHE_TYPES)
        flags.append(f"-ctk {keys} -ctv {rng.choice([keys, keys, 'f16', rng.choice(CACHE_TYPES)])}")
    chances = {f"-np {rng.randint(1, 6)}": 0.7, "-kvu": 0.3, "--swa-full": 0.2, "-b 256": 0.15, "--embeddings": 0.04}
    return flags + [flag for flag, chance in chances.items() if rng.random() < chance]


def placement_flags(rng: random.Random, gpus: int, keys: Json) -> list[str]:
    last = f"CUDA{gpus - 1}"
    choices = ["", "", f"-ngl {rng.randint(0, 6)}", "-nkvo", f"-ot ffn_down={last},blk\\.[0-2]\\.ffn_=CPU", "-ncffn 3",
               f"-ot token_embd={last} -ot ^output=CPU", f"-dev {last}", f"-sm none -mg {gpus - 1}"]
    if "expert_count" in keys:
        choices += ["-cmoe", "-ncmoe 3", "-ncmoe 2 -ot up_exps=CPU"] * 2
    if gpus > 1:
        shares = ",".join(str(rng.randint(1, 4)) for _ in range(gpus))
        choices += [f"-ts {shares}", f"-ts {shares} -ngl 5", f"-dev {last},CUDA0", "-sm tensor",
                    f"-sm tensor -ts {shares}"]
    return [rng.choice(choices)]


def speculation_flags(rng: random.Random, keys: Json) -> list[str]:
    if "nextn_predict_layers" in keys and rng.random() < 0.6:
        return [f"--spec-type draft-mtp --spec-draft-n-max {rng.randint(1, 5)}",
                rng.choice(["", "-ctkd q8_0 -ctvd q8_0"])]
    if rng.random() < 0.08:
        return ["-md MODEL --spec-type draft-simple", rng.choice(["", "-ngld 3", "-ctkd q4_0 -ctvd q4_0", "-cmoed"])]
    return ["--spec-type ngram-mod"] if rng.random() < 0.04 else []


def launch(probe: Path, path: Path, gpus: list[int], flags: list[str]) -> Json:
    line = " ".join(filter(None, flags))
    words = line.replace("MODEL", str(path)).replace("COMPANION", str(path.with_stem("companion"))).split()
    return {"gpus": gpus, "flags": line,
            "answer": ask(probe, "serve", ",".join(map(str, gpus)), "-m", path, *words)}


def answered(lines: list[Json]) -> list[Json]:
    """In a split by tensor, the probe cannot tell the GPUs apart for the weights of a draft or an adapter."""
    return [one for one in lines
            if one["answer"] is not None and not re.search("(-md|--lora) .*-sm tensor", one["flags"])]


def launches(probe: Path, path: Path, keys: Json, rng: random.Random) -> list[Json]:
    result = []
    for gpus in (0, 1, 1, 2, rng.choice([2, 3])):
        flags = [f"-fit off -c {rng.randrange(300, 70_000)}", *context_flags(rng), *speculation_flags(rng, keys)]
        result.append(launch(probe, path, [ROOMY] * gpus, flags + (placement_flags(rng, gpus, keys) if gpus else [])))
    # An unset context, on cards that have room for the weights, the margins and a part of the trained one.
    cards = rng.choice([1, 2])
    each = (path.stat().st_size >> 20) // cards + 1024 + rng.randrange(300, 900)
    result.append(launch(probe, path, [each] * cards, ["-ngl 99", rng.choice(["", "-np 1", "-np 3"])]))
    return answered(result)


def saved_sequence(probe: Path, path: Path, more: str) -> Json:
    flags = f"-fit off -c 8192 -np 1 {more}".strip()
    return {"gpus": [ROOMY], "flags": flags, "answer": ask(probe, "save", ROOMY, "-m", path, *flags.split())}


def by_block(tensors: Tensors) -> list[list[Any]]:
    """Rows of a name, a type, a shape, the blocks that have such a tensor, and its size."""
    rows: dict[str, list[Any]] = {}
    for name, (type_name, shape) in tensors.items():
        match = re.fullmatch(r"blk\.(\d+)\.(.*)", name)
        row = [match[2] if match else name, gguf.GGMLQuantizationType[type_name].value, shape]
        blocks = rows.setdefault(str(row), [*row, [], made_up_ggufs.size_of(type_name, shape)])[3]
        blocks += [int(match[1])] if match else []
    return list(rows.values())


def write_model(probe: Path, path: Path, architecture: str, keys: Json) -> Tensors:
    made_up_ggufs.write(path, architecture, keys, {})
    listed = made_up_keys.assistant_tensors() if architecture == "gemma4-assistant" else ask(probe, "tensors", path)
    tensors = made_up_ggufs.usual_tensors(architecture, listed)
    made_up_ggufs.write(path, architecture, keys, tensors)
    return tensors


def describe(architecture: str, keys: Json, tensors: Tensors) -> Json:
    """Every mixture is made up with both keys for shared experts. As in real files, at most one is kept."""
    width, count = "expert_shared_feed_forward_length", "expert_shared_count"
    shared = any("down_shexp" in name and shape[0] == keys[width] for name, (_, shape) in tensors.items())
    unused = {width, count} if not shared else {width} if "leading_dense_block_count" in keys else {count}
    whole_numbers = {key: value for key, value in keys.items() if not isinstance(value, float) and key not in unused}
    return {"architecture": architecture, "keys": whole_numbers, "tensors": by_block(tensors)}


def record_pair(probe: Path, path: Path, architecture: str, seed: int) -> Json:
    rng = random.Random(f"{architecture} {seed}")
    config, keys = PAIRS[architecture]
    keys = keys if architecture in made_up_keys.CONFIGS else made_up_pairs.KEYS | keys
    model = describe(architecture, keys, write_model(probe, path, architecture, keys))
    lines = [[f"-fit off -c {rng.randrange(300, 140_000)}", *context_flags(rng)] for _ in range(6)]
    return model | {"config": made_up_pairs.CONFIG | config if config else None,
                    "launches": answered([launch(probe, path, [ROOMY], flags) for flags in lines])}


def record(probe: Path, path: Path, architecture: str, mixes: list[str], seed: int) -> Json:
    rng = random.Random(f"{architecture} {seed}")
    keys = made_up_keys.MODELS.get(architecture) or made_up_ggufs.make_up(architecture, rng)
    tensors = write_model(probe, path, architecture, keys)
    sizes = {}
    for mix in mixes:
        importance = ["imatrix"] if mix in NEED_IMPORTANCE else []
        types = ask(probe, "quantize", path, gguf.LlamaFileType[f"MOSTLY_{mix}"].value, *importance)
        if types is not None:
            sizes[mix] = sum(made_up_ggufs.size_of(types.get(name, old), shape)
                             for name, (old, shape) in tensors.items())
    model = describe(architecture, keys, tensors) | {"mixes": sizes, "launches": launches(probe, path, keys, rng)}
    return model | {"saved": [saved_sequence(probe, path, flags) for flags in SAVED.get(architecture, [])]}


def write_adapter(path: Path, architecture: str, base: Tensors) -> Json:
    """Rank 16, on every matrix that a converter would quantize."""
    keys = {"general.type": "adapter", "adapter.type": "lora", "adapter.lora.alpha": 16.0}
    tensors: Tensors = {}
    for name, (type_name, (columns, *rest)) in base.items():
        if type_name != "F32":
            down = [16, rest[0]] if name == "token_embd.weight" else [columns, 16, *rest[1:]]
            up = [16, columns] if name == "token_embd.weight" else [16, *rest]
            tensors |= {f"{name}.lora_a": ("F16", down), f"{name}.lora_b": ("F16", up)}
    made_up_ggufs.write(path, architecture, keys, tensors)
    return describe(architecture, keys, tensors)


def record_companion(probe: Path, path: Path, architecture: str, head: str | None, seed: int) -> Json:
    """A model with a draft head or, if none is named, with an adapter."""
    rng = random.Random(f"{architecture} {head} {seed}")
    keys = made_up_keys.TARGETS[architecture]
    tensors = write_model(probe, path, architecture, keys)
    beside = path.with_stem("companion")
    if head:
        method, head_keys = made_up_keys.HEADS[head]
        companion = describe(head, head_keys, write_model(probe, beside, head, head_keys))
        flag = f"-md COMPANION --spec-type {method}"
    else:
        companion, flag = write_adapter(beside, architecture, tensors), "--lora COMPANION"
    lines = []
    for gpus in (0, 1, 1, 1, 2, 2, 2, 3):
        flags = [f"-fit off -c {rng.randrange(300, 70_000)}", flag, *context_flags(rng)]
        lines.append(launch(probe, path, [ROOMY] * gpus, flags + (placement_flags(rng, gpus, keys) if gpus else [])))
    return describe(architecture, keys, tensors) | {"companion": companion, "launches": answered(lines)}


def write_lines(path: Path, rows: list[Json]) -> None:
    path.write_text("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="llama.cpp's source")
    parser.add_argument("build", type=Path, help="where to build it")
    parser.add_argument("--output", type=Path, default=HERE.parent / "recorded")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    probe = build_probe(options.source.resolve(), options.build.resolve())
    write_lines(options.output / "llama_cpp_flags.jsonl", list(ask(probe, "flags").values()))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.gguf"
        models = [record(probe, path, architecture, MIXES[i % 6::6], options.seed)
                  for i, architecture in enumerate([*made_up_ggufs.ARCHITECTURES, *made_up_keys.MODELS])]
        pairs = [record_pair(probe, path, name, options.seed) for name in PAIRS]
        companions = [record_companion(probe, path, *pair, options.seed) for pair in COMPANIONS]
    write_lines(options.output / "llama_cpp.jsonl", models)
    write_lines(options.output / "llama_cpp_caches.jsonl", pairs)
    write_lines(options.output / "llama_cpp_companions.jsonl", companions)
    rows = models + pairs + companions
    print(len(rows), "models,", sum(len(model["launches"]) for model in rows), "launches")


if __name__ == "__main__":
    main()
