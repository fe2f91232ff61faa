"""The floors that ask whether the tests test the change: `reach`, `mutants` and `loosened`."""
from support.prices import NEW_TEST, OLD, PROJECT, Priced
from support.promises import in_every_process
from support.proving import Proving

TAXED = "def taxed(price):\n    return price + 20\n"
BRANCHING = "def taxed(price):\n    if price > 500:\n        return 0\n    return price + 20\n"
COUNTING = 'echo >> "$STAGE/runs"; python3 -m pytest -q'


class Shop(Proving):
    def project(self, test_cmd="python3 -m pytest -q", files={}, **settings):
        self.commit({**PROJECT, **files, "bottega.json": {"test_cmd": test_cmd, **settings}})

    def add(self, code, tests=NEW_TEST, **files):
        self.edit(tests, **{"prices.py": PROJECT["prices.py"] + code}, **files)

    def last_line(self, code=0):
        return self.bottega("prove", code=code).stdout.splitlines()[-1]


class Reach(Shop):
    def test_the_last_line_says_what_is_known(self):
        self.project()
        self.add(TAXED)
        self.assertEqual(self.last_line(), "Proved: the tests run the one changed statement.")
        self.edit("echo 'print(1)' > tax.lua")
        self.assertEqual(self.last_line(), "The tests pass. Whether they run this change could not be measured.")
        self.assertRegex(self.bottega("prove").stdout, "\n- reach .*tax.lua.*\n- mutants")

    def test_a_suite_that_tests_another_copy_of_the_code(self):
        self.project(files={"src/prices.py": PROJECT["prices.py"]})
        self.edit("sed -i 's/- 10/- 15/' src/prices.py")
        self.assertEqual(self.findings(), {"src/prices.py": "reach"})

    def test_a_new_file_that_a_plain_test_script_never_loads(self):
        self.project("python3 test_all.py", {"test_all.py": "print('ok')\n"})
        self.edit(**{"tax.py": TAXED})
        self.assertEqual(self.findings(), {"tax.py": "reach"})

    def test_tests_that_cannot_record_are_not_measured(self):
        self.project("grep -q discounted prices.py")
        self.add(TAXED, "true")
        self.assertEqual(self.prove(code=0)["reach"], {"run": 0, "not_run": [], "not_measured": ["prices.py"]})

    def test_tests_that_notice_the_probes_are_not_measured(self):
        self.project(files={"tests/test_size.py": "def test_size():\n    assert len(open('prices.py').read()) < 200\n"})
        self.add(BRANCHING)
        self.assertEqual(self.prove(code=0)["reach"]["not_measured"], ["prices.py"])

    def test_code_that_setup_installs_is_measured_as_installed(self):
        self.project("cd site && python3 -m pytest -q -o pythonpath=site ../tests",
                     {".gitignore": "site\n__pycache__\n"}, setup_cmd="mkdir -p site; cp prices.py site")
        for code in (TAXED, "def other():\n    pass\n" + TAXED.replace("price + 20", "20 + price")):
            self.add(code)
            answer = self.prove(code=0)
            self.assertEqual((answer["reach"]["run"], answer["mutants"]["killed"]), (1, answer["mutants"]["tried"]))

    def test_no_probe_reaches_git_or_the_cache_of_an_ordinary_run(self):
        line = ('grep -q _bottega prices.py || cat cache/* >> "$STAGE/seen"; mkdir -p cache;'
                " cat prices.py >> cache/all; python3 -m pytest -q")
        self.project(line, {".gitignore": "cache\n__pycache__\n"}, caches=["cache"], test_jobs=1)
        for code in (TAXED, TAXED + "# Again.\n"):
            self.add(code)
            self.assertEqual(self.prove(code=0)["reach"]["run"], 1)
        seen = (self.stage / "seen").read_text()
        self.assertEqual(("def taxed" in seen, "_bottega" in seen), (True, False))
        self.edit("test -z \"$(git cat-file --batch-all-objects --batch | grep -a '_bottega[0-9a-f]')\"")

    def test_work_with_no_changed_statement_costs_no_further_run(self):
        self.project(COUNTING)
        self.add("# A comment.\n", "true", **{"rates.lua": "return {}"})
        self.prove("--hunks", code=0)
        base_work_and_one_hunk = 3
        self.assertEqual(len((self.stage / "runs").read_text()), base_work_and_one_hunk)

    def test_what_cannot_be_read_is_not_measured(self):
        self.project()
        self.add(TAXED, **{"broken.py": "def (:\n    pass\n", "huge.py": "print(1)\n" * 500_000})
        reach = self.prove(code=0)["reach"]
        self.assertEqual((reach["run"], reach["not_measured"]), (1, ["broken.py", "huge.py"]))
        self.edit(**{f"module{number}.py": f"print({number})\n" for number in range(1001)})
        self.assertEqual(len(self.prove(code=0)["reach"]["not_measured"]), 1001)


class Mutants(Shop):
    def test_one_that_never_ends_or_eats_memory_is_ended(self):
        self.project()
        for step in ("pass", "kept.append(bytearray(1 << 30))"):
            loop = f"    while price == 0:\n        {step}\n    return price + 20\n"
            self.add(f"kept = []\ndef taxed(price):\n{loop}")
            mutants = self.prove("--accept", "prices.py", "--reason", "why", "--thorough", code=0)["mutants"]
            self.assertNotIn("price != 0", str(mutants["survivors"]))
            self.assertEqual(mutants["killed"] + len(mutants["survivors"]), mutants["tried"])

    def test_results_are_kept_while_the_function_and_the_tests_are_unchanged(self):
        self.project(COUNTING)
        runs = []
        for code in (TAXED, TAXED + "# A comment.\n", TAXED.replace("price + 20", "20 + price")):
            (self.stage / "runs").write_text("")
            self.add(code)
            self.assertEqual(self.prove(code=0)["mutants"]["killed"], 3)
            runs.append(len((self.stage / "runs").read_text()))
        self.assertEqual(runs[2] - runs[1], 3)

    def test_a_test_that_rejects_the_probes_kills_none(self):
        size = "import time\ndef test_size():\n    time.sleep(2)\n    assert len(open('prices.py').read()) < 200\n"
        self.project(files={"tests/test_size.py": size})
        self.add(TAXED, NEW_TEST.replace("assert prices.taxed(100) == 120", "prices.taxed(100)"))
        answer = self.prove(code=0)
        self.assertEqual((answer["reach"]["run"], answer["mutants"]["killed"]), (1, 0))

    def test_those_past_the_budget_are_counted(self):
        """Only a run with a mutant is slow. It waits before the mutant has run, so it does not count as a hang."""
        self.project("! grep -q '_0\",1' prices.py || sleep 4; python3 -m pytest -q")
        self.add(TAXED)
        mutants = self.prove(code=0)["mutants"]
        self.assertEqual((mutants["tried"], mutants["not_tried"]), (2, 1))
        self.assertEqual(self.prove("--thorough", code=0)["mutants"]["not_tried"], 0)


def adding(code):
    return f"grep -q taxed prices.py || printf '{code}' >> prices.py"


@in_every_process
class Promises(Priced):
    def test_an_untested_branch_is_sent_back_with_its_lines(self):
        self.work(NEW_TEST, adding(BRANCHING))
        self.begin()
        self.assertIn("finding prices.py: no test runs line 9: `return 0`", self.go_on(code=3).stderr)
        self.assertIn("no test runs line 9", self.prompt(self.author, 2))
        self.assertEqual([pull for pull in self.json("pulls") if not pull["draft"]], [])

    def test_an_unchecked_function_and_a_weakened_assertion_are_findings(self):
        self.work(NEW_TEST.replace("assert prices.taxed(100) == 120", "prices.taxed(100)"),
                  adding(TAXED) + f"; sed -i 's/== 90/> 0/' {OLD}")
        self.begin()
        said = self.go_on(code=3).stderr
        self.assertIn("finding prices.py: the test command still passes if `taxed` only returns None", said)
        self.assertIn(f"finding {OLD}: line 9: in the test test_discounted,", said)

    def test_remarks_reach_the_reviewer_and_the_pull_request(self):
        self.work(NEW_TEST, adding(BRANCHING.replace("return 0", "raise ValueError(price)")))
        self.complete()
        self.assertIn("raise ValueError(price)", self.prompt(self.reviewer).partition("### Remarks")[2])
        self.assertIn("`prices.py:9`", self.pull()["body"].partition("## What to look at")[2])
