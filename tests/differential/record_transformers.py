#!/usr/bin/env python3
"""Records what the real transformers builds from made-up configs, in tests/recorded/transformers.jsonl.

Each model type gets a row with its class's defaults, and then as few rows as guard every key that kvsize reads.
kvsize only helps to choose the configs: no figure comes from it.
"""

from __future__ import annotations

import argparse
import json
import random
import subprocess
import sys
from pathlib import Path
from typing import Any

import transformers

import made_up_configs
import transformers_model
from made_up_values import DERIVED, HEADS

Json = dict[str, Any]
RECORDING = Path(__file__).parent.parent / "recorded/transformers.jsonl"


class Probe:
    """A conversation with config_probe.cpp."""

    def __init__(self, program: Path) -> None:
        self.process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, config: Json, tokens: int, guarded: set[str]) -> Json:
        assert self.process.stdin and self.process.stdout
        print(json.dumps({"config": config, "tokens": tokens, "guarded": list(guarded)}), file=self.process.stdin,
              flush=True)
        answer: Json = json.loads(self.process.stdout.readline())
        return answer


def stated(config: Json, read: set[str]) -> Json:
    """What a config says outright, and transformers makes no use of."""
    text = {key: value for key, value in config.get("text_config", config).items() if key in read}
    drafts = ["num_nextn_predict_layers", "num_mtp_layers", "mtp_num_hidden_layers"]
    return ({"draft_layers": text[key] for key in drafts if key in text} |
            {"float32_state": text[key] == "float32" for key in ["mamba_ssm_dtype", "mamba_ssm_cache_dtype"]
             if key in text})


class Recorder:
    def __init__(self, probe: Probe, model_type: str, seed: int) -> None:
        self.probe, self.model_type = probe, model_type
        self.rng = random.Random(f"{seed} {model_type}")
        self.keys: dict[str, Json] = {}
        self.guarded: set[str] = set()
        self.rows: list[Json] = []
        self.differences = 0
        self.failures: list[str] = []

    def ask(self, config: Json, tokens: int) -> Json:
        answer = self.probe.ask(config, tokens, self.guarded)
        for key in answer["keys"]:
            usable = [i for i, label in enumerate(key["labels"])
                      if not label.startswith("any ") and not DERIVED.fullmatch(label)]
            if usable and key["paths"][0] != "text_config.tie_word_embeddings":  # its family's rows guard it
                spellings = {part: [key[part][i] for i in usable] for part in ("paths", "labels")}
                self.keys[key["paths"][0]] = key | spellings
        return answer

    def unguarded(self) -> set[str]:
        return {label for key in self.keys.values() for label in key["labels"]} - self.guarded

    def record(self, config: Json, tokens: int, small: bool) -> None:
        answer = self.ask(config, tokens)
        ours = answer["facts"]
        try:
            measured = transformers_model.measure(config, tokens, small)
        except Exception as error:
            self.failures.append(" ".join(str(error).split())[-200:])
            return
        self.try_in_disguise(measured.pop("saved"), tokens, ours)
        if small and "dynamic" not in measured:
            self.failures.append("it does not run on meta tensors, and is too large for real ones")
            return
        read = {path.rpartition(".")[2] for key in answer["keys"] for path in key["paths"]}
        # A fact that kvsize does not claim to know, such as the size of a tower that it does not model, is left out.
        expect = {fact: value for fact, value in (measured | stated(config, read)).items()
                  if value is not None and (fact in ours or "refused" in ours)}
        wrong = {fact: (ours.get(fact), value) for fact, value in expect.items() if ours.get(fact) != value}
        if wrong:
            print(f"{self.model_type} at {tokens} tokens (kvsize, transformers):", ours.get("message", wrong),
                  "\n ", json.dumps(config), flush=True)
            self.differences += 1
        self.rows.append({"config": config, "tokens": tokens, "expect": expect})
        self.guarded.update(answer["guards"])

    def try_in_disguise(self, saved: Json, tokens: int, known: Json) -> None:
        """Under an unknown name, a config as transformers saves it must give the same cache, or none."""
        saved["architectures"] = ["New" + "".join(saved["architectures"][0].partition("For")[1:])]
        saved["model_type"] = saved.get("text_config", {})["model_type"] = "new"
        inferred = self.probe.ask(saved, tokens, set())["facts"].get("generic")
        if inferred not in (None, known.get("generic")):
            print(f"{self.model_type}: in disguise, its cache is inferred wrongly\n ", json.dumps(saved), flush=True)
            self.differences += 1

    def make_up(self) -> tuple[Json, int]:
        return made_up_configs.make_up(self.model_type, list(self.keys.values()), self.rng), self.rng.choice([41, 70])

    def guard_every_key(self) -> None:
        defaults = made_up_configs.with_defaults(self.model_type)
        one, two = (self.ask(defaults, tokens)["facts"] for tokens in (1, 2))
        recurrent = two.get("generic") != 2 * one.get("generic", 0)  # its scan is slow, and it has no long windows
        self.record(defaults, min(one.get("context") or 5000, 300 if recurrent else 5000), small=False)
        if self.model_type.endswith("_assistant"):  # it runs only beside its target
            return
        self.guarded.clear()  # the few keys in that row are only there so that it builds
        for head in HEADS.get(self.model_type, []):
            config, tokens = self.make_up()
            self.record(made_up_configs.with_head(config, head, self.rng), tokens, small=True)
        for _ in range(40):
            if not self.unguarded():
                return
            if len(self.failures) > 4 * len(self.rows) + 2:
                break
            candidates = [self.make_up() for _ in range(5)]
            answers = [self.ask(*candidate) for candidate in candidates]
            gains = [0 if "refused" in answer["facts"] else len(answer["guards"]) for answer in answers]
            if max(gains) > 0:
                self.record(*candidates[gains.index(max(gains))], small=True)
        print(f"{self.model_type}: no row guards {sorted(self.unguarded())}:", set(self.failures), flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("probe", type=Path, help="the program config_probe")
    parser.add_argument("model_types", nargs="*", help="default: all that have rows now")
    parser.add_argument("--explore", type=int, default=0, metavar="N", help="compare N random configs; record nothing")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    transformers_model.prepare()
    probe = Probe(options.probe)

    rows: dict[str, list[Json]] = {}
    for row in map(json.loads, RECORDING.read_text().splitlines()[1:]):
        rows.setdefault(row["config"]["model_type"], []).append(row)
    compared = differences = 0
    for model_type in options.model_types or list(rows):
        recorder = Recorder(probe, model_type, options.seed)
        if options.explore:
            recorder.ask(made_up_configs.with_defaults(model_type), 1)
            for _ in range(options.explore):
                recorder.record(*recorder.make_up(), small=True)
        else:
            recorder.guard_every_key()
            rows[model_type] = recorder.rows
            lines = [{"transformers": transformers.__version__}, *(row for name in sorted(rows) for row in rows[name])]
            RECORDING.write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))
        compared += len(recorder.rows)
        differences += recorder.differences
    print(f"{differences} of {compared} configs differ")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
