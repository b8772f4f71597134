"""Advice works: on seeded questions, every remedy, launch line and limit fits when it is fed back."""

import json
import random
import shlex
from collections import Counter

from harness import PROGRAM, Case

QUESTIONS = 70  # for each engine
MODELS = """llama-3.2-3b llama-3.1-8b llama-3.1-70b qwen2.5-7b qwen3-32b qwen3-30b-a3b qwen3.5-27b qwen3-next-80b
    gemma-3-27b gemma-4-26b-a4b gpt-oss-20b gpt-oss-120b mixtral-8x7b deepseek-v2-lite deepseek-v3 minimax-m2""".split()
CARDS = """8GB 16GB rtx-3060 4090 2x3090 4x4090 rtx-5090 l40s a100 h100 2xh100 8xh200 rx-7900-xtx 4090,rtx-3060
    rtx-3060,a6000 h100,h100 mac-32gb mac-128gb dgx-spark""".split()
LENGTHS = [2048, 8192, 30000, 32768, 131072]


def sometimes(rng, *choices):
    return rng.choice(choices) if rng.random() < 0.35 else ""


def generic(rng, model):
    return (f"{model} --context {rng.choice(LENGTHS)} --sequences {rng.choice([1, 1, 8, 500])} "
            f"{sometimes(rng, '--weights awq', '--weights Q4_K_M')} {sometimes(rng, '--kv fp8', '--block-size 16')} "
            f"{sometimes(rng, '--shared-prefix 1024', '--utilization 0.8', '--tp 2')}")


def transformers(rng, model):
    return (f"transformers {model} --context {rng.choice(LENGTHS)} --sequences {rng.choice([1, 4])} "
            f"{sometimes(rng, '--dtype float32', '--cache-implementation static')}")


def llama_cpp(rng, model):
    return (f"llama.cpp -m {model} {rng.choice(['', '--weights Q8_0', '--weights Q4_K_M'])} "
            f"{rng.choice(['', *(f'-c {n}' for n in LENGTHS)])} {rng.choice(['', '-ngl 99', '-ngl 99', '-ngl 20'])} "
            f"{sometimes(rng, '-np 2', '-ub 2048', '-fa off', '-ctk q8_0 -ctv q8_0', '-fit off')} "
            f"{sometimes(rng, '--cpu-moe', '-ncmoe 4', '-ts 3,1')} {sometimes(rng, '--ram 16GB', '--ram 64GB')}")


def vllm(rng, model):
    length = rng.choice(["", "--max-model-len auto", *(f"--max-model-len {n}" for n in LENGTHS)])
    return (f"vllm serve {model} {length} "
            f"{sometimes(rng, '-tp 2', '-tp 8', '--weights awq')} "
            f"{sometimes(rng, '--max-num-seqs 8', '--enforce-eager')} "
            f"{sometimes(rng, '--gpu-memory-utilization 0.6', '--kv-cache-dtype fp8', '--kv-cache-memory-bytes 4G')}")


def sglang(rng, model):
    return (f"sglang serve --model-path {model} {rng.choice(['', *(f'--context-length {n}' for n in LENGTHS)])} "
            f"{sometimes(rng, '--tp 2', '--tp 8', '--weights awq', '--tp 2 --dp 2 --enable-dp-attention')} "
            f"{sometimes(rng, '--max-running-requests 8', '--disable-cuda-graph', '--disable-radix-cache')} "
            f"{sometimes(rng, '--mem-fraction-static 0.6', '--mem-fraction-static 0.99', '--kv-cache-dtype fp8_e4m3')}")


class Advice(Case):
    def fits(self, *arguments):
        answer = json.loads(self.call(PROGRAM, *arguments, "--json").stdout)
        self.assertIs(answer["capacity"]["fits"], True, arguments)
        return answer

    def feed_back(self, words, card, answer, context_flag):
        """Returns what it checked."""
        capacity, checked = answer["capacity"], Counter()
        self.assertEqual(len(capacity["alternatives"]), len(capacity["remedies"]))
        self.assertEqual(len(set(capacity["remedies"])), len(capacity["remedies"]))
        for remedy, arguments in zip(capacity["remedies"], capacity["alternatives"]):
            self.assertRegex(remedy, r": (-|without -)")
            self.fits(*arguments)
            checked["remedies"] += 1
        if capacity["max_context"] and "--shared-prefix" not in words:
            self.fits(*words, context_flag, capacity["max_context"])
            checked["contexts"] += 1
        if capacity["max_sequences"] and "--sequences" in words:
            self.fits(*words, "--sequences", capacity["max_sequences"])
            self.call(PROGRAM, *words, "--sequences", capacity["max_sequences"] + 1, status=1)
        if answer["engine"]["flags"]:
            self.fits(*words, *shlex.split(answer["engine"]["flags"]))
        if (fleet := capacity["fleet"]) and fleet["launch"]:
            self.fits(*shlex.split(fleet["launch"]), "--gpu", card.split(",")[0].split("x", card[0].isdigit())[-1])
        return checked

    def check(self, question, context_flag):
        rng, checked = random.Random(question.__name__), Counter()
        for _ in range(QUESTIONS):
            card = rng.choice(CARDS)
            words = [*question(rng, rng.choice(MODELS)).split(), "--gpu", card]
            with self.subTest(" ".join(words)):
                done = self.call(PROGRAM, *words, "--json", status=None)
                self.assertIn(done.returncode, (0, 1, 2))
                if done.returncode != 2:
                    checked += self.feed_back(words, card, json.loads(done.stdout), context_flag)
        self.assertGreater(min(checked["remedies"], checked["contexts"]), QUESTIONS // 8, checked)

    def test_generic(self):
        self.check(generic, "--context")

    def test_transformers(self):
        self.check(transformers, "--context")

    def test_llama_cpp(self):
        self.check(llama_cpp, "-c")

    def test_vllm(self):
        self.check(vllm, "--max-model-len")

    def test_sglang(self):
        self.check(sglang, "--context-length")
