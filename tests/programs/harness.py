"""Runs the calculator, the compiler and CMake. CTest says where they are."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ["KVSIZE"])
BUILD = Path(os.environ["KVSIZE_BUILD"])
COMPILER = os.environ["CXX"]
STRICT = """-Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wold-style-cast -Wcast-qual -Wundef
    -Wdouble-promotion -Wnon-virtual-dtor -Werror -fno-exceptions -fno-rtti""".split()

LLAMA = {"model_type": "llama", "hidden_size": 4096, "intermediate_size": 14336, "num_hidden_layers": 32,
         "num_attention_heads": 32, "num_key_value_heads": 8, "vocab_size": 128256, "max_position_embeddings": 131072,
         "torch_dtype": "bfloat16"}

Done = subprocess.CompletedProcess[str]


class Case(unittest.TestCase):
    """Each test runs in an empty folder, which is also its home."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        theirs = ("HF_", "HUGGING", "TRANSFORMERS_", "LLAMA_CACHE", "XDG_CACHE_HOME", "KVSIZE_CACHE")
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(theirs)}
        self.environment |= {"HOME": str(self.folder), "HF_HUB_CACHE": str(self.folder / "hub"), "HF_HUB_OFFLINE": "1",
                             "OLLAMA_MODELS": str(self.folder / "ollama")}

    def write(self, name: str, content: str | dict[str, Any]) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    def call(self, *command: object, status: int | None = 0, stdin: str = "") -> Done:
        """Runs a command, and checks its exit status unless `status` is None."""
        done = subprocess.run(list(map(str, command)), cwd=self.folder, env=self.environment, input=stdin,
                              capture_output=True, text=True, check=False)
        if status is not None:
            self.assertEqual(done.returncode, status, f"{command}\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
        return done

    def kvsize(self, line: str, status: int | None = 0, stdin: str = "") -> Done:
        return self.call(PROGRAM, *shlex.split(line), status=status, stdin=stdin)

    def answer(self, line: str, status: int | None = 0, stdin: str = "") -> Any:
        return json.loads(self.kvsize(line + " --json", status, stdin).stdout)

    def refused(self, line: str, words: str) -> None:
        done = self.kvsize(line, status=2)
        self.assertIn(words, done.stderr)
        self.assertEqual(done.stdout, "")

    def compile(self, source: Path, *flags: object, compiler: str = COMPILER, status: int | None = 0) -> Done:
        return self.call(compiler, "-std=c++17", "-fsyntax-only", *flags, f"-I{ROOT}/include", source, status=status)
