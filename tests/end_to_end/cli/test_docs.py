"""Runs the commands that the docs show. A page's `sh` blocks run in order, in one shell."""
import json
import re
import shutil
import subprocess
from pathlib import Path

from support import prices
from support.campaign import Campaign
from support.plugin_files import BUILD
from support.sandbox import BOTTEGA, TESTS, Sandbox
from support.story import Story

ROOT = TESTS.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
# Exit 4 says that a person is next, which in these pages is the line that follows.
PRELUDE = """set -E; trap 'code=$?; [ $code = 4 ] || { echo "exit $code: $BASH_COMMAND" >&2; exit 1; }' ERR\n"""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)


class Reader(Sandbox):
    def follow(self, page):
        """`./dev` would build and run these tests again, so Mentions checks its lines instead."""
        script = re.sub(r"^\./dev .*", "", "".join(blocks(page, "sh")), flags=re.M)
        env = {**self.env, "PATH": f"{BOTTEGA.parent}:{self.env['PATH']}"}
        done = subprocess.run(["bash", "-c", PRELUDE + script], cwd=self.repo, env=env, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True)
        self.assertIn(done.returncode, (0, 4), done.stdout + done.stderr)
        return done.stdout

    def pushed_dry_run(self):
        self.adopt(self.json("go", "Add --dry-run to export", "--yes", "--pr"))


class Pages(Reader):
    def test_readme(self):
        self.assertIn("next: bottega approve", self.follow("README.md"))

    def test_the_readmes_transcript_is_the_demos(self):
        def without_times(text):
            return re.sub(r"\(\d+\.\ds\)", "", text).splitlines()
        command, *shown = without_times(blocks("README.md", "console")[1])
        printed = subprocess.run([BOTTEGA, *command.split()[2:]], env=self.env, text=True, check=True,
                                 stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
        rest = iter(without_times(printed))
        self.assertEqual([line for line in shown if line not in rest], [])

    def test_the_readmes_proof_is_what_prove_prints(self):
        self.commit(prices.PROJECT)
        change = f"{prices.NEW_TEST}; {prices.BREAKS}; {prices.LOOSENS}"
        subprocess.run(["sh", "-ec", change], cwd=self.repo, check=True)
        self.assertEqual(self.bottega("prove", code=3).stdout.splitlines()[1:],
                         blocks("README.md", "console")[0].splitlines()[2:])

    def test_proof(self):
        self.commit(prices.PROJECT)
        self.assertIn("The tests pass.", self.follow("docs/proof.md"))

    def test_tasks(self):
        self.pushed_dry_run()
        self.assertIn("pr exists", self.follow("docs/tasks.md"))

    def test_watching(self):
        self.pushed_dry_run()
        self.assertRegex(self.follow("docs/watching.md"), r"(?s)Finished.*002 implementer.*total.*report\.html")

    def test_recipes(self):
        self.git("switch", "-qc", "fix-export")
        (self.repo / "export.txt").write_text("fixed\n")
        self.git("add", "-A")
        self.git("commit", "-qm", "Fix the export")
        self.git("switch", "-q", self.trunk)
        self.assertRegex(self.follow("docs/recipes.md"), r"(?s)queued.*fix-export is ready.*noted for")

    def test_pinning(self):
        self.follow("docs/pinning.md")
        self.assertTrue((self.repo / "bottega.lock").exists())

    def test_plugins(self):
        subprocess.run(["cmake", "--install", BUILD, "--prefix", self.home / ".local"], check=True, capture_output=True)
        self.assertIn("found it ready", self.follow("docs/plugins.md"))
        self.assertTrue((self.repo / "acme/plain.so").exists())


class Stories(Story, Reader):
    def test_atdd(self):
        self.assertIn("review it, and merge it yourself", self.follow("docs/atdd.md"))


class Campaigns(Campaign, Reader):
    def test_campaigns(self):
        shutil.copy(self.brief, self.repo)
        self.splits("A shop", Cart="", Help="")
        self.assertIn("for you to merge", self.follow("docs/campaigns.md"))
        self.assertIn("routes", json.loads((self.repo / ".bottega/pipeline.json").read_text()))


class Mentions(Sandbox):
    def test_every_page_with_commands_is_followed_above(self):
        followed = set(re.findall(r'follow\("(.*?)"\)', Path(__file__).read_text()))
        self.assertEqual({str(page.relative_to(ROOT)) for page in PAGES if blocks(page, "sh")}, followed)

    def test_each_command_and_flag_that_is_named_exists(self):
        dev = subprocess.run([ROOT / "dev"], capture_output=True, text=True).stdout
        for page in PAGES:
            text = page.read_text()
            for verb in re.findall(r"\./dev ([a-z]+)", text):
                self.assertIn(f"\n  {verb} ", dev, page)
            for words, rest in re.findall(r"`bottega ((?:(?:atdd|campaign|plugin) )?[a-z][a-z-]*)([^`]*)`", text):
                usage = self.bottega(*words.split(), "--help").stdout
                for flag in re.findall(r"--[a-z-]+", rest):
                    self.assertIn(flag, usage, page)

    def test_each_link_leads_somewhere(self):
        for page in PAGES:
            for target, anchor in re.findall(r"]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
                file = page.parent / target if target else page
                self.assertTrue(file.exists(), f"{page}: {target}")
                headings = re.findall(r"^#+ (.*)", file.read_text(), re.M) if anchor else [""]
                self.assertIn(anchor, [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings], page)

    def test_each_test_that_holds_a_guarantee_exists(self):
        tests = "".join(f"{file.stem} {file.read_text()}" for file in TESTS.glob("[es]*/**/*.py"))
        for name in re.findall(r"\btest_\w+", (ROOT / "docs/guarantees.md").read_text()):
            self.assertTrue(re.search(rf"{name}\b", tests), name)
