"""Models by their names on the hub and by URL, against a server that each test starts on this machine."""

import os
import shutil
import subprocess
import time
import unittest

from harness import LLAMA, PROGRAM, Case
from local_hub import TOKEN, LocalHub, Reply
from model_files import PARAMETERS, write_checkpoint, write_gguf


class HubCase(Case):
    def setUp(self):
        super().setUp()
        self.served = self.folder / "served"
        self.hub = LocalHub(self.served)
        self.addCleanup(self.hub.close)
        self.environment |= self.hub.environment()
        write_checkpoint(self.served / "some/model")

    def weights(self, line):
        return self.answer(line, status=None)["weights"]["bytes"]

    def fail_first(self, *replies):
        waiting = list(replies)
        self.hub.fault = lambda request: waiting.pop(0) if waiting else None


class Names(HubCase):
    def test_the_headers_give_the_weights_whatever_the_quantization(self):
        write_checkpoint(self.served / "some/novel", shards=40, quantization_config={"quant_method": "novel"})
        self.hub.page_size, self.hub.delay = 7, 0.01
        self.assertEqual(self.weights("some/novel"), 2 * PARAMETERS)
        self.assertLess(sum(request.sent for request in self.hub.requests), 41 * 128 * 1024)
        self.assertLessEqual(self.hub.connections.count(self.hub.storage), 32)

    def test_revisions_urls_and_ids_with_no_owner(self):
        self.write("served/some/model@v2/config.json", LLAMA | {"num_hidden_layers": 16})
        self.write("served/some/model@v2/small one/config.json", LLAMA | {"num_hidden_layers": 8})
        self.write("served/ownerless/config.json", LLAMA)
        page = self.hub.front.url + "/some/model"
        for model, layers in [("some/model@v2", 16), ("some/model --revision v2", 16), ("ownerless", 32),
                              ("hf://models/some/model@v2", 16), ("'hf://some/model@v2/small one/config.json'", 8),
                              (page, 32), (page + "/tree/v2", 16), (page + "/tree/v2/small%20one", 8),
                              (page + "/blob/v2/small%20one/config.json", 8),
                              (page + "/resolve/main/model-00002-of-00002.safetensors?download=true", 32)]:
            with self.subTest(model):
                self.assertEqual(self.weights(model), 2 * (PARAMETERS - (32 - layers) * 218_112_000))
        self.refused("some/model@v3", "has no revision 'v3'")

    def test_a_plain_url_brings_its_shards_and_its_config(self):
        url = self.hub.storage.url + "/some/model/"
        answer = self.answer(url + "model-00001-of-00002.safetensors?key=secret --context 8k")
        self.assertEqual((answer["weights"]["bytes"], answer["cache"]["bytes"]), (2 * PARAMETERS, 1 << 30))
        self.assertNotIn("secret", str(answer))
        self.refused(url + "absent.gguf", "HTTP 404")

    def test_what_is_on_this_machine_and_slips_touch_no_network(self):
        self.write("hub/models--some--model/snapshots/aa/config.json", LLAMA)
        self.write("local/model/config.json", LLAMA)
        for model in "some/model", "local/model", "Qwen/Qwen3-8B", "llama-3.1-8b":
            self.kvsize(model)
        for model in "lama-3.1-8b", "models/absent.gguf", "./absent", "qwen3:8b":
            self.refused(model, "not found")
        self.environment["HF_HUB_OFFLINE"] = "yes"
        self.refused("some/other", "HF_HUB_OFFLINE")
        self.refused(self.hub.storage.url + "/some/model/config.json", "HF_HUB_OFFLINE")
        self.assertEqual(self.hub.requests, [])

    def test_the_hub_is_asked_for_a_model_whose_download_was_interrupted(self):
        snapshot = self.folder / "hub/models--some--model/snapshots/aa"
        write_checkpoint(snapshot)
        (snapshot / "model-00002-of-00002.safetensors").unlink()
        self.assertEqual(self.weights("some/model"), 2 * PARAMETERS)
        self.refused("HF_HUB_OFFLINE=1 some/model", "this shard is missing")

    @unittest.skipUnless(shutil.which("ldd"), "needs the GNU loader")
    def test_a_local_answer_does_not_load_libcurl(self):
        self.environment["LD_DEBUG"] = "files"
        self.assertNotIn("libcurl", self.kvsize("llama-3.1-8b").stderr)
        self.assertIn("libcurl", self.kvsize("some/model").stderr)


class Ggufs(HubCase):
    def setUp(self):
        super().setUp()
        names = {"m-Q2_K": "Q2_K", "m-Q4_K_M": "Q4_K", "m-UD-Q6_K_XL": "Q6_K", "big/m-Q8_0": "Q8_0", "m-F16": "F16"}
        self.sizes = {kind: write_gguf(self.served / f"some/gguf/{name}.gguf", kind, words=50_000)
                      for name, kind in names.items()}

    def test_tags(self):
        for line, kind in [("some/gguf:q8_0", "Q8_0"), ("hf.co/some/gguf:Q6_K_XL", "Q6_K"),
                           ("llama-server -hf some/gguf", "Q4_K"), ("llama-server -hf some/gguf:F16", "F16"),
                           ("llama-server -hf some/gguf -hff m-Q2_K.gguf", "Q2_K")]:
            with self.subTest(line):
                self.assertEqual(self.weights(line), self.sizes[kind])
        self.refused("some/gguf:Q5_K_M", "it has Q2_K, Q4_K_M, UD-Q6_K_XL, Q8_0, F16")
        self.refused("some/model:Q4_K_M", "has no GGUF")
        self.refused("emit some/gguf", "name one as some/gguf:TAG")

    def test_hf_brings_the_projector(self):
        projector = write_gguf(self.served / "some/gguf/mmproj-Q8_0.gguf", "Q8_0", architecture="clip")
        write_gguf(self.served / "some/gguf/mmproj-F16.gguf", "F16", architecture="clip")
        self.assertEqual(self.weights("llama-server -hf some/gguf"), self.sizes["Q4_K"] + projector)
        self.assertEqual(self.weights("llama-server -hf some/gguf --no-mmproj"), self.sizes["Q4_K"])

    def test_a_draft_model_on_the_hub(self):
        line = "llama-server -hf some/gguf:Q8_0 -hfd some/gguf:Q2_K --spec-type draft-simple -c 4096"
        self.assertEqual(self.weights(line), self.sizes["Q8_0"] + self.sizes["Q2_K"])

    def test_a_repository_with_no_tag_is_listed(self):
        listed = self.answer("some/gguf")["quantizations"]
        self.assertEqual([row["tag"] for row in listed], ["Q2_K", "Q4_K_M", "UD-Q6_K_XL", "Q8_0", "F16"])
        self.assertEqual(listed[1]["bytes"], (self.served / "some/gguf/m-Q4_K_M.gguf").stat().st_size)
        self.assertFalse(any(request.to_storage for request in self.hub.requests))
        for machine in "--memory 5.3GiB", "--memory 5.1GiB", "--gpu 12GB", "--memory 1GiB":
            with self.subTest(machine):
                rows = self.answer(f"some/gguf --context 8k {machine}", status=None)["quantizations"]
                alone = [self.kvsize(f"some/gguf:{row['tag']} --context 8k {machine}", None).returncode == 0
                         for row in rows]
                self.assertEqual([row["fits"] for row in rows], alone)
        self.assertRegex(self.kvsize("llama.cpp -m some/gguf -c 8192 --gpu 12GB").stdout,
                         r"Q4_K_M .* yes\n(.*\n)+F16 .* with RAM")

    def test_no_body_is_fetched_from_a_server_that_ignores_ranges(self):
        self.hub.ranges = False
        self.assertEqual(self.weights("some/gguf:F16"), self.sizes["F16"])
        self.assertEqual(self.weights("some/model"), 2 * PARAMETERS)
        # What the sockets' buffers take is counted too.
        self.assertLess(max(request.sent for request in self.hub.requests), 32 << 20)


class Token(HubCase):
    def test_gated_private_and_missing_repositories_say_what_to_do(self):
        self.refused("some/absent", "check the spelling or, if it is private, set HF_TOKEN")
        page = self.hub.front.url + "/some/model"
        for mark, advice in ("GATED", "accept its terms at " + page), ("PRIVATE", "if it is private"):
            self.write("served/some/model/" + mark, "")
            self.refused("some/model", advice)
        self.refused("HF_TOKEN=wrong some/model", "check that your token has access")

    def test_where_the_token_comes_from(self):
        self.write("served/some/model/PRIVATE", "")
        self.write("elsewhere/token", TOKEN + "\r\n")
        self.write("elsewhere/stored_tokens", f"[oauth-home]\nhf_token = other\n\n[oauth-work]\nhf_token = {TOKEN}\n")
        for line in (f"HF_TOKEN={TOKEN} some/model", f"HUGGING_FACE_HUB_TOKEN={TOKEN} some/model",
                     "HF_HOME=~/elsewhere some/model",
                     "HF_TOKEN_PATH=elsewhere/token some/model",
                     "HF_HOME=elsewhere HF_PROFILE=work HF_TOKEN=other some/model",
                     f"HF_HUB_DISABLE_IMPLICIT_TOKEN=1 vllm serve some/model --hf-token={TOKEN} --gpu 16GB",
                     f"vllm serve some/model --hf-token {TOKEN} --gpu 16GB"):
            with self.subTest(line):
                done = self.kvsize(line + " --json", status=None)
                self.assertEqual(done.stderr, "")
                self.assertNotIn(TOKEN, done.stdout)
        for withheld in "HF_HUB_DISABLE_IMPLICIT_TOKEN=1", "HF_PROFILE=absent":
            self.refused(f"HF_HOME=elsewhere {withheld} some/model", "if it is private, set HF_TOKEN")

    def test_the_token_reaches_the_hub_alone(self):
        self.environment["HF_TOKEN"] = TOKEN
        self.write("served/page", "[]")
        commit = self.hub.describe("some/model", self.served / "some/model", 0)
        first_page = Reply(200, {"Link": f'<{self.hub.storage.url}/page>; rel="next"'}, commit.body)
        self.hub.fault = lambda request: first_page if "/tree/" in request.path else None
        self.kvsize("some/model")
        self.kvsize(self.hub.storage.url + "/some/model/config.json")
        self.assertIn("/page", [request.path for request in self.hub.requests])
        self.assertEqual({(request.to_storage, request.authorization) for request in self.hub.requests},
                         {(False, "Bearer " + TOKEN), (True, None)})
        self.assertFalse([path for path in (self.folder / ".cache").rglob("*")
                          if path.is_file() and TOKEN.encode() in path.read_bytes()])

        self.hub.requests.clear()
        self.fail_first(Reply(307, {"Location": "/api/models/some/model/revision/main"}))
        self.kvsize("old/name")
        self.assertIsNone(self.hub.requests[1].authorization)

        self.fail_first(Reply(400, {"X-Error-Message": TOKEN}, TOKEN.encode()))
        self.assertNotIn(TOKEN, self.kvsize("some/other", status=2).stderr)


class Faults(HubCase):
    def test_passing_faults_are_retried_as_the_hub_asks(self):
        self.fail_first(Reply(503), Reply(0), Reply(408))
        self.assertEqual(self.weights("some/model"), 2 * PARAMETERS)
        for header in {"Retry-After": "1"}, {"RateLimit": '"api";r=0;t=1'}:
            self.fail_first(Reply(429, header))
            start = time.monotonic()
            self.kvsize("some/model")
            self.assertGreaterEqual(time.monotonic() - start, 1)

    def test_lasting_faults_are_named(self):
        for reply, words in [(Reply(429, {"Retry-After": "300"}), "try again in 300 seconds"),
                             (Reply(500), "is failing (HTTP 500)"),
                             (Reply(200, body=b"<html>Log in</html>"), "did not answer as a hub does"),
                             (Reply(302, {"Location": "/again"}), "redirects more than 10 times"),
                             (Reply(302, {"Location": (self.served / "some/model/config.json").as_uri()}),
                              "not an HTTP address")]:
            self.hub.fault = lambda request, reply=reply: reply
            self.refused("some/model", words)
        for reply, words in [(Reply(200, body=b"<html>Log in</html>"), "another size than it listed"),
                             (Reply(206, {"Content-Range": "bytes 5-9/10"}, b"12345"), "another part of the file")]:
            self.hub.fault = lambda request, reply=reply: reply if request.to_storage else None
            self.refused("some/model", words)

    def test_a_stalled_server_and_no_server(self):
        self.hub.delay = 30
        self.refused("HF_HUB_DOWNLOAD_TIMEOUT=1 some/model", "Timeout")
        self.hub.close()
        self.refused("some/model", f"cannot reach {self.hub.front.url}")

    def test_a_proxy_is_used(self):
        self.environment |= {"no_proxy": "", "NO_PROXY": "", "http_proxy": "", "HTTP_PROXY": self.hub.storage.url}
        self.kvsize("some/model", status=2)
        self.assertEqual([(request.to_storage, request.path) for request in self.hub.requests],
                         [(True, "/api/models/some/model/revision/main")])

    @unittest.skipUnless(hasattr(os, "openpty"), "needs a terminal")
    def test_progress_is_shown_on_a_terminal_alone(self):
        self.hub.delay = 0.3
        ours, theirs = os.openpty()
        self.addCleanup(os.close, ours)
        subprocess.run([PROGRAM, "some/model"], env=self.environment | {"TERM": "xterm"}, stdout=subprocess.DEVNULL,
                       stderr=theirs, check=True)
        os.close(theirs)
        self.assertRegex(os.read(ours, 65536).decode(), r"^\rReading some/model: .*\r\x1b\[K$")
        self.hub.delay = 1.2
        self.assertEqual(self.kvsize("some/model").stderr, "")


class SecondQuestion(HubCase):
    def setUp(self):
        super().setUp()
        self.kvsize("some/model")
        self.hub.requests.clear()

    def test_only_the_commit_is_asked_for(self):
        self.assertEqual(self.weights("some/model"), 2 * PARAMETERS)
        self.assertEqual(len(self.hub.requests), 1)
        self.write("served/some/model/config.json", LLAMA | {"max_position_embeddings": 8192})
        self.assertEqual(self.answer("some/model")["cache"]["bytes"], 1 << 30)

    def test_it_is_answered_offline_and_with_no_network(self):
        self.assertEqual(self.weights("HF_HUB_OFFLINE=1 some/model"), 2 * PARAMETERS)
        self.assertEqual(self.hub.requests, [])
        self.hub.close()
        self.assertEqual(self.weights("some/model"), 2 * PARAMETERS)

    def test_damaged_entries_are_fetched_again(self):
        for damage in lambda data: data[:len(data) // 2], lambda data: data.replace(b"4096", b"4097"), lambda data: b"":
            entries = [path for path in (self.folder / ".cache/kvsize").rglob("*") if path.is_file()]
            self.assertEqual(len(entries), 5)  # the commit, the listing, the config and two shards
            for path in entries:
                path.write_bytes(damage(path.read_bytes()))
            self.assertEqual(self.weights("some/model"), 2 * PARAMETERS)

    def test_a_cache_that_cannot_be_written_costs_only_time(self):
        self.assertEqual(self.weights(f"KVSIZE_CACHE={self.write('a-file', '')} some/model"), 2 * PARAMETERS)
