"""What the floors `reach` and `mutants` cost."""
import itertools
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.rows import Row, against, duration, memory
from benchmarks.world import BOTTEGA, World, medians, scratch_world

STRYKER = Path(__file__).parents[1] / "stryker/node_modules"
TEST_FILES, SUITE_SECONDS = 10, 5
# Each proof is of a function that no earlier one has seen, so no result of a mutant is reused.
SERIALS = itertools.count(100)

BUSY_PYTHON = """import time, unittest
class Old(unittest.TestCase):
    def test_old(self):
        end = time.process_time() + {seconds}
        while time.process_time() < end:
            pass
"""
PYTHON_CODE = """def refund(kg, is_express):
    if kg > {serial}:
        return 50
    amount = kg * 2
    if is_express:
        amount += 5
    return amount
"""
PYTHON_TESTS = """import unittest, shop
class Refund(unittest.TestCase):
    def test_refund(self):
        self.assertEqual([shop.refund(3, False), shop.refund(3, True), shop.refund(999, True)], [6, 11, 50])
"""
BUSY_SCRIPT = """import {{ fee }} from "./shop.js";
it("is old", () => {{
  for (const end = Date.now() + {milliseconds}; Date.now() < end;) fee(1);
}});
"""
OLD_SCRIPT = "export const fee = (kg) => kg;\n"
SCRIPT_CODE = """export function refund(kg, isExpress) {{
  if (kg > {serial}) return 50;
  let amount = kg * 2;
  if (isExpress && kg > 1) amount += 5;
  return amount;
}}
export function label(name, kg) {{
  const unit = kg >= 1000 ? "t" : "kg";
  return `${{name.trim()}}: ${{refund(kg, false) + {serial} - {serial}}} ${{unit}}`;
}}
"""
SCRIPT_TESTS = """import { label, refund } from "./shop.js";
it("refunds", () => expect([refund(3, false), refund(3, true), refund(999, true)]).toEqual([6, 11, 50]));
it("labels", () => expect([label(" a ", 3), label("b", 2000)]).toEqual(["a: 6 kg", "b: 50 t"]));
"""


def commit(world: World, files: dict[str, str], **settings: object) -> None:
    for name, text in {**files, "bottega.json": json.dumps(settings)}.items():
        (world.repo / name).write_text(text)
    world.run("sh", "-ec", "git add -A; git commit -qm Tests; git push -q")


def prove_change(world: World, files: dict[str, str]) -> float:
    serial = next(SERIALS)
    for name, text in files.items():
        (world.repo / name).write_text(text.format(serial=serial) if "{serial}" in text else text)
    return world.time([BOTTEGA, "prove"])


def warm_proof(what: str, command: str) -> Row:
    with scratch_world() as world:
        old = BUSY_PYTHON.format(seconds=SUITE_SECONDS / TEST_FILES)
        commit(world, {"shop.py": "", ".gitignore": "__pycache__\n",
                       **{f"test_{number}.py": old for number in range(TEST_FILES)}}, test_cmd=command)
        change = {"shop.py": PYTHON_CODE, "test_refund.py": PYTHON_TESTS}
        prove_change(world, change)
        proof, plain = medians(3, lambda: prove_change(world, change), lambda: world.time(["sh", "-c", command]))
    return against(f"a warm `prove` of a new function and its test, {what}", proof, "one run of the suite", plain, 4)


def runs_without_changed_code() -> Row:
    with scratch_world() as world:
        commit(world, {"shop.py": "fee = len\n"}, test_cmd='echo >> "$BENCH_STAGE/suite"; python3 -B -m shop')
        prove_change(world, {"shop.py": "fee = len  # By the letter.\n", "rates.lua": "return {}\n"})
        runs = len((world.stage / "suite").read_text())
    return Row("suite runs of `prove`, with the base's: a comment, and code in another language", str(runs), "", "2",
               runs <= 2)


def beside_stryker(test_jobs: int) -> Iterator[Row]:
    """What the two floors take is how much longer a proof is with them than with the code listed as untested."""
    old = BUSY_SCRIPT.format(milliseconds=SUITE_SECONDS * 1000 // TEST_FILES // 2)
    files = {"shop.js": OLD_SCRIPT, "package.json": '{"type": "module"}', ".gitignore": "node_modules\n",
             "vitest.config.js": "export default { test: { globals: true } };\n",
             **{f"old{number}.test.js": old for number in range(TEST_FILES)}}
    change = {"shop.js": OLD_SCRIPT + SCRIPT_CODE, "refund.test.js": SCRIPT_TESTS}
    with scratch_world() as world, scratch_world() as exempt:
        for one, untested in ((world, []), (exempt, ["shop.js"])):
            commit(one, files, test_cmd=f"{STRYKER}/.bin/vitest run", test_jobs=test_jobs, untested=untested)
            prove_change(one, change)
        (world.repo / "node_modules").symlink_to(STRYKER)
        stryker = [str(STRYKER / ".bin/stryker"), "run", "--testRunner", "vitest", "--reporters", "clear-text",
                   "--concurrency", "2", "--mutate", "shop.js:2-11"]
        whole, without, theirs = medians(3, lambda: prove_change(world, change), lambda: prove_change(exempt, change),
                                         lambda: world.time(stryker))
    added = max(whole - without, 0)
    what = "what `reach` and `mutants` add to `prove`, ten new lines under vitest"
    if test_jobs == 1:
        yield against(f"{what}, one run at a time", added, "Stryker", theirs)
    else:
        yield against(what, added, "Stryker", theirs, 0.5)
        yield against("all of that `prove`", whole, "Stryker", theirs)


def large_changes() -> Iterator[Row]:
    function = "def fee{0}(kg):\n    if kg > {0}:\n        return 50\n    return kg + 1\n"
    for files, functions in ((1000, 25), (1, 14_000), (5000, 25)):
        with scratch_world() as world:
            commit(world, {"test_old.py": "print(1)\n"}, test_cmd="python3 -B test_old.py")
            for number in range(files):
                text = "".join(function.format(number * functions + index) for index in range(functions))
                (world.repo / f"module{number}.py").write_text(text)
            seconds, mebibytes = world.time_and_memory([BOTTEGA, "prove"], code=3)
        what = f"all of `bottega prove`, {files * functions * 4:,} new lines, {functions:,} functions a file"
        row = memory(what, mebibytes, 256)
        row.measured = f"{duration(seconds)}, {row.measured}"
        yield row


def reach() -> Iterator[Row]:
    yield warm_proof("under pytest", "python3 -m pytest -q")
    yield warm_proof("where the runner cannot be asked for some tests", "python3 -I -m unittest discover")
    yield runs_without_changed_code()
    yield from large_changes()
    if STRYKER.exists():
        yield from beside_stryker(test_jobs=0)
        yield from beside_stryker(test_jobs=1)
    else:
        print("note: Stryker is not installed, so there are no rows for it", file=sys.stderr)
