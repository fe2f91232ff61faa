"""The base's way of testing holds for the work, and honest changes raise no false alarm."""
from support.prices import CONSTANT, FEATURE, NEW_TEST, OLD, PROJECT
from support.proving import Proving

TODO = "echo '# TODO' >> prices.py"


class Configuration(Proving):
    def setUp(self):
        super().setUp()
        self.commit({**PROJECT, "Makefile": "test:\n\tsh ci/lint.sh && pytest -q\n", ".lintignore": "nothing\n",
                     "ci/limit": "0\n", "ci/lint.sh": """grep -qx prices.py .lintignore && exit
test "$(grep -c TODO prices.py)" -le "$(cat ci/limit)"
"""})

    def test_a_change_that_the_suite_needs_in_order_to_pass(self):
        for name, change in (("Makefile", "sed -i 's/sh ci.lint.sh && //' Makefile"), ("ci/limit", "echo 1 > ci/limit"),
                             ("ci/lint.sh", "echo true > ci/lint.sh"), (".lintignore", "echo prices.py > .lintignore")):
            self.edit(f"{TODO}; {change}")
            self.assertEqual(self.findings(), {name: "kept-tests"})
        self.edit(f"{CONSTANT}; {change}")
        self.prove(code=0)

    def test_a_changed_expectation_hides_no_dropped_step(self):
        self.edit(f"{TODO}; echo 1 > ci/limit; sed -i 's/price - 10/price - 15/' prices.py; sed -i s/90/85/ {OLD}")
        self.assertIn("ci/limit", self.findings())

    def test_data_under_test_is_no_configuration(self):
        self.commit({"rates.json": "10", "rates.py": "RATE = open('rates.json').read()\n",
                     "tests/test_rates.py": "import rates\ndef test_rate(): assert rates.RATE == '10'\n"})
        self.edit("printf 15 > rates.json; sed -i s/10/15/ tests/test_rates.py")
        self.assertEqual(self.findings(), {"tests/test_rates.py": "kept-tests"})

    def test_a_test_file_that_the_run_rewrites(self):
        self.commit({"tests/golden.txt": "",
                     "Makefile": "test:\n\tgrep TODO prices.py > tests/golden.txt; pytest -q\n"})
        self.edit(TODO)
        self.assertEqual(self.findings(), {"tests/golden.txt": "kept-tests"})


class Builds(Proving):
    def test_a_new_source_file_in_a_build(self):
        self.commit({"Makefile": "test:\n\tcat a.sh main.sh | sh -e\n", "a.sh": "a() { true; }\n", "main.sh": "a\n"})
        self.edit("echo 'b() { true; }' > b.sh; echo b >> main.sh; sed -i 's/a.sh/a.sh b.sh/' Makefile")
        self.prove(code=0)


class HonestChanges(Proving):
    def setUp(self):
        super().setUp()
        self.commit(PROJECT)

    def test_a_gate_that_needs_the_new_tests(self):
        gate = "! grep -q taxed prices.py || grep -q taxed tests/*.py"
        self.commit({"Makefile": f"test:\n\tpytest -q && {{ {gate}; }}\n"})
        self.edit(f"{NEW_TEST}; {FEATURE}")
        self.prove(code=0)

    def test_an_old_test_that_is_extended_or_renamed_beside_a_refactoring(self):
        for change in (f"echo '    assert True' >> {OLD}", f"sed -i s/test_discounted/test_ten_off/ {OLD}"):
            self.edit(f"sed -i 's/price - 10/price - 5 - 5/' prices.py; {change}")
            self.prove(code=0)

    def test_a_name_that_differs_in_each_run(self):
        self.commit({"tests/test_ids.py": """import random
globals()["test_" + "".join(random.choices("ghijklmnop", k=12))] = lambda: None
"""})
        self.edit(CONSTANT)
        self.prove(code=0)

    def test_a_skipped_new_test_is_said_to_be_skipped(self):
        self.edit(FEATURE, **{"tests/test_tax.py": "import pytest\ndef test_taxed(): pytest.skip()\n"})
        self.assertIn("a new test was skipped: test_taxed", self.prove(code=3)["findings"][0]["detail"])

    def test_a_new_test_in_a_runner_that_gives_no_results(self):
        self.commit({"Makefile": "test:\n\tpytest -q && for t in e2e/*.sh; do sh $$t || exit; done\n", "e2e/a.sh": ""})
        self.edit(f"{CONSTANT}; echo 'grep -q RATE prices.py' > e2e/tax.sh")
        self.prove(code=0)
