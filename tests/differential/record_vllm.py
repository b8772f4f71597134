"""Records what vLLM's own parser and planner make of made-up models and settings, into tests/recorded/vllm.

It needs no GPU. docs/vllm.md says what to install.
"""

from __future__ import annotations

import argparse
import functools
import gc
import importlib
import json
import os
import re
import tempfile
import traceback
import warnings
from pathlib import Path
from typing import Any

from calculator import Json
from recording import enter_models, in_a_process, write_rows
from vllm_models import DRAFTS, MODELS
from vllm_settings import LINES_FOR_EACH_MODEL, Line, lines_for

RECORDED = Path(__file__).parents[1] / "recorded" / "vllm"
HARNESS_FAILED = "the harness failed"


def reason_in(trace: str) -> str:
    """The message of the last exception in a traceback. One that is no refusal means that a stand-in is missing."""
    refusals = re.findall(r"^(?:ValueError|AssertionError|NotImplementedError|ZeroDivisionError|  Value error"
                          r"|  Assertion failed)\b[:,]? ?(.*)", trace, re.MULTILINE)
    return (refusals[-1] or "an assertion")[:90] if refusals else f"{HARNESS_FAILED}: {trace[-600:]}"


def answer(engine: Any, line: Line, trace: bool) -> Json:
    os.environ.update(line.environment)
    try:
        figures: Json = engine.start(["--model", line.model, *line.flags])
    except Exception:
        if trace:
            traceback.print_exc()
        return {"refusal": reason_in(traceback.format_exc())}
    return figures


def record_card(card: str, only: str) -> list[Json]:
    lines = [line for line in lines_for(card) if re.search(only, " ".join([card, line.model, *line.flags]))]
    if not lines:
        return []
    importlib.import_module("vllm_without_gpu").simulate(card)
    engine = importlib.import_module("vllm_engine")
    engine.skip_what_needs_files_or_a_gpu()
    engine.import_model_classes([config["architectures"][0] for config in MODELS.values()])
    if card == "h100":
        write_rows(RECORDED / "flags.jsonl", engine.flags())
    gc.freeze()
    rows = []
    for line in lines:
        question: Json = {"gpu": card, "model": line.model, "flags": line.flags}
        question.update({"environment": line.environment} if line.environment else {})
        rows.append({**question, **in_a_process(functools.partial(answer, engine, line, bool(only)))})
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="print the lines that match this pattern, with vLLM's tracebacks")
    only = parser.parse_args().only

    enter_models(RECORDED / "models", {**MODELS, **DRAFTS})
    with tempfile.TemporaryDirectory() as cache:
        os.environ.update(HF_HUB_OFFLINE="1", VLLM_NO_USAGE_STATS="1", VLLM_PLUGINS="", VLLM_LOGGING_LEVEL="CRITICAL",
                          VLLM_CACHE_ROOT=cache, VLLM_CONFIG_ROOT=cache, OMP_NUM_THREADS="1",
                          TRANSFORMERS_VERBOSITY="error")
        warnings.simplefilter("ignore", FutureWarning)
        importlib.import_module("vllm_without_gpu")  # and with it PyTorch, once for all cards
        rows = [row for card in LINES_FOR_EACH_MODEL
                for row in in_a_process(functools.partial(record_card, card, only))]
    if only:
        print(*map(json.dumps, rows), sep="\n")
    else:
        write_rows(RECORDED / "starts.jsonl", rows)
    failures = [row for row in rows if row.get("refusal", "").startswith(HARNESS_FAILED)]
    if failures:
        raise SystemExit("\n".join(map(json.dumps, failures)))


if __name__ == "__main__":
    main()
