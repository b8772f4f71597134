"""Runs the kvsize command."""

from __future__ import annotations

import json
import subprocess
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def ask(program: Path, *arguments: object) -> Json:
    """The JSON answer, or {"error": message} for input that is refused."""
    done = subprocess.run([program, *map(str, arguments), "--json"], capture_output=True, text=True, check=False)
    answer: Json = json.loads(done.stdout) if done.returncode in (0, 1) else {"error": done.stderr.strip()}
    return answer
