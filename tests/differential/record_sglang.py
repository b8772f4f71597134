"""Records what SGLang's own parser and scheduler make of made-up models and settings, into tests/recorded/sglang.

It needs no GPU. docs/sglang.md says what to install.
"""

from __future__ import annotations

import argparse
import functools
import gc
import importlib
import json
import logging
import os
import random
import re
import tempfile
import traceback
from pathlib import Path
from typing import Any

from calculator import Json
from recording import enter_models, in_a_process, write_rows
from sglang_lines import ALL_CONFIGS, Line, all_lines

RECORDED = Path(__file__).parents[1] / "recorded" / "sglang"


def start_stage(engine: Any, line: Line, rank: Any, trace: bool) -> Json:
    try:
        figures: Json = engine.start(line.gpu, ["--model-path", line.model, *line.flags], rank)
    except (AssertionError, ValueError, RuntimeError, NotImplementedError) as refusal:
        if trace:
            traceback.print_exc()
        figures = {"refusal": str(refusal)[:90] or "an assertion"}
    return {**figures, "offered": rank.offered}


def start(engine: Any, line: Line, free: list[int], trace: bool) -> Json:
    """Stages take the least of what each offers, so all are started again with each figure that they agree on."""
    def start_all(agreed: list[int]) -> list[Json]:
        ranks = [engine.Rank(*free, stage, agreed) for stage in range(count)]
        return [in_a_process(functools.partial(start_stage, engine, line, rank, trace)) for rank in ranks]

    count = int(line.flags[line.flags.index("--pp-size") + 1]) if "--pp-size" in line.flags else 1
    agreed: list[int] = []
    stages = start_all(agreed)
    while count > 1 and all(len(stage["offered"]) > len(agreed) for stage in stages):
        agreed.append(min(stage["offered"][len(agreed)] for stage in stages))
        stages = start_all(agreed)
    for stage in stages:
        if "refusal" in stage:
            return {"refusal": stage["refusal"]}
    figures = {name: value for name, value in stages[0].items() if name != "offered"}
    return {**figures, **{name: [stage[name] for stage in stages] for name in ("cache_bytes", "weight_bytes")}}


def record(engine: Any, line: Line, trace: bool) -> Json:
    chance = random.Random(str(line))
    before = (engine.CARDS[line.gpu].mebibytes << 20) - chance.randrange(600 << 20, 2 << 30)
    free = [before, before - chance.randrange(2 << 30, 9 << 30)]
    return {"gpu": line.gpu, "model": line.model, "flags": line.flags, "free": free, **start(engine, line, free, trace)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="print the lines that match this pattern, with SGLang's tracebacks")
    only = parser.parse_args().only

    enter_models(RECORDED / "models", ALL_CONFIGS)
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(HF_HUB_OFFLINE="1", HOME=home, XDG_CACHE_HOME=home, TORCHDYNAMO_DISABLE="1",
                          OMP_NUM_THREADS="1", SGLANG_HOST_IP="127.0.0.1")
        logging.disable()
        importlib.import_module("sglang_without_gpu").simulate()
        engine = importlib.import_module("sglang_engine")
        engine.skip_what_needs_files_or_a_gpu()
        gc.freeze()
        lines = [line for line in all_lines() if re.search(only, " ".join([line.gpu, line.model, *line.flags]))]
        rows = [record(engine, line, bool(only)) for line in lines]
    if only:
        print(*map(json.dumps, rows), sep="\n")
    else:
        write_rows(RECORDED / "starts.jsonl", rows)
        write_rows(RECORDED / "flags.jsonl", engine.flags())


if __name__ == "__main__":
    main()
