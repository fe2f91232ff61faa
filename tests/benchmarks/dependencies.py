"""What a project's dependencies cost: the disk that finished tasks hold, and the wait for setup."""
import json
import time
from collections.abc import Iterator

from benchmarks.proofs import commit
from benchmarks.rows import Row, against
from benchmarks.world import BOTTEGA, PLAN, medians, say, scratch_world

TASKS, JOBS, MEGABYTES, MOST_MEGABYTES = 30, 4, 200, 1000
SETUP_SECONDS, PLAN_SECONDS, SUITE_SECONDS = 2, 3, 1
# Less than a setup, so that a task which waits for one setup after another is over its bound.
MARGIN_SECONDS = 1.5


def finished_tasks() -> Iterator[Row]:
    with scratch_world() as world:
        (world.repo / ".gitignore").write_text("deps/\n")
        commit(world, {"setup_cmd": f"mkdir deps; head -c {MEGABYTES}MB /dev/zero > deps/library",
                       "test_cmd": "test -s deps/library"})
        for number in range(TASKS):
            world.run(BOTTEGA, "go", f"Work {number}", "--quick", "--pr", "--later")
        world.run(BOTTEGA, "run", "--all", "--jobs", str(JOBS), code=4)
        if sum(task["pushed"] for task in json.loads(world.run(BOTTEGA, "list", "--json"))) != TASKS:
            raise RuntimeError("not every task was pushed")
        held = int(world.run("du", "-s", "--block-size=1MB", world.root).split()[0])
    yield Row(f"disk held after {TASKS} finished tasks, with {MEGABYTES} MB of dependencies each", f"{held} MB",
              f"their dependencies: {TASKS * MEGABYTES} MB", f"{MOST_MEGABYTES} MB", held <= MOST_MEGABYTES)


def setup_beside_the_planner() -> Iterator[Row]:
    """Up to the implementer's start, on a base that has not been tested yet."""
    def wait(flag: str) -> float:
        with scratch_world() as world:
            commit(world, {"setup_cmd": f"sleep {SETUP_SECONDS}", "test_cmd": f"sleep {SUITE_SECONDS}"})
            world.script("planner", f"sleep {PLAN_SECONDS}", say(PLAN))
            began = time.monotonic()
            world.run(BOTTEGA, "go", "Do the work.", flag)
            return dict(world.take_starts())["implementer"] - began

    planned, quick = medians(1, lambda: wait("--yes"), lambda: wait("--quick"))
    what = f"until the implementer starts: a {SETUP_SECONDS} s setup, a {SUITE_SECONDS} s suite"
    base = SETUP_SECONDS + SUITE_SECONDS
    yield against(f"{what}, a {PLAN_SECONDS} s planner", planned, "the planner", PLAN_SECONDS,
                  (PLAN_SECONDS + MARGIN_SECONDS) / PLAN_SECONDS)
    yield against(f"{what}, `--quick`", quick, "the base's setup and suite", base, (base + MARGIN_SECONDS) / base)


def dependencies() -> Iterator[Row]:
    yield from setup_beside_the_planner()
    yield from finished_tasks()
