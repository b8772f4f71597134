"""What the recorders of vLLM and SGLang share."""

from __future__ import annotations

import json
import multiprocessing
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from calculator import Json


def in_a_process(work: Callable[[], Any]) -> Any:
    """An engine keeps its configuration in globals, so each start gets a copy of this process and its imports."""
    ours, theirs = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=lambda: theirs.send(work()))
    process.start()
    theirs.close()
    result = ours.recv()
    process.join()
    return result


def write_rows(path: Path, rows: list[Json]) -> None:
    path.write_text("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows))


def enter_models(folder: Path, configs: dict[str, Json]) -> None:
    """Writes a folder for each model, and goes to where a line can name it."""
    for name, config in configs.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        (folder / name / "config.json").write_text(json.dumps(config) + "\n")
    os.chdir(folder)
