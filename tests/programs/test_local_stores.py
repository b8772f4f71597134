"""Models that Ollama, llama.cpp and LM Studio have downloaded."""

from harness import LLAMA, Case
from model_files import PARAMETERS, write_checkpoint, write_gguf


class LocalStores(Case):
    def weights(self, line):
        return self.answer(line)["weights"]["bytes"]

    def pull(self, manifest, digest, kind):
        layers = [{"mediaType": "application/vnd.ollama.image.template", "digest": "sha256:00"},
                  {"mediaType": "application/vnd.ollama.image.model", "digest": "sha256:" + digest}]
        self.write("ollama/manifests/" + manifest, {"layers": layers})
        return write_gguf(self.folder / f"ollama/blobs/sha256-{digest}", kind)

    def test_ollama(self):
        tagged = self.pull("registry.ollama.ai/library/qwen3/8b", "aa", "Q4_K")
        latest = self.pull("registry.ollama.ai/library/qwen3/latest", "bb", "Q8_0")
        from_hub = self.pull("hf.co/some/gguf/Q2_K", "cc", "Q2_K")
        self.write("ollama/manifests/registry.ollama.ai/library/broken/latest", "{")
        for name, size in [("qwen3:8b", tagged), ("library/Qwen3:8B", tagged), ("qwen3", latest),
                           ("hf.co/some/gguf:Q2_K", from_hub)]:
            self.assertEqual(self.weights(name), size, name)
        for name in "qwen3:4b", "broken:latest":
            self.refused(name, "ollama list")

    def test_the_places_of_a_gguf(self):
        places = {"Q2_K": "hub/models--some--gguf/snapshots/old/m-Q2_K.gguf",
                  "Q4_K": "own/models--some--gguf/snapshots/aa/m-Q4_K.gguf",
                  "Q6_K": "own/some_gguf_m-Q6_K.gguf", "Q8_0": ".lmstudio/models/some/gguf/m-Q8_0.gguf",
                  "F16": "hub/models--some--gguf/snapshots/new/F16/m-F16.gguf"}
        sizes = {kind: write_gguf(self.folder / place, kind) for kind, place in places.items()}
        write_gguf(self.folder / "own/other_gguf_m-Q5_K.gguf")
        self.write("hub/models--some--gguf/refs/main", "new")
        for kind, size in sizes.items():
            self.assertEqual(self.weights(f"LLAMA_CACHE=~/own llama-server -hf some/gguf:{kind}"), size, kind)
        self.refused("LLAMA_CACHE=~/own some/gguf:Q5_K", "HF_HUB_OFFLINE")

    def test_llama_cpp_prefers_a_folders_gguf(self):
        write_checkpoint(self.folder / ".lmstudio/models/some/both")
        size = write_gguf(self.folder / ".lmstudio/models/some/both/m.gguf")
        self.assertEqual(self.weights("some/both"), 2 * PARAMETERS)
        self.assertEqual(self.weights("llama.cpp -m some/both"), size)

    def test_the_models_on_this_disk_that_fit(self):
        sizes = {"qwen3:8b": self.pull("registry.ollama.ai/library/qwen3/8b", "aa", "Q4_K"),
                 "some/gguf:Q2_K": write_gguf(self.folder / "hub/models--some--gguf/snapshots/a/m-Q2_K.gguf", "Q2_K"),
                 "lm/studio:Q6_K": write_gguf(self.folder / ".lmstudio/models/lm/studio/m-Q6_K.gguf", "Q6_K"),
                 "old_m": write_gguf(self.folder / ".cache/llama.cpp/old_m.gguf")}
        write_checkpoint(self.folder / "hub/models--some--large/snapshots/a")
        self.write("hub/models--some--config/snapshots/a/config.json", LLAMA)
        self.write("hub/models--some--broken/snapshots/a/model.safetensors", "<html>")
        answer = self.answer("--local --gpu 12GB")
        self.assertEqual({model["name"]: model["weight_bytes"] for model in answer["models"]}, sizes)
        self.assertEqual(answer["unsized"], ["some/broken"])
        self.assertIn("some/large", self.kvsize("--local --gpu 24GB").stdout)
        self.refused("--local", "add --gpu")
