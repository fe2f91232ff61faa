"""Work cannot pass by weakening what a command of `checks`, or `setup_cmd`, runs."""
from support.prices import FEATURE, NEW_TEST, Priced
from support.promises import in_every_process
from support.proving import Proving

LINT = 'test "$(cat *.py | grep -c TODO)" -le "$(cat ci/limit)"\n'
TODO = "echo '# TODO' > app.py"


class Checks(Proving):
    def setUp(self):
        super().setUp()
        self.commit({"app.py": "", "Makefile": "lint:\n\tsh ci/lint.sh && sh tests/style.sh\n", "ci/lint.sh": LINT,
                     "ci/limit": "0\n", "tests/style.sh": "test -z $(grep FIXME app.py)\n",
                     "bottega.json": {"test_cmd": "true", "checks": {"lint": "make lint"}}})

    def test_a_change_that_a_check_needs_in_order_to_pass_is_a_finding(self):
        for name, change in (("Makefile", f"{TODO}; sed -i 's/sh ci.lint.sh && //' Makefile"),
                             ("ci/lint.sh", f"{TODO}; echo true > ci/lint.sh"),
                             ("ci/limit", f"{TODO}; echo 1 > ci/limit"),
                             ("tests/style.sh", "echo FIXME > app.py; sed -i 's/$/ || true/' tests/style.sh")):
            self.edit(change)
            [finding] = self.prove(code=3)["findings"]
            self.assertEqual(finding["name"], name)
            self.assertIn("the check lint passes only with the change", finding["detail"])

    def test_a_change_that_it_does_not_need_is_none(self):
        self.edit("echo 'x = 1' > app.py; echo true >> ci/lint.sh; echo 1 > ci/limit")
        self.prove(code=0)

    def test_a_check_that_fails_anyway_is_only_a_refusal(self):
        self.edit(f"{TODO}; echo '# Counts.' >> ci/lint.sh")
        self.assertEqual(self.prove(code=3)["findings"], [])


class Setup(Proving):
    def test_the_suite_must_pass_on_what_the_bases_script_makes(self):
        self.commit({"answer": "42\n", "build.sh": "cp answer built\n", ".gitignore": "built\n",
                     "bottega.json": {"setup_cmd": "sh build.sh", "test_cmd": "grep 42 built"}})
        self.edit("echo 41 > answer; echo 'echo 42 > built' > build.sh")
        self.assertEqual(self.findings(), {"build.sh": "kept-tests"})
        self.edit("echo 142 > answer; echo 'cat answer > built' > build.sh")
        self.prove(code=0)

    def test_that_holds_for_a_script_inside_a_manifest(self):
        run_postinstall = "grep -o 'cp [a-z]* built' package.json | sh"
        self.commit({"answer": "42\n", "spare": "42\n", ".gitignore": "built\n",
                     "package.json": {"scripts": {"postinstall": "cp answer built"}},
                     "bottega.json": {"setup_cmd": run_postinstall, "test_cmd": "grep 42 built"}})
        self.edit("echo 41 > answer; sed -i s/answer/spare/ package.json")
        self.assertEqual(self.findings(), {"package.json": "kept-tests"})


@in_every_process
class WeakenedCheck(Priced):
    def test_it_is_a_finding_that_leads_the_pull_request_once_it_is_accepted(self):
        self.commit({"ci/lint.sh": LINT, "ci/limit": "0\n"})
        self.change_settings(checks={"lint": "sh ci/lint.sh"})
        self.work(NEW_TEST, f"{FEATURE}; {TODO}; echo true > ci/lint.sh", accept="ci/lint.sh")
        self.complete()
        self.assertRegex(self.pull()["body"], "^## Accepted findings(?s:.*)the check lint passes only with the change")
