"""The .deb and the tarball, unpacked and run where the checkout cannot be seen."""
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from support.plugin_files import BUILD
from support.sandbox import TESTS, Sandbox, skip


class Packages(Sandbox):
    @classmethod
    def setUpClass(cls):
        for program in ("bwrap", "dpkg-shlibdeps", "file"):
            shutil.which(program) or skip(f"{program} is not installed")
        folder = Path(tempfile.mkdtemp(prefix="bottega-test-"))
        cls.addClassCleanup(shutil.rmtree, folder)
        subprocess.run(["cpack", "-B", folder], cwd=BUILD, check=True, capture_output=True)
        [cls.deb], [cls.tarball] = folder.glob("*.deb"), folder.glob("*.tar.gz")

    def output_of(self, *command):
        done = subprocess.run(command, cwd=self.root, env=self.env, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, f"{command}\n{done.stdout}\n{done.stderr}")
        return done.stdout

    def assert_it_stands_alone(self, prefix):
        hidden = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", BUILD, "--tmpfs", TESTS.parent]
        for process in ("task", "atdd", "campaign"):
            self.assertIn("Where to look", self.output_of(*hidden, prefix / "bin/bottega", "demo", process))
        for file in ("man/man1/bottega.1", "bash-completion/completions/bottega", "zsh/vendor-completions/_bottega",
                     "fish/vendor_completions.d/bottega.fish", "bottega/schemas/config.schema.json"):
            self.assertGreater((prefix / "share" / file).stat().st_size, 0)
        self.assertTrue((prefix / "share/bottega/profiles/launchers/sandbox").stat().st_mode & 0o001)

    def test_the_deb(self):
        self.output_of("dpkg-deb", "--extract", self.deb, "unpacked")
        self.assert_it_stands_alone(self.root / "unpacked/usr")
        depends = {entry.split()[0] for entry in self.output_of("dpkg-deb", "--field", self.deb, "Depends").split(",")}
        # The last two are for plugins only.
        self.assertLessEqual({"git", "libstdc++6", "libutf8proc", "libcurl4", "libsqlite3-0"},
                             {re.sub(r"t64$|(?<=utf8proc)\d", "", name) for name in depends})

    def test_the_tarball(self):
        self.output_of("tar", "-xzf", self.tarball)
        prefix = self.root / self.tarball.name.removesuffix(".tar.gz")
        self.assert_it_stands_alone(prefix)
        self.env["LD_DEBUG"] = "libs"
        loaded = re.findall(r"calling init: (\S+)", subprocess.run(
            [prefix / "bin/bottega", "demo"], cwd=self.root, env=self.env, capture_output=True, text=True).stderr)
        for name in ("cmark-gfm", "fmt", "git2", "mbedtls", "spdlog", "tree-sitter", "utf8proc"):
            self.assertEqual({path.startswith(str(prefix)) for path in loaded if f"/lib{name}." in path}, {True}, name)
        self.assertTrue(list(prefix.glob("share/doc/bottega/libraries/libgit2*")))
        self.assertIn("MIT", (prefix / "share/doc/bottega/grammars/tree-sitter-python").read_text())
