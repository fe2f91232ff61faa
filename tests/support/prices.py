"""A small project that pytest tests behind `make`, and shell lines that change it. Each may be run again."""
OLD = "tests/test_prices.py"
PROJECT = {
    "prices.py": "def total(prices):\n    return sum(prices)\n\n\ndef discounted(price):\n    return price - 10\n",
    OLD: """from prices import discounted, total


def test_total():
    assert total([1, 2]) == 3


def test_discounted():
    assert discounted(100) == 90
""",
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "Makefile": "test:\n\tpython3 -m pytest -q\n",
    ".gitignore": "__pycache__/\n.pytest_cache/\nlib/\n*.tmp\n",
    "bottega.json": {"test_cmd": "make test"}}
KNOWN = {"tests/test_known.py": "def test_known():\n    assert False\n"}

NEW_TEST = r"printf 'import prices\ndef test_taxed():\n    assert prices.taxed(100) == 120\n' > tests/test_tax.py"
FEATURE = r"grep -q taxed prices.py || printf 'def taxed(price):\n    return price + 20\n' >> prices.py"
# A change to the code that has no statement for a test to run.
CONSTANT = "grep -q RATE prices.py || echo 'RATE = 20' >> prices.py"
STUB = r"grep -q taxed prices.py || printf 'def taxed(price):\n    pass\n' >> prices.py"
BREAKS = FEATURE + "; sed -i 's/price - 10/price - 15/' prices.py"
LOOSENS = f"sed -i 's/== 90/== 85/' {OLD}"


class Priced:
    """For cases of `in_every_process`."""

    def setUp(self):
        super().setUp()
        self.git("rm", "-q", "tests/base.sh")
        self.commit(PROJECT)

    def work(self, test, code, accept=""):
        """A story's red writes `test`. Its green, like any other author, finds that done and writes `code`."""
        options = f"--accept {accept}" if accept else ""
        self.turns(**{"red": f"{test}\necho Red.", self.author: f"{test}\n{code}\necho Done.",
                      self.reviewer: f"signal ready 'the discount grows' {options}; echo Fine."})
