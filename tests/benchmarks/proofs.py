"""What proving costs: runs of the suite, and reading its results."""
import json
import shutil
from collections.abc import Iterator

from benchmarks.rows import Row, against, duration, memory
from benchmarks.world import BOTTEGA, World, medians, say, scratch_world

RESULTS = 100_000
SUITE = 'echo >> "$BENCH_STAGE/suite"; for t in tests/*; do sh -e "$t" || exit 1; done'
WORK = (("code alone", "touch feature", 1), ("code and a new test", "touch a; echo 'test -e a' > tests/a.sh", 3),
        ("code, an old test and a steering file", "touch b Makefile; echo 'test -e b' >> tests/old.sh", 3))
SETUP_SECONDS, SUITE_SECONDS = 1, 1
# Less than a setup, so that a task which waits for any step of the clean run is over its bound.
MARGIN_SECONDS = 0.6
MANY_FILES = 20_000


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


def suite_runs_of_prove() -> Iterator[Row]:
    for what, change, after_the_base in WORK[:2]:
        with scratch_world() as world:
            commit(world, {"test_cmd": SUITE})
            world.run("sh", "-ec", change)
            world.run(BOTTEGA, "prove")
            runs, most = len((world.stage / "suite").read_text()), after_the_base + 1
            yield Row(f"suite runs of `prove`, with the base's: {what}", str(runs), "", str(most), runs <= most)


def clean_run_beside_the_reviewer() -> Iterator[Row]:
    """The reviewer takes as long as the clean run, and the base is run while the task is planned."""
    review_seconds = SETUP_SECONDS + SUITE_SECONDS
    with scratch_world() as world:
        # The setup installs something, since a test checkout with nothing to keep is not reused.
        (world.repo / ".gitignore").write_text("installed\n")
        commit(world, {"setup_cmd": f"sleep {SETUP_SECONDS}; touch installed", "test_cmd": f"sleep {SUITE_SECONDS}"})
        world.script("reviewer", f"sleep {review_seconds}", "signal ready", say("It works."))
        [seconds] = medians(3, lambda: world.time([BOTTEGA, "run", world.approved_task()["id"]]))
    baseline = SUITE_SECONDS + review_seconds
    yield against(f"a task with a {SETUP_SECONDS} s setup, a {SUITE_SECONDS} s suite and a {review_seconds} s review",
                  seconds, "one suite run and the review", baseline, (baseline + MARGIN_SECONDS) / baseline)


def many_files() -> Iterator[Row]:
    with scratch_world(MANY_FILES) as world:
        commit(world, {"test_cmd": "true"})

        def prove() -> float:
            with open(world.repo / "feature", "a") as feature:
                feature.write("Each proof is of a new tree.\n")
            return world.time([BOTTEGA, "prove"])

        def clone() -> float:
            seconds = world.time(["git", "clone", "-q", world.root / "origin.git", world.root / "clone"])
            shutil.rmtree(world.root / "clone")
            return seconds

        proving, cloning = medians(3, prove, clone)
    yield against(f"all of `bottega prove`, {MANY_FILES:,} files", proving, "`git clone`", cloning)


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
    yield from suite_runs_of_prove()
    yield from clean_run_beside_the_reviewer()
    yield from many_files()
    yield from many_results()
