"""An emitted type compiles within default limits, and gives what the reader does."""

import json
import re
import shutil

from harness import COMPILER, LLAMA, ROOT, Case


class Emit(Case):
    def check(self, paths):
        source = ""
        for i, path in enumerate(paths):
            answer = self.answer(f"{path} --context 5000 --weights bf16", status=None) if self.weighs(path) else None
            cache = (answer or self.answer(f"{path} --context 5000"))["cache"]["bytes"]
            source += self.kvsize(f"emit {path} --name M{i}").stdout.replace("#pragma once", "")
            source += f"static_assert(kvsize::cache_bytes<M{i}>(kvsize::Tokens{{5000}}) == kvsize::Bytes{{{cache}}});\n"
            if answer:
                weights, active = answer["weights"]["bytes"], answer["parameters"]["active"]
                source += f"static_assert(kvsize::weight_bytes<M{i}>() == kvsize::Bytes{{{weights}}});\n"
                source += f"static_assert(kvsize::count_parameters<M{i}>().active == {active});\n"
        for compiler in filter(shutil.which, (COMPILER, "clang++")):
            self.compile(self.write("all.cpp", source), compiler=compiler)

    def weighs(self, path):
        return self.answer(str(path))["parameters"]["text"] is not None

    def test_every_family(self):
        rows = map(json.loads, (ROOT / "tests/recorded/transformers.jsonl").read_text().splitlines()[1:])
        # The last row of each type is off its defaults.
        made_up = (row["config"] for row in rows)
        configs = {(config["model_type"], *config.get("architectures", [])): config for config in made_up}
        self.check([self.write(f"{i}.json", config) for i, config in enumerate(configs.values())])

    def test_the_deepest_model(self):
        self.check([self.write("deep.json", LLAMA | {"num_hidden_layers": 512})])

    def test_patterns_are_folded(self):
        header = self.kvsize("emit - --name Gemma", stdin=json.dumps({"model_type": "gemma3_text"})).stdout
        self.assertIn("Repeat<4, Kind1<5>, Kind2<1>>,\n    Kind1<2>,", header)

    def test_a_name_must_be_an_identifier(self):
        self.refused("emit phi-4 --name 'x; int y'", "not a C++ identifier")

    def test_a_name_that_would_not_compile_is_refused(self):
        for name, words in [("class", "keyword"), ("xor", "keyword"), ("std", "taken"), ("kvsize", "taken"),
                            ("main", "taken"), ("_Model", "reserved"), ("a__b", "reserved"), ("size_t", "reserved")]:
            self.refused(f"emit phi-4 --name {name}", words)

    def test_no_macro_that_the_header_can_see_is_taken_as_a_name(self):
        listing = self.call(COMPILER, "-std=gnu++17", "-dM", "-E", f"-I{ROOT}/include",
                            ROOT / "include/kvsize/kvsize.hpp").stdout
        macros = re.findall(r"^#define ([A-Za-z]\w*) ", listing, re.M)
        self.assertIn("SIZE_MAX", macros)
        for name in macros:
            self.refused(f"emit phi-4 --name {name}", name)
