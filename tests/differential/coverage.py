#!/usr/bin/env python3
"""Lists the text models that each engine has and kvsize lacks, and counts the share that it covers."""

from __future__ import annotations

import argparse
import re
from pathlib import Path

FAMILIES = Path(__file__).parents[2] / "include/kvsize/io/config/families"


def letters(name: str) -> str:
    """In which the class "Qwen2MoeForCausalLM" and the model type "qwen2_moe_text" are the same."""
    return re.sub(r"_text$|[^a-z0-9]", "", re.sub(r"(For[A-Z].*|LMHeadModel|Model)$", "", name).lower())


def report(engine: str, theirs: dict[str, bool]) -> None:
    lacking = sorted(name for name, known in theirs.items() if not known)
    print(f"{engine}: {len(theirs) - len(lacking)} of {len(theirs)}. Lacking: {', '.join(lacking)}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--transformers", type=Path, required=True, help="the installed package's folder")
    parser.add_argument("--vllm", type=Path, help="likewise")
    parser.add_argument("--sglang", type=Path, help="likewise")
    parser.add_argument("--llama-cpp", type=Path, help="a checkout")
    options = parser.parse_args()

    source = "".join(path.read_text() for path in FAMILIES.glob("*.hpp"))
    gguf_names = set(re.findall(r'gguf_\w+\("([^"]+)"', (FAMILIES / "../../gguf/architectures.hpp").read_text()))
    ours = {letters(name) for name in re.findall(r'[(,=]\s*"([^"]+)"', source)}  # keys follow a brace instead

    auto = (options.transformers / "models/auto/modeling_auto.py").read_text()
    table = auto.split("MODEL_FOR_CAUSAL_LM_MAPPING_NAMES = ")[1].split("\n)")[0]
    classes = dict(re.findall(r'\(\s*"([^"]+)",\s*"(\w+)"', table))
    report("transformers", {name: letters(name) in ours for name in classes})
    ours |= {letters(name) for model_type, name in classes.items() if letters(model_type) in ours}

    served: set[str] = set()
    if options.vllm:
        registry = (options.vllm / "model_executor/models/registry.py").read_text()
        names = re.findall(r'^    "(\w+)":', registry.split("_TEXT_GENERATION_MODELS = ")[1].split("\n}")[0], re.M)
        report("vLLM", {name: letters(name) in ours for name in names})
        served.update(re.findall(r'^    "(\w+)":', registry.split("_PREVIOUSLY_SUPPORTED")[0], re.M))
    if options.sglang:
        entries = (path.read_text().partition("\nEntryClass")[2] for path in options.sglang.glob("srt/models/*.py"))
        names = re.findall(r"\b(?!\w*(?:Eagle|DFlash))\w+(?:ForCausalLM|LMHeadModel)\b", "".join(entries))
        report("SGLang", {name: letters(name) in ours for name in names})
        served.update(names)
    if served:
        report("transformers, where one of those serves it",
               {model_type: letters(model_type) in ours for model_type, name in classes.items() if name in served})
    if options.llama_cpp:
        table = (options.llama_cpp / "src/llama-arch.cpp").read_text()
        names = re.findall(r'LLM_ARCH_(?!CLIP|UNKNOWN)\w+,\s*"([^"]+)"', table)
        report("llama.cpp, of every kind", {name: name in gguf_names for name in names})


if __name__ == "__main__":
    main()
