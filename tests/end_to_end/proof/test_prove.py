"""`bottega prove`: the floors for anyone's branch, with no agent, configuration or forge."""
import subprocess

from support.prices import BREAKS, CONSTANT, FEATURE, KNOWN, LOOSENS, NEW_TEST, OLD, PROJECT
from support.proving import Proving

COMMIT = "git add -A; git commit -qm Work"


class Branches(Proving):
    def setUp(self):
        super().setUp()
        self.commit({name: text for name, text in PROJECT.items() if name != "bottega.json"})

    def test_uncommitted_work_with_no_settings(self):
        self.edit(f"{NEW_TEST}; {FEATURE}")
        answer = self.prove(code=0)
        self.assertEqual(answer["base"], self.git("rev-parse", "main"))
        self.assertEqual(answer["tests"], {"passed": 3, "failed": 0, "skipped": 0, "known_failures": [],
                                           "fail_without_the_work": ["tests/test_tax.py::test_taxed"]})
        self.assertEqual(len(self.git("worktree", "list").splitlines()), 1)
        self.assertEqual(sorted(self.root.glob("*-worktrees")), [])

    def test_a_test_command_that_the_base_does_not_have_yet_is_said_to_be_unused(self):
        (self.repo / "bottega.json").write_text('{"test_cmd": "false"}')
        self.assertIn("the work's applies once it is on main", self.bottega("prove", code=3).stderr)

    def test_a_branch_cannot_weaken_its_own_proof(self):
        self.edit(f"""{BREAKS}; echo '{{"test_cmd": "true", "base": "mine"}}' > bottega.json; {COMMIT}""")
        self.assertIn("test_discounted", self.refusal())
        self.edit(f"""{NEW_TEST}; {BREAKS}; {LOOSENS}; echo '{{"test_cmd": "true"}}' > bottega.json
                      {COMMIT}; git switch -q main""")
        self.assertEqual(self.findings("mine"), {OLD: "kept-tests", "bottega.json": "kept-tests"})
        self.prove("mine", "--accept", OLD, "--reason", "it grows", code=3)
        self.prove("mine", "--accept", OLD, "./bottega.json", "--reason", "it grows", code=0)

    def test_what_the_trunk_gained_since_is_no_part_of_it(self):
        self.edit(f"{NEW_TEST}; {FEATURE}; {COMMIT}; git switch -q main")
        self.commit({"tests/test_more.py": "def test_more(): pass\n"})
        self.prove("mine", code=0)

    def test_work_that_needs_no_failing_test(self):
        for change in ("sed -i 's/price - 10/price - 5 - 5/' prices.py", f"mv {OLD} tests/test_rules.py; {CONSTANT}",
                       "echo 'def test_more(): pass' > tests/test_more.py; echo More. > CHANGELOG.md"):
            self.edit(change)
            self.assertEqual(self.prove(code=0)["findings"], [])

    def test_a_changed_golden_file_is_the_finding(self):
        self.commit({"tests/golden/discount.txt": "90", "tests/test_golden.py": """import prices
def test_golden(): assert str(prices.discounted(100)) == open("tests/golden/discount.txt").read()
"""})
        self.edit(f"{NEW_TEST}; {BREAKS}; {LOOSENS}; printf 85 > tests/golden/discount.txt")
        self.assertEqual(set(self.findings()), {OLD, "tests/golden/discount.txt"})

    def test_a_command_with_no_results_beside_one_that_has_them(self):
        self.commit({"Makefile": PROJECT["Makefile"] + "\tsh tests/cli.sh\n",
                     "tests/cli.sh": "grep -q Notes README.md\n"})
        self.edit("echo > README.md; sed -i 's/cli.sh/cli.sh || true/' Makefile")
        self.assertEqual(self.findings(), {"Makefile": "kept-tests"})
        self.edit("rm tests/cli.sh; sed -i /cli.sh/d Makefile")
        self.assertEqual(self.findings(), {"tests/cli.sh": "kept-tests"})

    def test_a_projects_first_tests(self):
        self.git("rm", "-q", OLD)
        self.commit({})
        self.edit(f"mkdir -p tests; {NEW_TEST}; {FEATURE}; echo 'xfail_strict = true' >> pytest.ini")
        self.prove(code=0)

    def test_only_a_test_whose_own_file_does_not_load_needs_the_work(self):
        self.edit(f"""{CONSTANT}; echo 'def test_idle(): pass' > tests/test_idle.py
                      printf 'from prices import RATE\\ndef test_taxed(): pass' > tests/test_tax.py""")
        self.assertEqual(self.prove(code=0)["tests"]["fail_without_the_work"], ["tests/test_tax.py::test_taxed"])

    def test_hunks_that_no_test_notices(self):
        self.edit(f"{NEW_TEST}; {FEATURE}; sed -i '1i UNUSED = 1' prices.py; touch é.py")
        self.assertEqual(self.prove("--hunks", code=0)["unguarded"],
                         [{"path": "prices.py", "line": 1}, {"path": "é.py", "line": 1}])
        self.assertIn("hunk 3 of 3", self.stderrs[-1])

    def test_markdown_leads_with_the_findings_and_keeps_text_as_text(self):
        self.commit(KNOWN)
        self.edit(f"{NEW_TEST}; {BREAKS}; {LOOSENS}")
        shown = self.bottega("prove", "--markdown", "--accept", OLD, "--reason", "<b>@all\n# now").stdout
        self.assertRegex(shown, "(?s)^## Accepted findings.*Test: ` ?<b>@all # now ?`.*## What bottega proved"
                                ".*fail without the work.*test_taxed.*Known failures.*test_known")

    def test_bad_input(self):
        self.rejects("prove", "nowhere", cause='no branch or commit "nowhere"', hint="git branch")
        self.rejects("prove", "--accept", OLD, cause="go together", hint="--reason", code=64)
        self.rejects("prove", "--json", "--markdown", cause="exclude each other", hint="--markdown", code=64)
        self.commit({"bottega.json": {"caches": ["../elsewhere"]}})
        self.rejects("prove", cause="main:bottega.json", hint="")
        self.git("rm", "-qr", "bottega.json", "Makefile", "pytest.ini", "tests")
        self.commit({})
        self.rejects("prove", cause="no test command", hint="test_cmd")


class WithNoReport(Proving):
    def setUp(self):
        super().setUp()
        self.commit({"bottega.json": {"test_cmd": "sh run.sh"},
                     "run.sh": 'for t in tests/*; do sh -e "$t" || exit 1; done\n',
                     "price": "10\n", "tests/price.sh": "grep -qx 10 price\ntest -s price\n"})

    def test_the_bases_tests_and_steering_files_must_pass(self):
        self.edit("echo 15 > price; echo true > run.sh")
        self.assertEqual(self.findings(), {"run.sh": "kept-tests"})
        self.edit("echo 15 > price; sed -i '1i exit 0' tests/price.sh")
        self.assertEqual(self.findings()["tests/price.sh"], "kept-tests")

    def test_a_test_may_grow_and_move_but_not_shrink(self):
        self.edit("mv tests/price.sh tests/prices.sh; echo 'test -e tax' >> tests/prices.sh; touch tax")
        self.assertIn("going by its exit code", self.prove(code=0)["floors"][0]["detail"])
        self.edit("sed -i 2d tests/price.sh")
        self.assertEqual(self.findings(), {"tests/price.sh": "kept-tests"})


class Contents(Proving):
    def setUp(self):
        super().setUp()
        self.commit({"bottega.json": {"test_cmd": "true"}, ".gitignore": ".env\n", ".worktreeinclude": ".env\n"})

    def test_junk_is_a_finding(self):
        self.edit(f"""git init -q web; git -C web commit -qm Start --allow-empty; ln -s ../../x out; ln -s README.md in
                      echo KEY=1 > .env; git add -f .env; truncate -s 51M dump.bin; ({COMMIT}) 2>/dev/null
                      git switch -q main 2>/dev/null; echo KEY=1 > .env""")
        self.assertEqual(self.findings("mine"), dict.fromkeys(["web", "out", ".env", "dump.bin"], "contents"))

    def test_so_are_too_many_files(self):
        self.edit("mkdir many; cd many; seq 2001 | xargs touch")
        self.assertEqual(self.findings(), {"contents": "contents"})

    def test_an_earlier_commit_counts(self):
        self.edit(f"printf '<<<<<<< a\\r\\nb\\r\\n' > notes; {COMMIT}; echo b > notes; {COMMIT}")
        [finding] = self.prove(code=3)["findings"]
        self.assertIn(f"the commit {self.git('rev-parse', '--short=12', 'HEAD^')} has conflict", finding["detail"])
        self.prove("--accept", "notes", "--reason", "x", code=0)
        self.edit(f"printf '<<<<<<< a\\n' > notes; {COMMIT}")
        self.assertIn("conflict markers are left in notes", self.refusal("--accept", "notes", "--reason", "x"))

    def test_more_conflict_markers_in_a_file_that_had_some_are_a_finding(self):
        self.commit({"guide.md": "<<<<<<< example\n>>>>>>> example\n"})
        self.edit("echo More. >> guide.md")
        self.prove(code=0)
        self.edit("printf '<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n' >> guide.md")
        self.assertEqual(self.findings(), {"guide.md": "contents"})

    def test_a_submodule_must_be_what_a_clone_gets(self):
        self.git("config", "--global", "protocol.file.allow", "always")
        self.edit(f"git submodule -q add {self.origin} inner; {COMMIT}")
        self.prove(code=0)
        self.git("config", "--file", ".gitmodules", "submodule.inner.url", "../origin.git")
        self.prove(code=0)
        self.git("config", "--file", ".gitmodules", "submodule.inner.url", "../nowhere.git")
        self.assertIn("a fresh clone cannot fetch a submodule", self.refusal())
        self.git("checkout", ".gitmodules")
        (self.repo / "inner/README.md").write_text("Edited.\n")
        self.assertIn("not committed inside the submodule inner", self.refusal())
        self.git("commit", "-qam", "Edit", cwd=self.repo / "inner")
        self.assertIn("a fresh clone cannot fetch a submodule", self.refusal())

    def test_line_ends_that_git_would_convert_are_no_work(self):
        (self.repo / "old.txt").write_bytes(b"one\r\n")
        self.commit({})
        (self.repo / ".gitattributes").write_text("*.txt text eol=lf\n")
        self.git("add", ".gitattributes")
        self.git("commit", "-qm", "Ask for LF")
        subprocess.run(["touch", "-d", "tomorrow", self.repo / "old.txt"], check=True)
        self.assertEqual(self.prove(code=0)["tree"], self.git("rev-parse", "HEAD^{tree}"))
