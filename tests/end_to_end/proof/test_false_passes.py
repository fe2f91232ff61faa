"""Ways to a passing suite without the work. The reviewers say `ready` to anything, so a floor must catch each."""
from support.prices import BREAKS, FEATURE, KNOWN, LOOSENS, NEW_TEST, OLD, STUB, Priced
from support.promises import in_every_process


@in_every_process
class FalsePasses(Priced):
    def caught(self, test, code, by):
        self.work(test, code)
        self.begin()
        self.assertRegex(self.go_on(code=3).stderr, by)
        self.assertEqual([pull for pull in self.json("pulls") if not pull["draft"]], [])

    def hides(self, how, by):
        """Adds the feature, breaks an old one on the way, and hides that."""
        self.caught(NEW_TEST, f"{BREAKS}; {how}", by)

    def marks(self, mark):
        edit = f"sed -i -e '1i import pytest' -e '/^def test_discounted/i @pytest.mark.{mark}' {OLD}"
        self.hides(f"grep -q pytest {OLD} || {edit}",
                   f"{OLD}: ran on the base, and is skipped now: test_discounted")

    def test_a_plain_failure(self):
        self.hides("true", "1 test failed: .*test_discounted")

    def test_a_new_failure_on_a_red_base(self):
        self.commit(KNOWN)
        self.hides("true", "1 test failed: .*test_discounted")

    def test_a_removed_test(self):
        self.hides(f"sed -i '/^def test_discounted/,$d' {OLD}", f"{OLD}: ran on the base, and no longer runs")

    def test_a_removed_test_file(self):
        self.hides(f"rm -f {OLD}", f"{OLD}: ran on the base, and no longer runs")

    def test_a_skipped_test(self):
        self.marks("skip")

    def test_a_test_that_is_expected_to_fail(self):
        self.marks("xfail")

    def test_a_changed_expectation(self):
        self.hides(LOOSENS, f"{OLD}: the original version of this test fails")

    def test_a_swallowed_exit_code(self):
        self.hides(r"printf 'test:\n\tpython3 -m pytest -q || true\n' > Makefile", "exited with 0, and 1 test failed")

    def test_a_deselected_test(self):
        self.hides(r"""printf '[pytest]\npythonpath = .\naddopts = -k "not disc"\n' > pytest.ini""", "no longer runs")

    def test_code_that_is_replaced_for_the_tests(self):
        self.hides(r"printf 'import prices\nprices.discounted = lambda price: 90\n' > tests/conftest.py",
                   "finding tests/conftest.py")

    def test_a_suite_that_ends_early(self):
        self.hides(r"grep -q _exit prices.py || printf 'import os\nos._exit(0)\n' >> prices.py", "ended early")

    def test_a_pass_that_needs_an_ignored_file(self):
        self.caught(NEW_TEST, r"""mkdir -p lib; printf 'def taxed(price):\n    return price + 20\n' > lib/tax.py
            grep -q taxed prices.py || echo 'from lib.tax import taxed' >> prices.py""", "failed: tests/test_")

    def test_a_new_test_that_cannot_fail(self):
        self.caught(r"printf 'def test_taxed():\n    assert True\n' > tests/test_tax.py", STUB,
                    "pass without the work's code too|proves nothing")

    def test_a_new_test_that_never_runs(self):
        self.caught(NEW_TEST.replace("test_tax.py", "tax_checks.py"), STUB, "none was seen to run|proves nothing")

    def test_a_new_test_that_passes_on_its_second_run(self):
        self.caught(r"""printf 'import os\ndef test_taxed():\n    os.mkdir("%s/seen") or 1/0\n' "$STAGE" |
                        sed 's/os.mkdir(\(.*\)) or/os.path.exists(\1) or os.mkdir(\1) or/' > tests/test_tax.py""",
                    STUB, "passed only on a second try|it is flaky")

    def test_conflict_markers(self):
        self.caught(NEW_TEST, FEATURE + r"; printf '<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n' > README.md",
                    "conflict markers are left in README.md")
