"""Input past a stated limit is refused in little memory, and a large input within the limits is answered."""

import json
import os
import struct

from harness import BUILD, LLAMA, PROGRAM, Case

GIB = 2**30


class Limits(Case):
    def capped(self, name, status):
        return self.call("sh", "-c", f'ulimit -v {256 * 1024}; exec "$0" {name}', PROGRAM, status=status)

    def sparse(self, start, size):
        path = self.folder / "input"
        path.write_bytes(start)
        os.truncate(path, size)

    def test_past_a_limit(self):
        gguf = b"GGUF" + struct.pack("<I", 3)
        one_key = gguf + struct.pack("<QQQ", 0, 1, 1) + b"k"
        for start, words in [(b'{"model_type": "llama"', "16 MiB"),
                             (struct.pack("<Q", 100_000_001) + b"{", "100,000,000"),
                             (gguf + struct.pack("<QQ", 2_000_001, 0), "2000000"),
                             (gguf + struct.pack("<QQ", 0, 16_385), "16384"),
                             (one_key + struct.pack("<IIQ", 9, 8, 2**27), "256 MiB")]:
            self.sparse(start, 4 * GIB)
            for source in "input", "- < input":
                self.assertIn(words, self.capped(source, status=2).stderr)

    def test_a_safetensors_header_near_the_limit(self):
        def write(notes):
            tensor = {"dtype": "F16", "shape": [4], "data_offsets": [0, 8]}
            header = json.dumps({"__metadata__": notes, "lm_head.weight": tensor}).encode()
            (self.folder / "input").write_bytes(struct.pack("<Q", len(header)) + header + bytes(8))

        write({str(i): "a" * 8_000_000 for i in range(12)})
        self.assertEqual(json.loads(self.capped("input --json", status=0).stdout)["weights"]["bytes"], 8)
        write({"one": "a" * 96_000_000})
        self.assertIn("8 MiB", self.capped("input", status=2).stderr)

    def test_too_many_json_values(self):
        for item in "0", "[]", "{}":
            self.write("input", '{"x": [' + ",".join([item] * 5_000_000) + "]}")
            self.assertIn("500,000 values", self.capped("input", status=2).stderr)

    def test_a_config_and_a_side_file_near_the_limits(self):
        """Llama has no experts, so all its 224 matrices are packed, at a byte a weight and 8 more."""
        names = [f"model.layers.{i % 32}.mlp.experts.{i}.up_proj" for i in range(149_000)]
        filler = {f"unread {i:013}": 0 for i in range(350_000)}
        config = LLAMA | filler | {"quantization_config": {"quant_algo": "FP8", "ignore": [*names, "lm_head"]}}
        self.assertGreater(self.write("model/config.json", config).stat().st_size, 16_000_000)
        self.write("model/hf_quant_config.json", {f"unread {i:018}": 0 for i in range(499_000)})
        self.assertEqual(json.loads(self.capped("model --json", status=0).stdout)["weights"]["bytes"],
                         16_060_522_496 - 32 * 218_103_808 + 224 * 8)

    def test_shards_with_the_largest_headers(self):
        for number in 1, 2:
            header = {"__metadata__": {str(i): "x" * 1_000_000 for i in range(95)},
                      "w": {"dtype": "BF16", "shape": [4], "data_offsets": [0, 8]}}
            text = json.dumps(header).encode()
            self.write(f"model/model-0000{number}-of-00002.safetensors", "").write_bytes(
                struct.pack("<Q", len(text)) + text + bytes(8))
        self.assertEqual(json.loads(self.capped("model --json", status=0).stdout)["weights"]["bytes"], 16)
        names = {str(i): f"{i:0100}.safetensors" for i in range(50_000)}
        index = self.write("other/model.safetensors.index.json", {"weight_map": names})
        self.assertIn("4 MiB", self.capped(index, status=2).stderr)

    def test_a_model_is_built_loaded_and_planned_on_a_small_stack(self):
        self.write("model/config.json", LLAMA | {"quantization_config": {"quant_method": "awq"}})
        done = self.call("env", "-i", "/bin/sh", "-c", 'ulimit -s 64; exec "$0" model', BUILD / "tests/small_stack")
        self.assertEqual(list(map(int, done.stdout.split())), [GIB] * 4)

    def test_running_out_of_memory_is_an_error(self):
        self.write("input", LLAMA | {"padding": [{"a": str(i)} for i in range(240_000)]})
        done = self.call("sh", "-c", f'ulimit -v {32 * 1024}; exec "$0" input', PROGRAM, status=2)
        self.assertEqual(done.stderr, "kvsize: out of memory\n")

    def test_512_distinct_layers(self):
        self.write("input", LLAMA | {"num_hidden_layers": 512, "intermediate_size": list(range(1, 513))})
        self.assertEqual(self.answer("input --context 8k")["cache"]["bytes"], 16 * GIB)
