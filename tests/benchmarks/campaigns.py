"""What a campaign costs: in time beside its ideal schedule, in runs of the suite, and as it grows."""
import json
import math
import resource
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.rows import Row, against, duration, memory
from benchmarks.world import BOTTEGA, World, say, scratch_world

LEAVES, JOBS, SECONDS, SUITE_SECONDS = 200, 16, 5, 3
COUNTED_SUITE = f'echo >> "$BENCH_STAGE/suites"; sleep {SUITE_SECONDS}'
MOST_CHILDREN = 500


def children_file(folder: Path, count: int) -> Path:
    folder.mkdir(exist_ok=True)
    file = folder / "children.json"
    file.write_text(json.dumps([{"title": f"Piece {number}", "description": "Build it."} for number in range(count)]))
    return file


def script_split(world: World, leaves: int) -> None:
    """The root is the first issue. Past the limit on children, it gets parts that hold the leaves."""
    parts = math.ceil(leaves / MOST_CHILDREN)
    world.script("to-issues", f"leave {children_file(world.stage, leaves // parts)}", say("Split."))
    if parts == 1:
        return
    world.script("to-issues.1", f"leave {children_file(world.stage / 'parts', parts)}", say("Split."))
    for part in range(parts):
        world.script(f"generate-spec.{2 + part}", "signal compound", say("The spec."))


def designed_campaign(world: World, leaves: int, leaf_seconds: int = 0, delivery: str = "direct",
                      suite: str = "true") -> str:
    """The root of a campaign that is past its gates, and will split into independent leaves."""
    for role in ("generate-design", "create-prp", "refine-design"):
        world.script(role, say("The document."))
    script_split(world, leaves)
    world.script("generate-spec", f"sleep {leaf_seconds}", say("The spec."))
    world.script("implement", f"sleep {leaf_seconds}", "edit", say("Built."))
    world.script("review", f"sleep {leaf_seconds}", "signal ready", say("It works."))
    (world.repo / "bottega.json").write_text(json.dumps({"test_cmd": suite}))
    (world.root / "brief.md").write_text("Build it all.\n")
    world.run("git", "push", "-q", "origin", "main:target")
    autonomy = "unattended" if delivery == "direct" else "wave"
    root = world.run(BOTTEGA, "campaign", "start", "--title", "All", "--brief", world.root / "brief.md",
                     "--autonomy", autonomy, "--delivery", delivery, "--target", "target").strip()
    for step in ("create-prp", "refine-design"):
        world.run(BOTTEGA, "campaign", "run", code=4)
        world.run(BOTTEGA, "campaign", "complete", root, "--step", step)
    return root


def run_command(jobs: int = JOBS) -> list[str | Path]:
    return [BOTTEGA, "campaign", "run", "--jobs", str(jobs)]


def require_landed(world: World, leaves: int) -> None:
    landed = world.run("git", "ls-tree", "--name-only", "target", cwd=world.root / "origin.git").count("work-")
    if landed != leaves:
        raise RuntimeError(f"only {landed} of {leaves} leaves landed")


def count(what: str, figure: float, baseline: str, most: int) -> Row:
    return Row(what, f"{figure:.3g}", baseline, str(most), figure <= most)


def lines_in(world: World, name: str) -> int:
    return len((world.stage / name).read_text().splitlines())


def share_of_lane() -> Row:
    with scratch_world() as world:
        designed_campaign(world, 32, suite=COUNTED_SUITE)
        seconds = world.time(run_command(), code=4)
        require_landed(world, 32)
        last_review = [start for role, start in world.take_starts() if role == "review"][31]
        landed_at = (world.root / "origin.git/refs/heads/target").stat().st_mtime - time.time() + time.monotonic()
        share = (landed_at - last_review) / seconds
        return Row("the lane alone, 32 leaves, a 3 s suite", f"{share:.0%}", f"the whole run: {duration(seconds)}",
                   "25%", share <= 0.25)


def suite_runs() -> Row:
    with scratch_world() as world:
        designed_campaign(world, 24, suite=COUNTED_SUITE)
        world.time(run_command(12), code=4)
        require_landed(world, 24)
        return count("suite runs to land 24 leaves", lines_in(world, "suites") - 24, "one by one: 24", 10)


def git_processes() -> Row:
    with scratch_world() as world:
        designed_campaign(world, 20)
        (world.bin / "git").write_text('#!/bin/sh\necho >> "$BENCH_STAGE/gits"; exec /usr/bin/git "$@"\n')
        (world.bin / "git").chmod(0o755)
        world.time(run_command(4), code=4)
        return count("git processes for each leaf", lines_in(world, "gits") / 20, "", 40)


def moving_target() -> Row:
    with scratch_world() as world:
        designed_campaign(world, 1, suite=f"""cd {world.root}/origin.git; echo >> "$BENCH_STAGE/suites"
            tree=$( (git ls-tree target; date "+100644 blob $(git hash-object -w /dev/null)%tbusy%N") | git mktree)
            git update-ref refs/heads/target $(git commit-tree -p target -m Busy $tree)""")
        world.time(run_command(1), code=3)
        return count("suite runs until a leaf parks, if its target always moves", lines_in(world, "suites"), "", 12)


def cpu_for_each_leaf(leaves: int) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime
    # Each leaf adds a file, so the smaller campaign starts with more. Half way, both have as many.
    with scratch_world(160 - leaves // 2) as world:
        designed_campaign(world, leaves)
        before = used()
        world.time(run_command(), code=4)
        spent = used() - before
        require_landed(world, leaves)
        return spent / leaves


def lane() -> Iterator[Row]:
    for measure in (share_of_lane, suite_runs, git_processes, moving_target):
        yield measure()
    yield against("CPU for each of 300 leaves", cpu_for_each_leaf(300), "at 30", cpu_for_each_leaf(30), 1.25)


def campaign() -> Iterator[Row]:
    with scratch_world() as world:
        designed_campaign(world, LEAVES, SECONDS, suite=COUNTED_SUITE)
        seconds = world.time(run_command(), code=4)
        require_landed(world, LEAVES)
        ideal = math.ceil(LEAVES * (3 * SECONDS + SUITE_SECONDS) / JOBS)
        yield against(f"a campaign of {LEAVES} leaves, `--jobs {JOBS}`", seconds, "the ideal schedule", ideal, 1.3)


def thousand() -> Iterator[Row]:
    with scratch_world() as world:
        designed_campaign(world, 1000)
        seconds, mebibytes = world.time_and_memory(["sh", "-c", 'ulimit -n 1024; exec "$@"', "sh", *run_command()], 4)
        require_landed(world, 1000)
        what = "1,000 leaves, under `ulimit -n 1024`"
        yield Row(what, duration(seconds), "", "600 s", seconds <= 600)
        yield memory(what, mebibytes, 64)
