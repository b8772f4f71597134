"""The manual's commands print what it shows, its C++ compiles, and its links lead somewhere."""

import re

from harness import ROOT, STRICT, Case

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)


class Docs(Case):
    def test_commands(self):
        """In the output that a page shows, a line of three dots stands for any lines."""
        sessions = [block for page in PAGES for block in blocks(page, "console")]
        self.assertGreater(len(sessions), 5)
        for session in sessions:
            for line, shown in re.findall(r"^\$ kvsize ((?:.*\\\n)*.*)\n((?:[^$\n].*\n|\n)*)", session, re.M):
                with self.subTest(line):
                    done = self.kvsize(line.replace("\\\n", ""), status=None)
                    self.assertIn(done.returncode, (0, 1), done.stderr)
                    pattern = "(?s:.*)".join(map(re.escape, re.split(r"^\.\.\.\n", shown, flags=re.M)))
                    self.assertTrue(not shown or re.fullmatch(pattern, done.stdout), done.stdout)

    def test_code(self):
        """A page's C++ blocks are one file, in an engine that has a Model and a Tensor of its own."""
        self.kvsize("emit qwen3-8b --name MyModel --output MyModel.hpp")
        for page in PAGES:
            with self.subTest(page.name):
                code = "\n".join([*blocks(page, "cpp"), "struct Model {};\nstruct Tensor {};\nModel m;\nTensor t;\n"])
                self.compile(self.write("page.cpp", code), *STRICT, "-I.")

    def test_links(self):
        for page in PAGES:
            for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")

    def test_every_family_is_listed(self):
        listed = (ROOT / "docs/families.md").read_text()
        for family in self.kvsize("list families").stdout.split("\n", 1)[1].replace(",", " ").split():
            self.assertIn(f"`{family}`", listed)

    def test_the_chart_is_current(self):
        self.kvsize("compare llama-3.1-8b gemma-3-4b gpt-oss-20b qwen3.5-9b --gpu rtx-5090 --svg chart.svg")
        self.assertEqual((self.folder / "chart.svg").read_text(), (ROOT / "docs/chart.svg").read_text())
