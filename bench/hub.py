#!/usr/bin/env python3
"""Times 163 shards on a hub that takes 30 ms for each request, beside huggingface_hub's get_safetensors_metadata."""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import inputs

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests/programs"))
from local_hub import LocalHub  # noqa: E402

# Only the call is timed, and not Python's start or the import.
PEER = """import time, huggingface_hub
get = huggingface_hub.get_safetensors_metadata
start = time.perf_counter()
assert len(get("some/model").files_metadata) == 163
print(time.perf_counter() - start)
"""


def write_index(folder: Path) -> None:
    files: dict[str, str] = {}
    for shard in folder.glob("*.safetensors"):
        with shard.open("rb") as file:
            files |= dict.fromkeys(json.loads(file.read(int.from_bytes(file.read(8), "little"))), shard.name)
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": files}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--python", type=Path, help="a Python with huggingface_hub, the baseline")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "some").mkdir()
        write_index(inputs.checkpoint(folder / "some/model", 163, 92_000))
        hub = LocalHub(folder)
        hub.delay = 0.03
        times: dict[str, list[float]] = {"first question": [], "second question": [], "huggingface_hub": []}
        for run in range(options.runs):
            empty = str(folder / f"run {run}")
            environment = {key: value for key, value in os.environ.items() if not key.startswith(("HF_", "HUGGING"))}
            environment |= hub.environment() | {"HF_HOME": empty, "KVSIZE_CACHE": empty}
            for question in "first question", "second question":
                start = time.perf_counter()
                subprocess.run([options.program, "some/model"], env=environment, stdout=subprocess.DEVNULL, check=True)
                times[question].append(time.perf_counter() - start)
            if options.python:
                printed = subprocess.check_output([options.python, "-c", PEER], env=environment)
                times["huggingface_hub"].append(float(printed))
        hub.close()
    first = statistics.median(times["first question"])
    for label, seconds in times.items():
        if seconds:
            median = statistics.median(seconds)
            print(f"{label:<18}{median:6.2f} s, {median / first:5.2f} times the first question")


if __name__ == "__main__":
    main()
