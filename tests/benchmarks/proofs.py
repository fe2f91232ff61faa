"""What proving costs: runs of the suite, and reading its results."""
import json
from collections.abc import Iterator

from benchmarks.rows import Row, duration, memory
from benchmarks.world import BOTTEGA, World, medians, scratch_world

RESULTS = 100_000
SUITE = 'echo >> "$BENCH_STAGE/suite"; for t in tests/*; do sh -e "$t" || exit 1; done'
WORK = (("code alone", "touch feature", 1), ("code and a new test", "touch a; echo 'test -e a' > tests/a.sh", 3),
        ("code, an old test and a steering file", "touch b Makefile; echo 'test -e b' >> tests/old.sh", 3))


def commit(world: World, settings: dict[str, str]) -> None:
    (world.repo / "bottega.json").write_text(json.dumps(settings))
    world.run("sh", "-ec", "mkdir tests; echo true > tests/old.sh; git add -A; git commit -qm Tests; git push -q")


def suite_runs() -> Iterator[Row]:
    with scratch_world() as world:
        commit(world, {"test_cmd": SUITE})
        count = world.stage / "suite"
        for what, change, most in WORK:
            task = world.approved_task()
            world.run("sh", "-ec", change, cwd=task["worktree"])
            count.write_text("")
            world.run(BOTTEGA, "run", task["id"])
            runs = len(count.read_text())
            yield Row(f"suite runs after the base's: {what}", str(runs), "", str(most), runs <= most)


def many_results() -> Iterator[Row]:
    with scratch_world() as world:
        cases = "".join(f'<testcase classname="shop.module{number // 50}.CartTest" name="adds_item_number_{number}" '
                        'time="0.001"/>\n' for number in range(RESULTS))
        (world.stage / "report.xml").write_text(f"<testsuite>{cases}</testsuite>")
        commit(world, {"test_cmd": 'cp "$BENCH_STAGE/report.xml" .', "test_report": "report.xml"})
        (world.repo / "feature").touch()
        [seconds] = medians(5, lambda: world.time([BOTTEGA, "prove"]))
        what = f"all of `bottega prove`, {RESULTS:,} results"
        yield Row(what, duration(seconds), "", "1 s", seconds <= 1)
        yield memory(what, world.time_and_memory([BOTTEGA, "prove"])[1], 64)


def proof() -> Iterator[Row]:
    yield from suite_runs()
    yield from many_results()
