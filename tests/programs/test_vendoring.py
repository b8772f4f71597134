"""kvsize as a new user takes it: by FetchContent, add_subdirectory, find_package, or as one file."""

import os
import shutil

from harness import BUILD, COMPILER, LLAMA, ROOT, Case

HEAD = "cmake_minimum_required(VERSION 3.21)\nproject(engine CXX)\nadd_executable(engine main.cpp)\n"
CORE = """#include <kvsize/kvsize.hpp>
using namespace kvsize;
int main() { return cache_bytes<models::Llama3_1_8B>(Tokens{8192}) == 1_GiB ? 0 : 1; }
"""
READER = """#include <kvsize/io.hpp>
#ifndef HOSTS_JSON
#error not the host's nlohmann/json
#endif
int main() { return kvsize::parse_model(R"({"model_type": "llama"})") ? 0 : 1; }
"""
HOSTS_JSON = """add_library(json INTERFACE)
target_compile_definitions(json INTERFACE HOSTS_JSON)
add_library(nlohmann_json::nlohmann_json ALIAS json)
"""
ADD_MODEL = "kvsize_add_model(engine NAME MyModel CONFIG config.json)"
CHECK = """#include <MyModel.hpp>
using namespace kvsize;
static_assert(require_fits<MyModel_weight_bytes + cache_bytes<MyModel>(Tokens{8192}), 16_GiB>());
int main() {}
"""


class Vendoring(Case):
    def configure(self, lists, source, *options):
        self.write("CMakeLists.txt", HEAD + lists)
        self.write("main.cpp", source)
        self.call("cmake", "-S", ".", "-B", "build", f"-DCMAKE_CXX_COMPILER={COMPILER}", *options)

    def build_and_run(self):
        log = self.call("cmake", "--build", "build", "--verbose").stdout
        self.call(self.folder / "build/engine")
        return log

    def commit(self, repository):
        for command in "init -b main", "add .", "-c user.name=test -c user.email=test@example.com commit -m first":
            self.call("git", "-C", repository, *command.split())

    def test_a_missing_dependency_is_fetched_and_spared_our_warnings(self):
        self.write("mirror/CLIUtils/CLI11.git/CMakeLists.txt", """add_library(CLI11 INTERFACE)
            add_library(CLI11::CLI11 ALIAS CLI11)
            target_include_directories(CLI11 INTERFACE .)""")
        self.write("mirror/CLIUtils/CLI11.git/careless.hpp", "inline int careless(int unused) { return 0; }\n")
        self.commit("mirror/CLIUtils/CLI11.git")
        self.call("git", "-C", "mirror/CLIUtils/CLI11.git", "tag", "v2.4.2")
        self.environment |= {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": f"url.file://{self.folder}/mirror/.insteadOf",
                             "GIT_CONFIG_VALUE_0": "https://github.com/"}
        self.configure(f"""include({ROOT}/cmake/dependencies.cmake)
            kvsize_require(CLI11)
            target_compile_options(engine PRIVATE -Wall -Wextra -Werror)
            target_link_libraries(engine CLI11::CLI11)""",
                       "#include <careless.hpp>\nint main() { return careless(1); }\n",
                       "-DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON")
        self.build_and_run()

    def test_fetch_content_builds_nothing_and_needs_nothing(self):
        for part in "include", "cmake":
            shutil.copytree(ROOT / part, self.folder / "upstream" / part)
        shutil.copy(ROOT / "CMakeLists.txt", self.folder / "upstream")
        self.commit("upstream")
        self.configure(f"""include(FetchContent)
            FetchContent_Declare(kvsize GIT_REPOSITORY file://{self.folder}/upstream GIT_TAG main)
            FetchContent_MakeAvailable(kvsize)
            target_link_libraries(engine PRIVATE kvsize::kvsize)""", CORE)
        log = self.build_and_run()
        self.assertEqual(log.count("Building CXX"), 1)
        self.assertNotRegex(log, r" -W| -O\d")
        self.assertNotRegex((self.folder / "build/CMakeCache.txt").read_text(), "nlohmann|CLI11|doctest|benchmark_DIR")
        self.call("cmake", "--install", "build", "--prefix", "prefix")
        self.assertFalse((self.folder / "prefix").exists())

    def test_add_subdirectory_uses_the_hosts_json(self):
        self.configure(f"add_subdirectory({ROOT} kvsize)\n{HOSTS_JSON}target_link_libraries(engine kvsize::io)", READER)
        self.build_and_run()

    def test_a_static_library_that_links_kvsize_is_exported(self):
        self.write("library/size.cpp", CORE.replace("int main", "int check_size"))
        for name, link, options in [("hidden", "$<BUILD_INTERFACE:kvsize::kvsize>", []),
                                    ("beside", "kvsize::kvsize", ["-DKVSIZE_INSTALL=ON"]),
                                    ("apart", "kvsize::kvsize", [])]:
            self.write("library/CMakeLists.txt", f"""cmake_minimum_required(VERSION 3.21)
                project(size CXX)
                include(FetchContent)
                FetchContent_Declare(kvsize SOURCE_DIR {ROOT})
                FetchContent_MakeAvailable(kvsize)
                add_library(size STATIC size.cpp)
                target_link_libraries(size PRIVATE {link})
                install(TARGETS size EXPORT size)
                install(EXPORT size FILE size-config.cmake DESTINATION share/cmake/size)
                export(EXPORT size)""")
            self.call("cmake", "-S", "library", "-B", f"{name}-build", f"-DCMAKE_CXX_COMPILER={COMPILER}", *options)
            self.call("cmake", "--build", f"{name}-build")
            self.call("cmake", "--install", f"{name}-build", "--prefix", name)
            self.assertEqual((self.folder / name / "include/kvsize").exists(), name == "beside")

            find = "" if name == "hidden" else f"find_package(kvsize REQUIRED PATHS {self.folder}/beside)\n"
            shutil.rmtree(self.folder / "build", ignore_errors=True)
            self.configure(f"{find}find_package(size REQUIRED)\ntarget_link_libraries(engine size)",
                           "int check_size();\nint main() { return check_size(); }\n",
                           f"-DCMAKE_PREFIX_PATH={self.folder / name}")
            self.build_and_run()

    def test_pkg_config(self):
        if not shutil.which("pkg-config"):
            self.skipTest("pkg-config is not installed")
        self.call("cmake", "--install", BUILD, "--prefix", self.folder / "prefix")
        self.environment |= {"PKG_CONFIG_PATH": str(self.folder / "prefix/share/pkgconfig")}
        flags = self.call("pkg-config", "--cflags", "kvsize >= 0.2").stdout.split()
        self.call(COMPILER, "-std=c++17", "-fsyntax-only", *flags, self.write("main.cpp", CORE))

    def test_a_bigger_model_fails_the_build(self):
        self.write("config.json", LLAMA)
        self.configure(f"add_subdirectory({ROOT} kvsize)\n{ADD_MODEL}", CHECK)
        self.build_and_run()
        self.assertNotIn("Building CXX", self.build_and_run())
        os.utime(self.write("config.json", LLAMA | {"num_hidden_layers": 33}), (0, 0))  # as old as a download can be
        done = self.call("cmake", "--build", "build", status=None)
        need = 16_060_522_496 + 2 * 218_112_000 + 33 * 2**25
        self.assertNotEqual(done.returncode, 0)
        self.assertRegex(done.stdout + done.stderr, rf"{need}\w*, {16 * 2**30}")

    def test_install(self):
        self.call("cmake", "--install", BUILD, "--prefix", self.folder / "prefix")
        self.configure(f"find_package(kvsize 0.1 REQUIRED)\n{HOSTS_JSON}target_link_libraries(engine kvsize::io)",
                       READER, f"-DCMAKE_PREFIX_PATH={self.folder}/prefix")
        self.build_and_run()

        shutil.copy(self.folder / "prefix/share/kvsize/kvsize.hpp", self.folder)
        self.write("one.cpp", CORE.replace("<kvsize/kvsize.hpp>", '"kvsize.hpp"'))
        self.write("two.cpp", '#include "kvsize.hpp"\nbool sound(const kvsize::Model& m) { return !check(m); }\n')
        self.call(COMPILER, "-std=c++17", "-fno-exceptions", "-fno-rtti", "one.cpp", "two.cpp", "-o", "one")
        self.call(self.folder / "one")

    def test_two_versions_share_a_program(self):
        header = (BUILD / "tests/single/kvsize/kvsize.hpp").read_text()
        # A later version with another rule, in a function that is not inlined.
        self.write("ours.hpp", header)
        self.write("theirs.hpp", header.replace("v0_2", "v9_9").replace("Tokens{8192}; }", "Tokens{1}; }"))
        function = ('#include "{0}.hpp"\n'
                    "int {0}() {{ return static_cast<int>(kvsize::ModelInfo().default_context()); }}\n")
        self.write("theirs.cpp", function.format("theirs"))
        self.write("ours.cpp", function.format("ours")
                   + "int theirs();\nint main() { return ours() - theirs() != 8191; }")
        self.call(COMPILER, "-std=c++17", "-O0", "ours.cpp", "theirs.cpp", "-o", "both")
        self.call(self.folder / "both")

    def test_a_moved_archive(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder / "package")
        shutil.unpack_archive(next(self.folder.glob("package/*.tar.gz")), self.folder / "unpacked")
        prefix = next(self.folder.glob("unpacked/*")).rename(self.folder / "moved here")
        self.assertIn("1.00 GiB", self.call(prefix / "bin/kvsize", "llama-3.1-8b", "--context", "8k").stdout)
        self.write("config.json", LLAMA)
        for program in "", prefix / "bin/kvsize":
            self.configure(f"find_package(kvsize REQUIRED)\n{ADD_MODEL}",
                           CHECK, f"-DCMAKE_PREFIX_PATH={prefix}", f"-DKVSIZE_PROGRAM={program}")
            self.build_and_run()
