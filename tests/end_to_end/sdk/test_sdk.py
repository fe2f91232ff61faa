"""An author's way from an installed bottega to a plugin that runs a task, outside the checkout."""
import json
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path
from unittest import addModuleCleanup, mock

from support import sandbox
from support.campaign import DIRECT, Campaign
from support.plugin_files import BUILD, BUNDLED
from support.sandbox import PLAN, TESTS, Sandbox

PLAIN = TESTS.parent / "sdk/examples/plain.c"
NEWEST_BOOST = TESTS.parent / "build-boost"
CMAKE = shutil.which("cmake")
INSTALLED = Path(tempfile.mkdtemp(prefix="bottega-test-")).resolve()
PREFIX = INSTALLED / "moved, with spaces"


def setUpModule():
    addModuleCleanup(shutil.rmtree, INSTALLED)
    subprocess.run([CMAKE, "--install", BUILD, "--prefix", INSTALLED / "first"], check=True, capture_output=True)
    (INSTALLED / "first").rename(PREFIX)


class Author(Sandbox):
    def setUp(self):
        super().setUp()
        program = mock.patch.object(sandbox, "BOTTEGA", PREFIX / "bin/bottega")
        program.start()
        self.addCleanup(program.stop)
        self.env["PATH"] += f":{Path(CMAKE).parent}"
        self.plugins = self.data / "plugins"
        self.plugins.mkdir(parents=True)

    def shell(self, line):
        done = subprocess.run(["sh", "-c", line], cwd=self.root, env=self.env, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, f"{line}\n{done.stdout}\n{done.stderr}")
        return done.stdout


class Installation(Author):
    def test_it_holds_the_plugins_and_the_sdk_and_nothing_of_the_core(self):
        plugins = {Path(plugin["path"]): plugin["status"] for plugin in self.json("plugin", "list")}
        self.assertEqual(plugins, {PREFIX / "lib/bottega/plugins" / file.name: "ok" for file in BUNDLED.iterdir()})
        self.shell(shlex.join(["diff", "-r", str(TESTS.parent / "sdk/include"), str(PREFIX / "include")]))
        schemas = [*TESTS.parent.glob("sdk/schemas/*"), *TESTS.parent.glob("schemas/*")]
        self.assertEqual({file.name: file.read_text() for file in PREFIX.glob("share/bottega/schemas/*")},
                         {file.name: file.read_text() for file in schemas})
        self.assertEqual([file.name for file in PREFIX.rglob("*.a")], ["libbottega_sdk.a"])

    def test_no_link_in_its_docs_is_dead(self):
        links = [(page, target) for page in PREFIX.glob("share/doc/bottega/**/*.md")
                 for target in re.findall(r"]\((?!https?:)([^)#]+)", page.read_text())]
        self.assertGreater(len(links), 50)
        self.assertEqual([link for link in links if not (link[0].parent / link[1]).exists()], [])

    def test_no_file_for_a_build_names_where_it_was(self):
        for file in [*PREFIX.glob("lib/cmake/*/*"), PREFIX / "lib/pkgconfig/bottega-sdk.pc"]:
            for place in (INSTALLED, BUILD, TESTS.parent):
                self.assertNotIn(f"{place}/", file.read_text(), file)


class NewPlugin(Author):
    def test_it_builds_passes_its_test_and_runs_a_task(self):
        written = self.bottega("plugin", "new", "acme-2", cwd=self.root)
        self.assertEqual(written.stderr, "")
        self.assertRegex(self.shell(written.stdout.partition("next: ")[2]), r"acme-2: \d+ passed, 0 failed, 0 skipped")

        shutil.copy(self.root / "acme-2/build/acme-2.so", self.plugins)
        self.configure(harness="acme-2", model="large", options={"program": str(self.root / "acme-2/sample-agent.sh")})
        self.done()
        self.bottega("pr", self.task)
        self.assertIn("hello.txt", self.pushed_files())
        receipt = self.receipt("002-implementer")
        self.assertEqual([receipt[key] for key in ("harness", "harness_version", "identity")],
                         ["acme-2", "1.0.0", "verified"])
        self.assertEqual([("--allow-edits" in run["argv"], "no-edits" in run["enforced"])
                         for run in map(self.receipt, ("002-implementer", "004-judge"))],
                         [(True, False), (False, True)])

    def test_it_overwrites_nothing_and_takes_only_plain_names(self):
        self.rejects("plugin", "new", "notes", cwd=self.root, cause="exists already", hint="another name")
        (self.repo / "link").symlink_to("nowhere")
        self.rejects("plugin", "new", "link", cause="exists already", hint="another name")
        for name in ("../up", "My Agent", "a.b", 'a"b', "7", "a" * 65):
            self.rejects("plugin", "new", name, code=64, cause="cannot name a plugin", hint="plugin new my-agent")
        self.assertEqual(self.git("status", "--porcelain"), "?? link")

    def test_a_name_that_is_taken_is_warned_of(self):
        done = self.bottega("plugin", "new", "claude", "--json", cwd=self.root)
        self.assertIn("claude is installed", done.stderr)
        self.assertIn("plugin.cpp", json.loads(done.stdout)["files"])


class NewServices(Campaign, Author):
    def install_new(self, kind, flags=""):
        written = self.bottega("plugin", "new", "acme", "--kind", kind, cwd=self.root).stdout
        steps = written.partition("next: ")[2].replace("cmake -B build", f"cmake -B build {flags}")
        said = self.shell(steps)
        self.assertRegex(said, rf"(?s){kind}/concurrent-calls.*acme: \d+ passed, 0 failed, 0 skipped")
        shutil.copy(self.root / "acme/build/acme.so", self.plugins)
        self.set_settings(**{kind: "acme"})

    def test_a_forge_opens_a_pull_request_when_built_with_the_newest_boost(self):
        if not NEWEST_BOOST.exists():
            sandbox.skip("the newest Boost is not installed; `./dev test` installs it where micromamba is on PATH")
        self.install_new("forge", f"-DBoost_ROOT={NEWEST_BOOST} -DCMAKE_CXX_FLAGS='-Wall -Werror'")
        self.assertIn(b"boost_json_1091", (self.plugins / "acme.so").read_bytes())
        self.done()
        self.assertIn("acme:pulls/1", self.bottega("pr", self.task).stdout)
        self.assertIn("pr exists", self.bottega("pr", self.task).stdout)

    def test_a_tracker_holds_a_campaign(self):
        self.install_new("tracker")
        self.splits("Shop", Cart="", Help="Cart")
        self.designed(*DIRECT)
        self.campaign("run", code=4)
        self.assertEqual(self.landed(), ["Cart", "Help"])
        self.assertIn("pipeline.step", (self.repo / ".git/acme.json").read_text())


class BundledHarnesses(Author):
    def assert_it_builds_from_the_installed_sdk_alone(self, name, *flags):
        shutil.copytree(TESTS.parent / "plugins" / name, self.root / name)
        self.env["PATH"] += f":{PREFIX}/bin"
        self.shell(f"cmake -S {name} -B build -DCMAKE_UNITY_BUILD=ON && cmake --build build")
        checked = self.bottega("plugin", "check", self.root / f"build/{name}.so", *flags,
                               "--streams", TESTS / "recordings" / name)
        self.assertIn("0 failed, 0 skipped", checked.stdout)

    def test_opencode(self):
        self.assert_it_builds_from_the_installed_sdk_alone("opencode")

    def test_acp(self):
        self.assert_it_builds_from_the_installed_sdk_alone("acp", "--options", '{"agent": "copilot"}')


class PlainC(Author):
    def setUp(self):
        super().setUp()
        shutil.copy(PLAIN, self.root)

    def test_clang_builds_it_from_each_released_header_and_it_runs_a_dispatch(self):
        if not shutil.which("clang-19", path=self.env["PATH"]):
            sandbox.skip("clang-19 is not installed")
        (self.bin / "plain-agent").write_text(f"#!/bin/sh\n{sandbox.say(PLAN)}\n")
        (self.bin / "plain-agent").chmod(0o755)
        self.configure(harness="plain")
        headers = sorted(TESTS.glob("plugins/abi-*"))
        self.assertTrue(headers)
        for header in headers:
            self.shell(shlex.join(["clang-19", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-O1", "-shared",
                                   "-fPIC", f"-I{header}", "plain.c", "-o", str(self.plugins / "plain.so")]))
            self.assertIn("0 failed, 0 skipped", self.bottega("plugin", "check", self.plugins / "plain.so").stdout)
            self.planned()
            self.assertIn("Notes can be listed.", self.document.read_text())
            self.assertEqual(self.receipt("001-planner")["harness"], "plain")

    def test_pkg_config_gives_flags_that_hide_all_but_the_entry(self):
        self.env["PKG_CONFIG_PATH"] = str(PREFIX / "lib/pkgconfig")
        (self.root / "more.c").write_text("int stray(void) { return 1; }\n")
        build = 'eval "cc -O1 -shared plain.c more.c -o plain.so $(pkg-config {} bottega-sdk)"'
        self.shell(build.format("--cflags"))
        self.assertIn("also exports stray", self.bottega("plugin", "check", self.root / "plain.so", code=2).stdout)
        self.shell(build.format("--cflags --libs"))
        self.bottega("plugin", "check", self.root / "plain.so")

    def test_a_project_in_c_needs_no_boost(self):
        (self.root / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.25)\nproject(plain C)\n"
            "find_package(BottegaSDK 0.1 REQUIRED)\nbottega_add_plugin(plain plain.c)\n")
        self.env["PATH"] += f":{PREFIX}/bin"
        self.shell("cmake -B build -DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON && cmake --build build")
        self.assertTrue((self.root / "build/plain.so").is_file())
