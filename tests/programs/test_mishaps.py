"""Slips of the hand and failures of the machine: nothing is lost, and nothing is misread in silence."""

import os
import subprocess

from harness import LLAMA, PROGRAM, Case


class Outputs(Case):
    def test_an_input_or_a_file_of_another_kind_is_never_replaced(self):
        files = [self.write(name, text) for name, text in [
            ("a.json", LLAMA), ("b.json", LLAMA), ("notes.txt", "mine"), ("mine.hpp", "// my own\n"),
            ("quotes.json", LLAMA | {"note": "<svg // Written by `kvsize emit`"})]]
        (self.folder / "link.svg").symlink_to("b.json")
        before = [file.read_bytes() for file in files]
        for name in [file.name for file in files] + ["link.svg"]:
            self.refused(f"compare --svg {name} b.json", "left as it is")
            self.refused(f"emit b.json --output {name}", "left as it is")
        self.assertEqual([file.read_bytes() for file in files], before)

    def test_a_file_of_the_same_kind_is_replaced(self):
        for model in "phi-4", "qwen3-8b":
            self.kvsize(f"compare {model} --svg chart.svg")
            self.kvsize(f"emit {model} --output model.hpp")
        self.assertIn("qwen3-8b", (self.folder / "chart.svg").read_text())
        self.assertIn('"qwen3"', (self.folder / "model.hpp").read_text())
        self.refused("emit phi-4 --output chart.svg", "left as it is")

    def test_a_failed_write_is_an_error(self):
        self.refused("emit phi-4 --output no/such/folder.hpp", "cannot write")
        if not os.path.exists("/dev/full"):
            self.skipTest("there is no /dev/full")
        self.refused("emit phi-4 --output /dev/full", "cannot write")
        for command in "list", "--version", "--help":  # longer and shorter than a buffer
            with open("/dev/full", "w") as full:
                done = subprocess.run([PROGRAM, command], stdout=full, stderr=subprocess.PIPE, text=True, check=False)
            self.assertEqual((done.returncode, done.stderr), (2, "kvsize: cannot write to standard output\n"))


class Numbers(Case):
    def test_numbers_are_taken_as_kvsize_prints_them(self):
        for grouped, plain in [("phi-4 --context 16,384 --sequences 1,000", "phi-4 --context 16384 --sequences 1000"),
                               ("phi-4 --mix 1,000x4,096,2x8k", "phi-4 --mix 1000x4096,2x8k"),
                               ("phi-4 --mix 30x512,100x8k", "phi-4 --mix '30x512, 100x8k'"),
                               ("phi-4 --memory 80,000,000,000", "phi-4 --memory 80GB"),
                               ("compare llama-3.1-8b --context 131,072", "compare llama-3.1-8b --context 128k"),
                               ("compare phi-4 --context 1,024,4096,512", "compare phi-4 --context '1k, 4k, 512'"),
                               ("llama.cpp -m phi-4 --gpu 4090 -fitt 1,536",
                                "llama.cpp -m phi-4 --gpu 4090 -fitt 1536"),
                               ("llama.cpp -m phi-4 --gpu 2xl4 -fitt 1,024", "llama.cpp -m phi-4 --gpu 2xl4")]:
            self.assertEqual(self.kvsize(grouped).stdout, self.kvsize(plain).stdout, grouped)

    def test_a_comma_that_could_be_either_is_refused(self):
        self.refused("compare phi-4 --context 8,192", "write 8192 for one number, or '8, 192' for two")
        for number in "8,19", "1234,567", "0,500", ",500", "1,,000":
            self.refused(f"phi-4 --context {number}", "whole number")


class Lines(Case):
    def test_every_flag_that_stops_an_answer_is_named_at_once(self):
        self.refused("vllm phi-4 --one 1 --port 1 --two", "--one, --two")
        notes = self.answer("vllm phi-4 --one 1 --port 1 --two --skip-unknown")["notes"]
        self.assertIn("--one, --two", " ".join(notes))

    def test_a_launch_line_follows_kvsize_as_it_is(self):
        expected = self.answer("vllm phi-4 --gpu h100")
        for start in "A=b /opt/bin/vllm serve", "python3 -m vllm.entrypoints.openai.api_server --model":
            self.assertEqual(self.answer(f"{start} phi-4 --gpu h100"), expected)

    def test_a_secret_is_not_repeated(self):
        answer = self.kvsize("vllm phi-4 --api-key hush --hf-token hush --gpu 4090 --json", status=1).stdout
        self.assertIn('"alternatives": [\n', answer)
        self.assertNotIn("hush", answer)
