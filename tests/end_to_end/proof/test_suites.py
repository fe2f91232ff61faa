"""Where the suite runs, how often, and what it finds there."""
import subprocess

from support.prices import BREAKS, CONSTANT, FEATURE, NEW_TEST, PROJECT
from support.promises import InCampaign, in_every_process
from support.proving import Proving
from support.sandbox import PLAN, Sandbox, say, until
from support.story import SUITE


def lines(file):
    return file.read_text().split() if file.exists() else []


class Cost(Proving):
    def runs_for(self, change, *flags):
        (self.stage / "runs").write_text("")
        self.edit(change)
        self.prove(*flags, code=0)
        return lines(self.stage / "runs")

    def test_setup_runs_once_for_each_tree_that_decides(self):
        self.commit({**PROJECT, "bottega.json": {"test_cmd": 'echo suite >> "$STAGE/runs"; test -e lib/x && make test',
                                                 "setup_cmd": 'echo setup >> "$STAGE/runs"; mkdir lib; touch lib/x'}})
        self.assertEqual(self.runs_for(CONSTANT), ["setup", "suite"] * 2)
        self.assertEqual(self.runs_for(CONSTANT), ["setup", "suite"])
        usual, probed, mutants = ["setup"] + ["suite"] * 3, ["setup", "suite"], ["suite"] * 3
        self.assertEqual(self.runs_for(f"{NEW_TEST}; {FEATURE}"), usual + probed + mutants)
        self.assertEqual(sorted(self.root.glob("*-worktrees")), [])
        self.assertEqual(len(self.git("worktree", "list").splitlines()), 1)

        self.assertEqual(self.runs_for(CONSTANT + "; echo >> prices.py", "--quick"), ["suite"])
        self.assertRegex(self.bottega("prove", "--quick").stdout, "(?s)was reused.*--quick skipped the clean run")
        self.bottega("prune")
        self.assertEqual(list(self.repo.glob(".git/**/lib/x")), [])

    def test_only_caches_and_included_files_outlast_a_run(self):
        suite = """set -e; test -e .env -a ! -e stale -a ! -e out/stale; mkdir -p out/cache; touch stale out/stale
                   echo >> out/cache/count; wc -l < out/cache/count >> "$STAGE/runs"; echo x >> README.md"""
        self.commit({".gitignore": "/.env\n/out\n/stale\n", ".worktreeinclude": ".env\n", ".env": "A=1\n",
                     "bottega.json": {"test_cmd": suite, "caches": ["./out/cache/"]}})
        self.assertEqual(self.runs_for("touch a"), ["1", "2"])
        self.assertEqual(self.runs_for("touch b"), ["3"])

    def test_a_base_that_the_machine_has_broken_since_is_run_again(self):
        self.commit({**PROJECT, "tests/test_up.py": "import os\ndef test_up(): assert 'DOWN' not in os.environ\n"})
        self.runs_for(CONSTANT)
        self.env["DOWN"] = "1"
        self.assertEqual(self.prove(code=0)["tests"]["known_failures"], ["tests/test_up.py::test_up"])
        del self.env["DOWN"]
        self.edit("sed -i 's/not in/in/' tests/test_up.py")
        self.assertIn("1 test failed", self.refusal())

    def test_setup_gets_no_forge_token_when_the_work_changes_what_it_runs(self):
        self.env["GITHUB_TOKEN"] = "dummy-token"
        self.commit({"bottega.json": {"test_cmd": "true", "setup_cmd": "sh setup.sh"}, "setup.sh": "sh ci/fetch.sh\n",
                     "ci/fetch.sh": 'echo "${GITHUB_TOKEN:-none}" >> "$STAGE/runs"\n'})
        self.assertEqual(self.runs_for("touch code.py"), ["dummy-token"] * 2)
        for change in ("echo >> setup.sh", "echo >> ci/fetch.sh", "touch .npmrc", "echo {} > package.json"):
            self.assertEqual(self.runs_for(change), ["none"])


class Tasks(Sandbox):
    def test_the_base_runs_beside_the_planner_and_once(self):
        suite = f'echo run >> "$STAGE/runs"; touch "$STAGE/began"; {until("planning")}'
        self.commit({"bottega.json": {"test_cmd": suite}})
        self.turns(planner=f'touch "$STAGE/planning"; {until("began")}; {say(PLAN)}')
        self.done()
        self.assertEqual(lines(self.stage / "runs"), ["run", "run"])

    def test_with_no_settings_the_usual_command_is_shown_and_run(self):
        self.commit({name: text for name, text in PROJECT.items() if name != "bottega.json"})
        self.turns(implementer=f"{BREAKS}; echo Done.")
        self.assertIn("tests run as: make test (going by Makefile)", self.bottega("go", "Tax", "--yes", code=3).stdout)
        self.commit({"bottega.json": {"test_cmd": ""}})
        self.bottega("go", "Tax again", "--yes")

    def test_the_work_may_bring_the_test_script_that_it_is_asked_for(self):
        self.commit({"bottega.json": {"test_cmd": "./check.sh"}})
        self.turns(implementer="echo true > check.sh; chmod +x check.sh; echo Done.")
        self.bottega("go", "Write check.sh", "--yes")

    def test_an_editable_install_leads_to_the_tree_under_test(self):
        self.commit({".gitignore": ".venv\n__pycache__\n", "src/till.py": "def add(a, b): return a + b\n",
                     "flat.py": "ONE = 1\n", "tests/check.py": "import flat, till\nassert till.add(flat.ONE, 2) == 3\n",
                     "bottega.json": {"test_cmd": "python tests/check.py"}})
        venv = self.repo / ".venv"
        subprocess.run(["/usr/bin/python3", "-m", "venv", "--without-pip", venv], check=True, env=self.env)
        [packages] = venv.glob("lib/*/site-packages")
        (packages / "__editable__.till-1.pth").write_text(f"{self.repo}/src\nimport __editable___flat_finder\n")
        (packages / "__editable___flat_finder.py").write_text(f"""import importlib.util, sys
MAPPING = {{"flat": "{self.repo}/flat"}}
class Finder:
    def find_spec(name, path=None, target=None):
        if name in MAPPING: return importlib.util.spec_from_file_location(name, MAPPING[name] + ".py")
sys.meta_path.append(Finder)
""")
        self.env["PATH"] = f"{venv}/bin:{self.env['PATH']}"
        self.turns(implementer=["""echo 'ONE = 0' > flat.py
                                   python -c 'import till; print(till.__file__)' > "$STAGE/seen"
                                   echo Done.""",
                                "git checkout -q flat.py; echo 'def add(a, b): return 0' > src/till.py; echo Done.",
                                "echo 'def add(a, b): return b + a' > src/till.py; echo Done."])
        self.done()
        self.assertEqual(self.show()["round"], 3)
        self.assertEqual(lines(self.stage / "seen"), [f"{self.worktree}/src/till.py"])

    def test_doctor_tries_the_suite_in_a_fresh_checkout(self):
        self.commit({"bottega.json": {"test_cmd": "test -e ignored"}, ".gitignore": "ignored\n", "ignored": ""})
        self.assertRegex(self.bottega("doctor", "--tests", code=2).stdout, "tests.*failed.*\n.*worktreeinclude")
        self.commit({".worktreeinclude": "ignored\n"})
        self.assertRegex(self.bottega("doctor", "--tests").stdout, "ok +tests")


class Monorepos(Sandbox):
    def test_a_task_keeps_to_the_project_where_it_began(self):
        self.commit({"bottega.json": {"branch_prefix": "me/"}, "service/src/here": "",
                     "service/Makefile": 'test:\n\tls src >> "$$STAGE/seen"\n'})
        self.adopt(self.json("new", "--title", "Work", cwd=self.repo / "service/src"))
        for verb in ("plan", "approve", "run"):
            self.bottega(verb, self.task)
        self.assertEqual((lines(self.stage / "seen"), self.branch[:3]), (["here", "here"], "me/"))
        self.assertRegex(self.prompt("implementer"), "This work is in ` ?service")

    def test_the_nearest_settings_apply_and_an_ignored_folder_is_no_project(self):
        self.commit({"bottega.json": {"test_cmd": "top"}, "a/bottega.json": {"test_cmd": "own"}, "b/go.mod": "",
                     "c/bottega.json": {}, ".gitignore": "build\n", "c/build/Makefile": "test:\n"})
        for folder, shown in (("a", "as: own, in a"), ("b", "as: top\n"), ("c/build", "found no test command")):
            self.assertIn(shown, self.bottega("init", cwd=self.repo / folder).stdout)


@in_every_process
class Bases:
    def test_a_suite_that_cannot_start_costs_no_implementer(self):
        self.change_settings(test_cmd="no-such-runner")
        self.begin()
        self.assertIn("cannot start", self.try_to_deliver())
        self.assertEqual({self.author, "red"} & set(self.roles()), set())

    def test_the_suite_runs_in_the_folder_of_its_settings(self):
        self.commit({"service/bottega.json": {"test_cmd": 'cd .. && test -d service && ' + SUITE}})
        self.change_settings(test_cmd="false")
        self.repo /= "service"
        self.complete()


class SideBySide(InCampaign):
    """Each run holds a folder for a moment, and fails if another has it."""

    def run_with(self, **settings):
        self.change_settings(**settings, test_cmd="""mkdir "$STAGE/port" || { touch "$STAGE/clashed"; exit 1; }
            for i in $(seq 20); do [ -e "$STAGE/clashed" ] || sleep 0.1; done; rmdir "$STAGE/port" """)
        self.turns(implement=f"""touch "$STAGE/$BOTTEGA_TITLE"; {until("a")}; {until("b")}
                                 touch "$BOTTEGA_TITLE"; echo Done.""")
        for title in "ab":
            self.lone_task(title)
        said = self.go_on("--jobs", 2).stderr
        self.assertEqual(self.roles().count("implement"), 2)
        return said

    def test_a_failure_beside_others_is_tried_alone_and_is_not_flaky(self):
        said = self.run_with()
        self.assertIn("once more, alone", said)
        self.assertNotIn("flaky", said)

    def test_test_jobs_has_suites_take_turns(self):
        self.run_with(test_jobs=1)
        self.assertFalse((self.stage / "clashed").exists())
