"""A failure is excused only when the base has earned that, and a refusal names its cause."""
from support.prices import BREAKS, CONSTANT, FEATURE, KNOWN, OLD, PROJECT
from support.promises import in_every_process
from support.proving import Proving

LACKS_FILE = {**PROJECT, ".gitignore": "__pycache__\nstamp.py\n", "stamp.py": "",
              "prices.py": "import stamp\n" + PROJECT["prices.py"]}


def makefile(recipe):
    return {"Makefile": f"test:\n\t{recipe}\n"}


class KnownFailures(Proving):
    def setUp(self):
        super().setUp()
        self.commit({**PROJECT, **KNOWN, "port": "80\n"})

    def test_the_base_must_still_fail_after_the_work(self):
        self.commit({"bottega.json": {"test_cmd": 'make test; code=$?; touch "$STAGE/up"; exit $code', "test_jobs": 1},
                     "tests/test_known.py": """import os, prices
def test_known(): assert os.path.exists(os.environ["STAGE"] + "/up") and not hasattr(prices, "taxed")
"""})
        self.edit(FEATURE)
        self.assertIn("1 test failed: tests/test_known.py::test_known", self.refusal())

    def test_a_later_step_is_reached_and_must_pass(self):
        self.commit(makefile("pytest -q && grep -qx 80 port"))
        self.edit(CONSTANT)
        self.assertEqual(self.prove(code=0)["tests"]["known_failures"], ["tests/test_known.py::test_known"])
        self.edit("echo 0 > port")
        self.assertIn("for another reason than the base does", self.refusal())

    def test_tests_that_follow_a_known_failure_are_proved(self):
        self.commit(makefile(f"pytest -q tests/test_known.py {OLD}::test_total && pytest -q {OLD}::test_discounted"))
        self.edit(BREAKS)
        self.assertIn("test_discounted", self.refusal())

    def test_a_step_that_fails_on_both_is_a_finding(self):
        self.commit(makefile("pytest -q; false"))
        self.edit(CONSTANT)
        self.assertEqual([finding["name"] for finding in self.prove(code=3)["findings"]], ["known-failures"])
        self.prove("--accept", "known-failures", "--reason", "the linter is broken", code=0)


class Causes(Proving):
    def test_a_project_with_no_tests_says_that_none_were_run(self):
        self.commit({"pytest.ini": "[pytest]\n", "prices.py": ""})
        self.edit(FEATURE)
        self.assertIn("No tests were run", self.bottega("prove", "--markdown").stdout)

    def test_the_first_error_and_the_ignored_file_are_named(self):
        self.commit({**LACKS_FILE, **makefile("pytest -q; code=$$?; seq 50; exit $$code")})
        self.edit(FEATURE)
        self.assertRegex(self.bottega("prove", code=3).stdout,
                         r"(?s)stamp\.py, which git ignores: list it in \.worktreeinclude.*No module named 'stamp'")


@in_every_process
class NoTestLoads:
    def test_it_stops_once_before_any_code_is_written(self):
        self.commit(LACKS_FILE)
        self.begin()
        self.assertIn("No module named 'stamp'", self.try_to_deliver())
        self.assertEqual({self.author, "red"} & set(self.roles()), set())
        self.lift_stop()
        self.try_to_deliver()
        self.assertNotEqual({self.author, "red"} & set(self.roles()), set())
