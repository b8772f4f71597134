"""Verdicts on the machines that people own."""

from harness import Case

GIB = 2**30


class Machines(Case):
    def test_one_user_is_not_a_server(self):
        self.kvsize("qwen2.5-7b --weights Q4_K_M --context 8k --gpu 8GiB")  # 4.8 GiB of weights and cache
        self.assertEqual(self.answer("qwen3-0.6b --context 4k --gpu 4GiB")["capacity"]["min_gpus"], 1)

    def test_a_size_is_as_sold_only_in_gigabytes(self):
        def usable(flags, device=1):
            return self.answer(f"qwen3-0.6b --context 4k {flags}")["devices"][device]["usable_bytes"]

        self.assertEqual(usable("--gpu 16GiB --utilization 1"), 16 * GIB)
        self.assertEqual(usable("--gpu 16GB --utilization 1"), 16 * GIB - 16 * GIB // 50 - 400 * 2**20)
        self.assertEqual(usable("--memory 16GB"), 16 * 10**9)
        self.assertEqual(usable("--ram 16GB", device=0), 16 * GIB)

    def test_a_count_is_split_as_an_operator_would(self):
        for card, flags in ("8xH100", "--tp 8"), ("16xH100", "--tp 8 --pp 2"), ("3 x h100", "--pp 3"):
            self.assertEqual(self.answer(f"llama-3.1-70b --context 8k --gpu '{card}'")["engine"]["flags"], flags)
        self.assertEqual(self.answer("qwen2.5-7b --gpu 8x4090")["engine"]["flags"], "--tp 4 --pp 2")  # 28 heads
        self.assertIn("--tensor-parallel-size 4", self.kvsize("vllm llama-3.1-70b --gpu 4xh100").stdout)
        self.refused("llama-3.1-70b --gpu 2xh100 --tp 4", "more ranks than there are GPUs")

    def test_a_count_before_a_name_that_begins_with_t(self):
        for cards, count in ("2xt4", 2), ("4xT4", 4), ("2xtitan-rtx", 2), ("7900xtx", 1), ("2x7900xt", 2):
            self.assertEqual(len(self.answer(f"qwen3-4b --context 1k --gpu {cards}")["devices"]), 1 + count, cards)
        self.refused("qwen3-4b --gpu 5700xt", "'5700xt' is not known")

    def test_unequal_cards_share_the_layers_by_memory(self):
        line = "llama-3.1-8b --context 64k --gpu 24GiB,8GiB"  # 32 layers of 256 MiB of cache, and 15 GiB of weights
        self.assertEqual([gpu["cache_bytes"] for gpu in self.answer(line)["devices"][1:]], [6 * GIB, 2 * GIB])
        self.kvsize(f"{line} --pp 2", status=1)

    def test_the_advice_to_use_one_card_has_a_flag(self):
        report = self.kvsize("llama-3.1-8b --context 8k --gpu 24GiB,1GiB", status=1).stdout
        self.assertIn("Another split: --tp 1", report)

    def test_experts_trained_in_mxfp4_stay_so(self):
        models = self.answer("--gpu rtx-5060-ti-16gb --context 32k")["models"]
        self.assertEqual([m["weights"] for m in models if m["name"] == "gpt-oss-20b"], ["MXFP4_MOE"])

    def test_the_first_line_says_when_the_context_falls_short(self):
        for line, words in [("qwen3-8b --context 128k --gpu h100", "trained to only 40,960"),
                            ("sglang llama-3.1-8b --context-length 131072 --gpu 4090", "a request can reach only")]:
            self.assertIn(words, " ".join(self.kvsize(line).stdout.split()))

    def test_awq_needs_its_checkpoint(self):
        self.refused("vllm qwen3-8b --quantization awq_marlin --gpu 4090", "--weights awq")
        self.kvsize("vllm qwen3-8b --quantization awq_marlin --weights awq --gpu 4090")

    def test_each_vllm_rank_holds_all_of_whispers_embedding(self):
        def on_a_rank(vocab):
            self.write("config.json", {"model_type": "whisper", "vocab_size": vocab, "d_model": 384})
            return self.answer("vllm config.json -tp 2 --gpu h100")["devices"][1]["weight_bytes"]

        self.assertEqual(on_a_rank(2048) - on_a_rank(1024), 1024 * 384 * 2)

    def test_unified_memory_is_one_pool(self):
        answer = self.answer("llama.cpp -m deepseek-v3 --weights Q4_K_M --gpu gb10", status=1)  # 377 GiB
        self.assertTrue(answer["capacity"]["certain"])
        self.kvsize("llama.cpp -m llama-3.1-70b --weights Q4_K_M -c 8192 --gpu mac-64gb")  # 40 GiB
        self.kvsize("llama.cpp -m llama-3.1-70b --weights Q8_0 -c 8192 --gpu mac-64gb", status=1)  # 70 GiB

    def test_ram_bounds_the_host_of_every_engine(self):
        for command in "llama-3.1-8b --context 8k", "transformers llama-3.1-8b --context 8k", \
                       "llama.cpp -m llama-3.1-8b -c 8192":
            self.assertTrue(self.answer(f"{command} --ram 32GB")["capacity"]["fits"])
            self.kvsize(f"{command} --ram 15GB", status=1)
        self.kvsize("vllm llama-3.1-8b --gpu h100 --ram 32GB")

    def test_ram_as_sold_holds_the_system_too(self):
        line = "llama-3.1-8b --context 1k --ram"  # 15.08 GiB of weights and cache
        free, sold = (self.answer(f"{line} {size}")["devices"][0] for size in ("32GiB", "32GB"))
        self.assertEqual(sold["reserve_bytes"] - free["reserve_bytes"], 2 * GIB)
        self.kvsize(f"{line} 16GiB")
        self.kvsize(f"{line} 16GB", status=1)
        self.kvsize("llama.cpp -m llama-3.1-8b --weights Q4_K_M --ram 16GB")  # with a context that leaves room for it

    def test_names_that_people_try(self):
        for tried, meant in [("16G", "16GB"), ("A100 40G", "a100-40gb"), ("M4 Max 64GB", "mac-64gb"),
                             ("2 × 3090 + 3060", "2x3090,3060"), ("2*3090", "2x3090")]:
            self.assertEqual(self.answer(f"qwen3-4b --gpu '{tried}'"), self.answer(f"qwen3-4b --gpu {meant}"))
        for chip in "'M4 Pro'", "m1", "macbook", "mac-24":
            self.refused(f"qwen3-4b --gpu {chip}", "mac-64gb")
        self.refused("qwen3-4b --gpu m40", "is not known")
        self.refused("qwen3-4b -c 8192 --vram 16GB", "-c (did you mean --context?), --vram (did you mean --gpu?)")

    def test_smaller_weights_and_an_8_bit_cache_together(self):
        # 15 GiB of weights and 16 GiB of cache. AWQ's 5.3 GiB and half of the cache come to 13.3.
        report = self.kvsize("llama-3.1-8b --context 128k --gpu 16GiB", status=1).stdout
        self.assertIn("Smaller weights and an 8-bit cache: --kv fp8 --weights awq", report)

    def test_a_verdict_within_the_range_is_only_probable(self):
        line = "llama-3.1-8b --context 8k --memory"
        answer = self.answer(f"{line} 80GiB")
        exact = answer["weights"]["bytes"] + answer["cache"]["bytes"]
        (low, high), centre = answer["capacity"]["reserve_range"], answer["devices"][1]["reserve_bytes"]
        for reserve, opening in [(low - 1, "Does not fit"), (low, "Probably does not fit"),
                                 (centre, "Probably fits"), (high, "Fits")]:
            self.assertTrue(self.kvsize(f"{line} {exact + reserve}", status=None).stdout.startswith(opening), opening)
            self.assertEqual(self.answer(f"{line} {exact + reserve}", status=None)["capacity"]["certain"],
                             "Probably" not in opening)

    def test_many_users_get_replicas(self):
        capacity = self.answer("qwen3-8b --context 32k --sequences 500 --gpu h100", status=1)["capacity"]
        fleet = capacity["fleet"]
        self.assertEqual((fleet["pp"], fleet["gpus"]), (1, fleet["replicas"] * fleet["tp"]))
        self.assertGreaterEqual(fleet["replicas"] * fleet["sequences"], 500)
        self.assertIn(fleet["gpus"], range(31, 43))  # 2,250 GiB of cache; a card that serves alone holds 12 users
        self.assertTrue(fleet["launch"].startswith("vllm serve Qwen/Qwen3-8B "))
        self.assertNotRegex(" ".join(capacity["remedies"]), "--context|--pp")

    def test_two_changes_are_offered_where_one_is_not_enough(self):
        remedies = self.answer("llama-3.1-8b --gpu rtx-3060", status=1)["capacity"]["remedies"]
        self.assertRegex(remedies[0], r"--context \d+ --weights fp8")

    def test_a_name_that_is_unknown_or_ambiguous_is_not_guessed(self):
        self.refused("phi-4 --gpu 'RTX 5060 Ti'", "rtx-5060-ti-16gb or rtx-5060-ti-8gb")
        self.assertNotIn("did you mean", self.kvsize("phi-4 --gpu rtx-6090", status=2).stderr)
        self.assertNotIn("did you mean", self.kvsize("llama-3.1-9b", status=2).stderr)
        for card, words in [("mac", "mac-64gb"), ("0x4090", "range"), ("9999x4090,9999x4090", "16,384"),
                            ("0GB", "no memory"), ("4090,", "not known")]:
            self.refused(f"phi-4 --gpu {card}", words)


class WhatRuns(Case):
    def models(self, line):
        return {model["name"]: model for model in self.answer(line)["models"]}

    def test_each_model_fits_in_its_format_up_to_its_longest_context(self):
        models = self.models("--gpu rtx-4090 --context 32k")
        sizes = [model["parameters"] for model in models.values()]
        self.assertEqual(sizes, sorted(sizes, reverse=True))
        self.assertEqual(models["llama-3.1-8b"]["weights"], "bf16")  # 15 GiB, and 4 of cache
        self.assertEqual(models["qwen3-14b"]["weights"], "Q8_0")  # 14.6 GiB, and 5 of cache
        self.assertFalse({"llama-3.1-70b", "phi-4"} & set(models))  # too large; trained on 16k
        for name, model in models.items():
            self.assertGreaterEqual(model["max_context"], 32768)
            self.kvsize(f"{name} --weights {model['weights']} --context {model['max_context']} --gpu rtx-4090")

    def test_ram_lets_a_model_run_partly_on_the_host(self):
        self.assertNotIn("gpt-oss-120b", self.models("--gpu rtx-4090"))
        model = self.models("--gpu rtx-4090 --ram 64GB")["gpt-oss-120b"]  # 59 GiB
        self.assertEqual((model["engine"], model["weights"]), ("llama.cpp", "MXFP4_MOE"))
        self.assertIn(model["host_bytes"] // GIB, range(35, 45))

    def test_when_nothing_fits(self):
        self.assertIn("No model fits", self.kvsize("--gpu 100MiB", status=1).stdout)
        self.refused("--gpu h100 --tp 2", "name a model")


class ThisMachine(Case):
    """The vendors' tools are stood in for by scripts that print in their formats."""

    def tools(self, **outputs):
        for name, text in outputs.items():
            self.write(f"bin/{name.replace('_', '-')}", f"#!/bin/sh\nprintf '{text}'\n").chmod(0o755)
        self.environment["PATH"] = str(self.folder / "bin")

    def usable(self):
        devices = self.answer("qwen3-0.6b --context 1k --gpu auto --utilization 1")["devices"]
        return [device["usable_bytes"] for device in devices]

    def test_nvidia(self):
        card = "NVIDIA GeForce RTX 3060, 12288, {}, 8.6\\n"
        self.tools(nvidia_smi=card.format(11000) + card.format(9000), cat="MemTotal: 9 kB\\nMemAvailable:  8388608 kB")
        self.assertEqual(self.usable(), [8 * GIB, 8600 * 2**20, 8600 * 2**20])  # less a runtime's own 400 MiB

    def test_a_card_that_is_not_in_the_table(self):
        self.tools(nvidia_smi="NVIDIA GeForce RTX 4090, 49140, 48000, 8.9\\n")
        self.assertEqual(self.usable(), [None, 47600 * 2**20])

    def test_amd(self):
        self.tools(rocm_smi="device,VRAM Total Memory (B),VRAM Total Used Memory (B),Card Series\\n"
                            f"card0,{24 * GIB},{4 * GIB},Radeon RX 7900 XTX\\n")
        self.assertEqual(self.usable(), [None, 20 * GIB - 400 * 2**20])

    def test_a_mac(self):
        self.tools(sysctl=f"{64 * GIB}\\nApple M4 Max\\n")
        self.assertEqual(self.usable()[1], 64 * GIB * 81 // 100)

    def test_no_tool(self):
        self.tools()
        self.refused("phi-4 --gpu auto", "name them with --gpu and --ram")
