"""The headers under every compiler that is installed. KVSIZE_COMPILERS can name more."""

import os
import re
import shutil

from harness import BUILD, COMPILER, ROOT, STRICT, Case

GUEST = ROOT / "tests/static/guest.cpp"
NATIVE = [name for name in (COMPILER, "clang++-14", "clang++-19", *os.environ.get("KVSIZE_COMPILERS", "").split())
          if shutil.which(name)]
SYSTEM_JSON = "-idirafter", "/usr/include"  # for compilers with a sysroot of their own


class Compilers(Case):
    def require(self, program):
        if not shutil.which(program):
            self.skipTest(f"{program} is not installed")

    def test_every_standard(self):
        for compiler in NATIVE:
            for standard in "c++17", "c++20", "c++2b":
                with self.subTest(compiler=compiler, standard=standard):
                    flags = [f"-std={standard}", *STRICT]
                    self.compile(GUEST, *flags, compiler=compiler)
                    self.call(compiler, "-fsyntax-only", *flags, f"-I{BUILD}/tests/single", GUEST)
            for source in "published.cpp", "catalog.cpp":
                self.compile(GUEST.with_name(source), *STRICT, compiler=compiler)

    def test_weight_checks_within_the_steps_that_msvc_allows(self):
        """MSVC documents a default of 100,000 steps. clang counts its own, so this is only a guide."""
        self.require("clang++")
        self.compile(GUEST.with_name("catalog.cpp"), "-fconstexpr-steps=100000", compiler="clang++")

    def test_a_gguf_format_of_every_model_within_clangs_steps(self):
        self.require("clang++")
        self.compile(GUEST.with_name("every_model.cpp"), *STRICT, compiler="clang++")

    def test_the_readers_without_exceptions(self):
        source = self.write("io.cpp", "#include <kvsize/io.hpp>\n#include <kvsize/io/emit.hpp>\n"
                                      "#include <kvsize/names.hpp>\n")
        for compiler in NATIVE:
            for standard in "c++17", "c++20":
                self.compile(source, f"-std={standard}", *STRICT, *SYSTEM_JSON, compiler=compiler)

    def test_the_single_header_beside_the_gguf_reader(self):
        lines = [f'#include "{BUILD}/tests/single/kvsize/kvsize.hpp"\n', "#include <kvsize/io/gguf.hpp>\n"]
        use = 'auto size = kvsize::cache_layout(kvsize::load_gguf("a.gguf")->model);\n'
        for includes in lines, lines[::-1]:
            self.compile(self.write("both.cpp", "".join(includes) + use), *STRICT)

    def test_every_header_compiles_alone(self):
        for header in sorted((ROOT / "include").rglob("*.hpp")):
            with self.subTest(header.name):
                self.compile(self.write("alone.cpp", f'#include "{header}"\n'))

    def test_includes_point_one_way(self):
        order = ["hardware", "model", "memory", "engines", "plan"]
        for level, folder in enumerate(order):
            for header in (ROOT / "include/kvsize" / folder).rglob("*.hpp"):
                included = set(re.findall(r'#include "kvsize/(\w+)/', header.read_text()))
                self.assertLessEqual(included, {"detail", *order[:level + 1]}, header)

    def test_the_calculator_uses_only_public_names(self):
        for source in (ROOT / "tools").rglob("*.[ch]pp"):
            self.assertNotIn("detail::", source.read_text(), source)

    def test_no_macro_is_left_behind(self):
        def macros(text):
            listing = self.call(COMPILER, "-std=c++17", "-dM", "-E", f"-I{ROOT}/include", self.write("m.cpp", text))
            return set(listing.stdout.splitlines())

        standard = "#include <cstddef>\n#include <cstdint>\n"
        for header in "kvsize", "core":
            self.assertEqual(macros(f"#include <kvsize/{header}.hpp>\n"), macros(standard))

    def test_32_bits(self):
        if self.compile(self.write("empty.cpp", "#include <cstdlib>\n"), "-m32", status=None).returncode != 0:
            self.skipTest("no 32-bit headers are installed")
        for source in GUEST, GUEST.with_name("published.cpp"), ROOT / "examples/allocate_layers.cpp":
            self.compile(source, "-m32", *STRICT)

    def test_mingw_after_windows_h(self):
        self.require("x86_64-w64-mingw32-g++")
        self.compile(GUEST, *STRICT, compiler="x86_64-w64-mingw32-g++")
        reader = self.write("io.cpp", "#include <windows.h>\n#include <kvsize/io.hpp>\n")
        self.compile(reader, *STRICT, *SYSTEM_JSON, compiler="x86_64-w64-mingw32-g++")

    def test_beside_ggml(self):
        if "LLAMA_CPP_PREFIX" not in os.environ:
            self.skipTest("LLAMA_CPP_PREFIX does not say where ggml.h is")
        self.compile(GUEST, "-DWITH_GGML", "-isystem", os.environ["LLAMA_CPP_PREFIX"] + "/include", *STRICT)

    def test_device_code(self):
        self.require("nvcc")
        self.call("nvcc", "-std=c++17", "-Werror", "all-warnings", f"-I{ROOT}/include", "-c",
                  GUEST.with_name("device.cu"))

    def test_mistakes_name_their_cause(self):
        source = ROOT / "tests/compile_fail/mistakes.cpp"
        mistakes = re.findall(r"defined\((\w+)\) +// (.+)", source.read_text())
        self.assertEqual(len(mistakes), source.read_text().count("defined("))
        for compiler in NATIVE:
            for name, pattern in mistakes:
                with self.subTest(compiler=compiler, mistake=name):
                    messages = self.compile(source, f"-D{name}", compiler=compiler, status=1).stderr
                    # Only the compiler's own lines count, and not the source that it quotes.
                    self.assertRegex("\n".join(re.findall(r"^\S+:\d+:\d+: .*|^\S+: In .*", messages, re.M)), pattern)
