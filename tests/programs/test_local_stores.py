"""Models that Ollama, llama.cpp and LM Studio have downloaded."""

from harness import LLAMA, Case
from model_files import PARAMETERS, write_checkpoint, write_gguf


def layer(kind, digest):
    return {"mediaType": "application/vnd.ollama.image." + kind, "digest": "sha256:" + digest}


class LocalStores(Case):
    def weights(self, line):
        return self.answer(line)["weights"]["bytes"]

    def pull(self, manifest, digest, kind):
        self.write("ollama/manifests/" + manifest, {"layers": [layer("template", "00"), layer("model", digest)]})
        return write_gguf(self.folder / f"ollama/blobs/sha256-{digest}", kind)

    def test_ollama(self):
        tagged = self.pull("registry.ollama.ai/library/qwen3/8b", "aa", "Q4_K")
        latest = self.pull("registry.ollama.ai/library/qwen3/latest", "bb", "Q8_0")
        from_hub = self.pull("hf.co/some/gguf/Q2_K", "cc", "Q2_K")
        self.write("ollama/manifests/registry.ollama.ai/library/broken/latest", "{")
        for name, size in [("qwen3:8b", tagged), ("library/Qwen3:8B", tagged), ("qwen3", latest),
                           ("hf.co/some/gguf:Q2_K", from_hub)]:
            self.assertEqual(self.weights(name), size, name)
        self.write("ollama/manifests/registry.ollama.ai/library/remote/cloud", {"layers": []})
        for name, cause in ("qwen3:4b", "ollama list"), ("broken:latest", "not a JSON"), ("remote:cloud", "no weights"):
            self.refused(name, cause)

    def test_ollamas_lists_of_builds_and_its_projectors(self):
        self.pull("registry.ollama.ai/library/seeing/8b", "aa", "Q2_K")  # kept from before an upgrade
        model = write_gguf(self.folder / "ollama/blobs/sha256-bb")
        projector = write_gguf(self.folder / "ollama/blobs/sha256-cc", "F16", architecture="clip")
        self.write("ollama/blobs/sha256-dd", {"layers": [layer("model", "bb"), layer("projector", "cc")]})
        builds = [{"runner": "mlx", "digest": "sha256:ee"}, {"runner": "llamacpp", "digest": "sha256:dd"}]
        self.write("ollama/manifests-v2/ollama.com/library/seeing/8b", {"manifests": builds})
        for line in "seeing:8b", "llama-server -m seeing:8b -c 4096":
            self.assertEqual(self.weights(line), model + projector, line)
        self.assertEqual([row["name"] for row in self.answer("--local --gpu 12GB")["models"]], ["seeing:8b"])

    def test_ollamas_builds_for_mlx(self):
        blobs = self.folder / "ollama/blobs"
        write_checkpoint(blobs, shards=3)
        for number, path in enumerate(sorted(blobs.iterdir())):
            path.rename(blobs / f"sha256-0{number}")
        layers = [layer("json", "00") | {"name": "config.json"}, *(layer("tensor", f"0{n}") for n in (1, 2, 3))]
        self.write("ollama/manifests-v2/ollama.com/library/llama/mlx", {"layers": layers})
        answer = self.answer("llama:mlx --context 8k")
        self.assertEqual((answer["weights"]["stored_bytes"], answer["cache"]["bytes"]), (2 * PARAMETERS, 1 << 30))

    def test_lm_studio_can_be_moved(self):
        self.write(".lmstudio-home-pointer", f"{self.folder}/moved home\r\n")
        size = write_gguf(self.folder / "moved home/models/some/gguf/m-Q2_K.gguf", "Q2_K")
        self.assertEqual(self.weights("some/gguf:Q2_K"), size)
        self.write("moved home/settings.json", {"downloadsFolder": str(self.folder / "disk")})
        size = write_gguf(self.folder / "disk/some/gguf/m-Q6_K.gguf", "Q6_K")
        self.assertEqual(self.weights("some/gguf:Q6_K"), size)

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
