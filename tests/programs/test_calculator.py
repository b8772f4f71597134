"""The generic command, its reports, compare and list."""

import csv
import json
import os
import pty
import re
import shlex
import subprocess
import xml.etree.ElementTree

from harness import LLAMA, PROGRAM, Case

GIB = 2**30


class Answers(Case):
    def test_figures(self):
        answer = self.answer("Qwen/qwen2.5-7B-instruct --context 128k")
        self.assertEqual(answer["cache"], {"bytes": 7_516_192_768, "kv_bytes": 7_516_192_768, "state_bytes": 0,
                                           "inferred": False})
        self.assertEqual(answer["parameters"]["text"], 7_615_616_512)
        self.assertTrue(answer["model"]["beyond_context"])
        self.assertIsNone(answer["capacity"]["fits"])

    def test_plain_formula(self):
        answer = self.answer("--layers 32 --kv-heads 8 --head-dim 128 --context 4096 --kv q8_0,f16 --memory 1GiB")
        self.assertEqual(answer["cache"]["bytes"], 32 * 4096 * (1088 + 2048))
        self.assertIsNone(answer["weights"]["bytes"])
        self.assertEqual(answer["capacity"]["max_sequences"], 2)

    def test_weights_never_change_the_cache(self):
        for weights in "bf16", "AWQ", "q4_k_m":
            self.assertEqual(self.answer(f"llama-3.1-8b --context 8k --weights {weights}")["cache"]["bytes"], GIB)

    def test_capacity(self):
        line = "llama-3.1-8b --memory 72.82GiB --reserve 2GiB --context 8k"
        self.assertEqual(self.answer(line)["capacity"]["max_sequences"], 55)
        self.assertEqual(self.answer(line + " --shared-prefix 6144")["capacity"]["max_sequences"], 220)
        capacity = self.answer("llama-3.1-8b --memory 24GB --reserve 0", status=1)["capacity"]
        self.assertEqual(capacity["max_context"], (24 * 10**9 - 16_060_522_496) // 131_072)

    def test_devices(self):
        devices = self.answer("llama-3.1-70b --mix 3x8k,1x16k --tp 4 --pp 2 --gpu 'H100'")["devices"]
        self.assertEqual([device["cache_bytes"] for device in devices], [0] + [5 * 5 * GIB // 2 // 8] * 8)

    def test_standard_input_and_the_hub_cache(self):
        self.assertEqual(self.answer("- --context 8k", stdin=json.dumps(LLAMA))["cache"]["bytes"], GIB)
        self.write("hub/models--Some--Model/refs/main", "abc\n")
        self.write("hub/models--Some--Model/snapshots/abc/config.json", LLAMA)
        self.write("hub/models--Some--Model/snapshots/old/config.json", LLAMA | {"num_hidden_layers": 1})
        self.assertEqual(self.answer("some/model --context 8k")["cache"]["bytes"], GIB)

    def test_unknown_weights_give_no_verdict(self):
        self.write("config.json", LLAMA | {"quantization_config": {"quant_method": "novel"}})
        answer = self.answer("config.json --context 8k --gpu h100")
        self.assertEqual((answer["weights"]["bytes"], answer["capacity"]["fits"]), (None, None))
        self.assertEqual(answer["cache"]["bytes"], GIB)
        self.assertIn("'novel'", " ".join(answer["notes"]))

    def test_bad_input(self):
        for line, words in [("lama-3.1-8b", "did you mean llama-3.1-8b"), ("phi-4 --kv q8", "q8_0"),
                            ("phi-4 --gpu h101", "h100"), ("phi-4 --weights Q4_K_X", "did you mean Q4_K"),
                            ("phi-4 --context -5", "--context"), ("phi-4 --context 1.5", "whole number"),
                            ("phi-4 --gpu 24", "with a unit"), ("phi-4 --mix 4k", "30x4k"),
                            ("phi-4 --tp 3", "heads"), ("phi-4 --frob", "--frob"), ("--layers 2", "--kv-heads"),
                            ("phi-4 --gpu l4 --utilization 2", "utilization"),
                            ("llama-3.1-405b --context 4000000000 --sequences 4000000000", "too large")]:
            with self.subTest(line):
                self.refused(line, words)


class Reports(Case):
    TOO_BIG = "llama-3.1-8b --context 32k --sequences 2 --gpu rtx-4090 --reserve 2GiB"

    def test_the_answer_comes_first_and_estimates_stand_apart(self):
        text = self.kvsize("llama-3.1-8b --context 32k --gpu h100").stdout
        self.assertRegex(text, r"^Fits on 1 x h100\. There is room for 1[34] sequences")  # 13 are published
        self.assertRegex(text, r"(?s)Exact\n  Weights +14.96 GiB +16.06 GB.*KV cache +4.00 GiB.*Estimated\n  Reserve")
        self.assertRegex(text, r"\n\[#{16}={4}~+\.+\]\n")

    def test_every_remedy_fits(self):
        capacity = self.answer(self.TOO_BIG, status=1)["capacity"]
        flags = [re.search(r"--\S+", remedy)[0] for remedy in capacity["remedies"]]
        self.assertEqual(flags, ["--context", "--sequences", "--kv", "--weights", "--tp", "--sequences"])
        for arguments in capacity["alternatives"]:
            self.call(PROGRAM, *arguments)

    def test_eighty_columns(self):
        for line in (self.TOO_BIG, "deepseek-v3 --tp 8 --pp 3 --gpu h200 --explain", "gemma-4-e4b --gpu t4", "list",
                     "vllm qwen3.8-27b --gpu h100", "llama.cpp -m gpt-oss-120b --gpu 4090,12GiB", "--help",
                     "vllm --help", "llama.cpp --help", "compare --help", "compare phi-4 qwen3-8b --gpu l4"):
            text = self.kvsize(line, status=None).stdout
            self.assertLessEqual(max(map(len, text.splitlines())), 80, text)
            self.assertNotIn("\x1b", text)

    def test_an_uncounted_tower_is_in_the_verdict(self):
        self.write("config.json", {"model_type": "gemma3n", "text_config": {}, "vision_config": {}})
        self.assertIn("language model only", self.kvsize("config.json --gpu h100").stdout.splitlines()[0])

    def test_colour_only_on_a_terminal_that_wants_it(self):
        def on_terminal(**variables):
            ours, theirs = pty.openpty()
            subprocess.run([PROGRAM, "phi-4"], stdout=theirs, env={"TERM": "xterm", **variables}, check=True)
            os.close(theirs)
            with open(ours, "rb", buffering=0) as terminal:
                return terminal.read(4096)

        self.assertIn(b"\x1b[", on_terminal())
        self.assertNotIn(b"\x1b[", on_terminal(NO_COLOR="1"))

    def test_explain(self):
        self.write("config.json", {"model_type": "gemma2", "num_hidden_layers": 4})
        text = self.kvsize("config.json --context 8k --explain").stdout
        self.assertIn("2 layers: attention in a window of 4,096\n    4 KV heads x (K 256 x 2 B + V 256 x 2 B)", text)
        self.assertRegex(text, r"(?s)From the file\n  num_hidden_layers: 4\n\nFrom the family's.*head_dim: 256")

    def test_list_and_version(self):
        text = self.kvsize("list").stdout
        for name in "Qwen/Qwen3-8B", "h100", "q8_0", "Q4_K_M", "nemotron_h":
            self.assertIn(name, text)
        self.assertRegex(self.kvsize("--version").stdout, r"^kvsize \d+\.\d+\.\d+\n$")


class Comparisons(Case):
    def test_table_and_csv(self):
        line = "compare llama-3.1-8b qwen2.5-7b --context 8k,128k --memory 72.82GiB --reserve 2GiB"
        self.assertRegex(self.kvsize(line).stdout, r"qwen2.5-7b +14.19 GiB +56.00 KiB +448.00 MiB +-\n")
        rows = list(csv.reader(self.kvsize(line + " --csv").stdout.splitlines()))
        self.assertEqual(rows[1], ["llama-3.1-8b", "16060522496", "131072", str(GIB), str(16 * GIB), "55", "3"])
        self.assertEqual(rows[2][4], "")

    def test_engines_side_by_side(self):
        table = self.kvsize("compare llama-3.1-8b --engines --gpu h100 --context 8k --csv").stdout
        rows = {row["engine"]: row for row in csv.DictReader(table.splitlines())}
        for engine, line in [("generic", "llama-3.1-8b --context 8k"), ("vLLM", "vllm llama-3.1-8b --max-model-len 8K"),
                             ("SGLang", "sglang llama-3.1-8b --context-length 8Ki")]:
            capacity = self.answer(line + " --gpu h100")["capacity"]
            self.assertEqual(int(rows[engine]["users_at_8192"]), capacity["max_sequences"])
            self.assertEqual(rows[engine]["max_context"], "131072")
        slots = int(rows["llama.cpp"]["users_at_8192"])
        for count, spills in (slots, False), (slots + 1, True):
            report = self.kvsize(f"llama.cpp -m llama-3.1-8b -np {count} -c {8192 * count} --gpu h100").stdout
            self.assertEqual("of RAM" in report, spills)
        self.refused("compare phi-4 --engines", "--gpu")

    def test_a_hostile_name_stays_text(self):
        name, shown = '=<b a="1">&\x1b[2J\\\n*', '=<b a="1">&?[2J\\?*'
        path = shlex.quote(str(self.write(name + ".json", LLAMA)))
        self.assertEqual(self.answer(path)["model"]["name"], shown)
        self.assertIn(shown, self.kvsize(path).stdout)
        table = self.kvsize(f"compare {path} --csv --gpu h100 --svg chart.svg").stdout
        self.assertEqual(list(csv.reader(table.splitlines()))[1][0], "'" + shown)
        labels = list(xml.etree.ElementTree.parse(self.folder / "chart.svg").getroot().itertext())
        self.assertIn(shown, labels)
        self.assertIn("h100: 72.85 GiB usable", labels)
        self.assertNotIn("<b", self.kvsize(f"emit {path}").stdout)
        self.write("bad.json", {"model_type": name})
        self.refused("bad.json", shown)
