"""Pasted llama-server and vLLM command lines."""

import re

from harness import LLAMA, Case

GIB = 2**30


class LlamaCpp(Case):
    def test_the_servers_defaults(self):
        answer = self.answer("llama.cpp -m llama-3.1-8b")
        self.assertEqual(answer["engine"]["n_ctx"], 131_072)
        self.assertEqual(answer["engine"]["output_bytes"], 4 * 128_256 * 4)
        self.assertEqual(self.answer("llama.cpp -m llama-3.1-8b -c 10000 -np 3")["engine"]["n_ctx"], 10_752)

    def test_a_pasted_line_in_either_spelling(self):
        short = self.answer("llama.cpp ./llama-server -m gemma-3-4b -c 4096 -np 1 -fa -ngl 12 -ts 3/1 -t 8 --temp -1 "
                            "--host 0.0.0.0 --port 8080 --jinja -n -1 -a name")
        long = self.answer("llama.cpp --model gemma-3-4b --ctx_size=4096 --parallel 1 --flash-attn on "
                           "--n-gpu-layers 12 --tensor-split 3,1")
        self.assertEqual(short, long)
        self.assertEqual([d["cache_bytes"] for d in short["devices"]], [176_160_768, 77_594_624, 12_582_912])

    def test_what_is_not_modelled_is_refused_by_name(self):
        for flags, words in [("--rpc a:1 -dr b", "--rpc, -dr"), ("--lora a.gguf", "a.gguf"), ("-xyz", "-xyz"),
                             ("-hxy", "-hxy"),
                             ("-sm rows", "'rows'"), ("-fa maybe", "'maybe'"), ("-ctk fp8", "q8_0"),
                             ("--weights awq", "GGUF mixes"), ("-ts 1,1 --gpu l4", "more shares")]:
            self.refused(f"llama.cpp -m phi-4 {flags}", words)

    def test_measured_rules_of_families_outside_the_catalogue(self):
        self.write("gemma3n.json", {"model_type": "gemma3n_text", "num_kv_shared_layers": 5})  # llama.cpp ignores it
        cache = self.answer("llama.cpp -m gemma3n.json -c 190371 -ub 1024 -np 7 -ctk q8_0 -ctv q8_0")["cache"]
        self.assertEqual(cache["kv_bytes"], 1_021_640_704)
        self.write("lfm2.json", {"model_type": "lfm2", "hidden_size": 2048, "num_hidden_layers": 16,
                                 "full_attn_idxs": [2, 5, 8, 10, 12, 14]})
        cache = self.answer("llama.cpp -m lfm2.json -c 79536 -ub 1024 -np 5 -ctv q4_0")["cache"]
        self.assertEqual((cache["kv_bytes"], cache["state_bytes"]), (634_798_080, 819_200))

    def test_gemma_4_holds_its_embedding_once_without_mmap(self):
        line = "llama.cpp -m gemma-4-31b"
        mapped, read = (self.answer(line + flag)["weights"]["bytes"] for flag in ("", " -lm none"))
        self.assertEqual(read, mapped)

    def test_the_later_of_two_opposite_switches_wins(self):
        line = "llama.cpp -m phi-4 -ngl 99"
        self.assertEqual(self.answer(line + " -nkvo -kvo")["devices"][0]["cache_bytes"], 0)
        self.assertEqual(self.answer(line + " -kvo -nkvo")["devices"][1]["cache_bytes"], 0)

    def test_a_given_placement_is_judged_as_it_is(self):
        answer = self.answer("llama.cpp -m qwen3-30b-a3b --weights Q4_K_M -c 8192 -ncmoe 5 --gpu 12GiB", status=1)
        self.assertRegex(" ".join(answer["capacity"]["remedies"]), "Another offload: .*--n-cpu-moe")

    def test_a_refusal_is_reported(self):
        self.kvsize("llama.cpp -m phi-4 -ctk mxfp4", status=1)
        answer = self.answer("llama.cpp -m phi-4 -fa off -ctv q8_0", status=1)
        self.assertFalse(answer["engine"]["starts"])
        self.assertIn("flash attention", answer["notes"][0])

    def test_the_printed_flags_fit(self):
        line = "llama.cpp -m gpt-oss-120b --gpu rtx-4090,12GiB"
        found = self.answer(line + " -c 16384")
        self.assertIn("--n-cpu-moe", found["engine"]["flags"])
        self.assertEqual(self.answer(f"{line} {found['engine']['flags']}")["devices"], found["devices"])

    def test_an_unset_context_is_cut_to_fit(self):
        line = "llama.cpp -m llama-3.1-8b --weights Q4_K_M --gpu 12GiB"
        answer = self.answer(line)
        self.assertEqual(answer["engine"]["n_ctx"], answer["capacity"]["max_context"])
        self.assertIn("of RAM", self.kvsize(f"{line} -c {answer['engine']['n_ctx'] + 512}").stdout)

    def test_when_nothing_fits_it_says_by_how_much(self):
        line = "llama.cpp -m phi-4 --gpu 1GiB"  # 27.3 GiB of weights
        self.assertRegex(self.kvsize(line).stdout, r"^Fits on 1 x 1.00 GiB card and 2[789]\.\d+ GiB of RAM")
        self.assertRegex(self.kvsize(line + " --ram 16GiB", status=1).stdout, r"is\s+1[123]\.\d+\s+GiB\s+short")


class Vllm(Case):
    def test_a_pasted_line(self):
        answer = self.answer("vllm vllm serve meta-llama/Llama-3.1-8B-Instruct --served-model-name a b --port=8000 "
                             "--max_model_len 32k --trust-remote-code --kv-cache-memory-bytes 8G")
        self.assertEqual(answer["model"]["context"], 32_000)
        self.assertEqual(answer["engine"]["num_blocks"], 8 * GIB // (64 * 131_072))
        longest = self.answer("vllm llama-3.1-8b --max-model-len auto --kv-cache-memory-bytes 1G")
        self.assertEqual(longest["model"]["context"], 8192 - 64)  # one block is never lent

    def test_what_is_not_modelled_is_refused_by_name(self):
        self.refused("vllm phi-4 --offload-group-size 4 --use-replayssm --new 1",
                     "--offload-group-size, --use-replayssm")
        self.refused("vllm phi-4 -sc.kv_cache_dtype fp8", "--speculative-config.kv_cache_dtype")
        self.refused("vllm phi-4 -sc [1]", "not a JSON object")
        self.refused("vllm phi-4 -sc.method eagle3 -sc.num_speculative_tokens 3", "needs a draft")

    def test_every_spelling_of_a_flag_means_the_same(self):
        line = "vllm qwen3.5-9b --gpu rtx-5090 --max-model-len 8K "
        plain = self.answer(line + """--speculative-config '{"method": "mtp", "num_speculative_tokens": 2}' """
                            """--limit-mm-per-prompt '{"image": 0, "video": 0}' """
                            "--disable-prefix-caching --enforce-eager")
        for spelling in ("--speculative_config.method=qwen3_5_mtp -sc.num_speculative_tokens 2 "
                         "--no-enable-prefix-caching --limit-mm-per-prompt image=0,video=0 -O0",
                         "--spec-method mtp --spec-tok 2 --no_enable_prefix_caching --language-model-only "
                         "-cc.cudagraph_mode=NONE"):
            self.assertEqual(self.answer(line + spelling)["devices"], plain["devices"])

    def test_a_config_file_holds_flags_that_the_line_overrides(self):
        (self.folder / "serve.yaml").write_text(
            "\ufeff# a comment\r\nmodel: qwen3.5-9b\r\nmax_model_len: 4096\nenable-prefix-caching: false\n"
            "disable-log-stats: no\nenforce-eager: True\nserved-model-name: [a, b]\nspeculative-config:\n"
            "  method: mtp\n  num_speculative_tokens: 2\n", encoding="utf-8")
        flags = "--disable-prefix-caching --enforce-eager --spec-method mtp --spec-tokens 2 --gpu h100"
        for model, named in ("qwen3.5-9b", ""), ("qwen3.5-27b", "qwen3.5-27b"):
            from_file = self.answer(f"vllm serve {named} --max-model-len 8K --config serve.yaml --gpu h100")
            self.assertEqual(from_file["engine"], self.answer(f"vllm {model} --max-model-len 8K {flags}")["engine"])
        for text, message in ("a: [", "not YAML"), ("a: &a [*a]", "32 levels"), ("- 1", "does not map"):
            (self.folder / "bad.yaml").write_text(text)
            self.refused("vllm phi-4 --config bad.yaml", message)
        self.refused("vllm phi-4 --config missing.yaml", "not a file")

    def test_the_report_names_the_variables_that_it_used(self):
        line = "VLLM_ALLOW_LONG_MAX_MODEL_LEN=1 VLLM_USE_V1=1 vllm serve qwen3-0.6b --max-model-len 64K --gpu l4"
        self.assertIn("From the environment: VLLM_ALLOW_LONG_MAX_MODEL_LEN.", self.answer(line)["notes"])

    def test_a_card_gets_no_verdict_without_the_weights(self):
        self.write("config.json", LLAMA | {"quantization_config": {"quant_method": "unheard-of"}})
        line = "vllm config.json --max-model-len 8K --gpu rtx-4090 --kv-cache-memory-bytes"
        answer = self.answer(f"{line} 8G")
        self.assertIsNone(answer["capacity"]["fits"])
        self.assertEqual(answer["engine"]["num_blocks"], 8 * GIB // (64 * 131_072))
        self.assertIs(self.answer(f"{line} 30G", status=1)["capacity"]["fits"], False)  # the cache alone is too much

    def test_the_length_follows_rope_scaling(self):
        long_rope = {"rope_scaling": {"type": "longrope"}, "original_max_position_embeddings": 4096}
        self.write("long.json", LLAMA | long_rope)
        self.assertEqual(self.answer("vllm long.json")["model"]["context"], 4096)
        self.kvsize("vllm long.json --max-model-len 128K")
        yarn = {"rope_type": "yarn", "factor": 2.0, "original_max_position_embeddings": 32768}
        self.write("yarn.json", LLAMA | {"rope_scaling": yarn})
        self.assertEqual(self.answer("vllm yarn.json")["model"]["context"], 131072)
        self.write("linear.json", LLAMA | {"rope_scaling": {"rope_type": "linear", "factor": 2.0}})
        self.assertEqual(self.answer("vllm linear.json")["model"]["context"], 262144)

    def test_overrides_can_extend_the_context(self):
        line = "vllm qwen3-32b --max-model-len 128K"
        yarn = '{"rope_type": "yarn", "factor": 4.0, "original_max_position_embeddings": 32768}'
        self.kvsize(line, status=1)
        self.kvsize(f"{line} --rope-scaling '{yarn}'", status=1)  # YaRN's factor is taken to be applied already
        self.kvsize(f"{line} --rope-scaling '{yarn.replace('yarn', 'dynamic')}'")
        self.kvsize(f"{line} --hf-overrides '{{\"rope_parameters\": {yarn}, \"max_position_embeddings\": 131072}}'")
        self.refused(line + """ --hf-overrides '{"num_hidden_layers": 2}'""", "num_hidden_layers")

    def test_an_encoder_has_no_pool(self):
        self.write("config.json", {"model_type": "bert", "architectures": ["BertModel"]})
        answer = self.answer("vllm config.json --gpu t4")
        self.assertEqual((answer["capacity"]["fits"], answer["cache"]["bytes"]), (True, 0))
        self.kvsize("vllm config.json --gpu t4 --gpu-memory-utilization 0.01", status=1)

    def test_gemma_refuses_float16(self):
        self.assertFalse(self.answer("vllm gemma-3-1b --dtype half", status=1)["engine"]["starts"])

    def test_every_remedy_starts(self):
        line = "vllm llama-3.1-8b --max-model-len 44K --gpu-memory-utilization 0.9 --gpu rtx-4090"
        remedies = self.answer(line, status=1)["capacity"]["remedies"]
        self.assertGreaterEqual(len(remedies), 5)
        for remedy in remedies:
            self.kvsize(f"{line} {re.search(r'--[^(]+', remedy)[0]}")


class Sglang(Case):
    def test_variables_that_change_the_pools(self):
        def engine(variables, flags=""):
            return self.answer(f"{variables} sglang qwen3.5-27b --gpu h200 --free-memory 139GB,87GB {flags}")["engine"]

        self.assertEqual(engine("SGLANG_MAMBA_SSM_DTYPE=bfloat16"), engine("", "--mamba-ssm-dtype bfloat16"))
        # 16 layers of 4 heads of 256 take 64 KiB for a token, and the cache of images is 100 MiB by default.
        tokens = [engine(variable, "--max-mamba-cache-size 50")["max_total_num_tokens"]
                  for variable in ("SGLANG_VLM_CACHE_SIZE_MB=0", "", "SGLANG_VLM_CACHE_SIZE_MB=1124")]
        self.assertEqual([tokens[0] - tokens[1], tokens[1] - tokens[2]], [1600, 16384])
        self.assertEqual(engine("SGLANG_ENABLE_POST_CAPTURE_KV_SIZING=0"), engine(""))
        self.refused("SGLANG_ENABLE_POST_CAPTURE_KV_SIZING=1 sglang phi-4", "not modelled")
        self.refused("sglang qwen3-30b-a3b --moe-runner-backend megamoe", "not modelled")

    def test_every_way_to_write_a_line_gives_one_answer(self):
        (self.folder / "serve.yaml").write_text(
            "model-path: qwen3-30b-a3b\ntp_size: 4\nattn-dp-size: 2\nenable-metrics: false\nenable-lora: false\n")
        plain = self.answer("sglang qwen3-30b-a3b --tp-size 4 --attn-dp-size 2 --context-length 8192 --gpu h100")
        earlier = "python3 -m sglang.launch_server --model qwen3-30b-a3b --tp 4 --dp 2 --enable-dp-attention"
        for line in "sglang serve --config serve.yaml", earlier:
            answer = self.answer(f"{line} --context-length=8Ki --port 30000 --gpu h100")
            self.assertEqual(answer["engine"], plain["engine"])
        self.assertIn("use --attn-dp-size", " ".join(answer["notes"]))
        self.assertEqual(self.answer("sglang phi-4 --context-length 8k")["model"]["context"], 8000)

    def test_free_memory_is_read_as_the_log_gives_it(self):
        line = "sglang llama-3.1-8b --gpu h100 --mem-fraction-static 0.75 --free-memory"
        tokens = (60 - 72 // 4) * GIB // 131_072
        self.assertEqual(self.answer(f"{line} 72GB,60GB")["engine"]["max_total_num_tokens"], tokens)
        self.refused(f"{line} 72GB", "two sizes")


class Transformers(Case):
    def test_float32_is_kept(self):
        self.write("config.json", LLAMA | {"torch_dtype": "float32"})
        answer = self.answer("transformers config.json --context 8k")
        self.assertEqual((answer["cache"]["bytes"], answer["weights"]["bytes"]), (2 * GIB, 4 * 8_030_261_248))
        self.assertEqual(self.answer("config.json")["weights"]["bytes"], 2 * 8_030_261_248)
