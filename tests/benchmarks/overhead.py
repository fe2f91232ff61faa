"""What starting bottega, and one dispatch, cost."""
import json
import statistics
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.rows import Row, against, duration
from benchmarks.world import BOTTEGA, PEER, PEER_FLAGS, World, medians, say, scratch_world

ROUNDS = 20
REFS = 50_000


def start() -> Iterator[Row]:
    with scratch_world() as world:
        # `signal` and `guard` answer only while an agent runs.
        world.script("reviewer", "sleep 600")
        task = world.approved_task()
        run_dir = Path(task["task_dir"]) / "runs/003-reviewer"
        hook_call = world.root / "hook.json"
        hook_call.write_text(json.dumps({"cwd": task["worktree"], "tool_input": {"file_path": "notes.txt"}}))
        with world.start([BOTTEGA, "run", task["id"]]) as run:
            try:
                while not (run_dir / "events.jsonl").exists() and run.poll() is None:
                    time.sleep(0.05)
                world.env["BOTTEGA_RUN_DIR"] = str(run_dir)
                git, *own = medians(200, lambda: world.time(["git", "--version"]),
                                    lambda: world.time([BOTTEGA, "--version"]),
                                    lambda: world.time([BOTTEGA, "signal", run_dir, "ready", "it works"]),
                                    lambda: world.time([BOTTEGA, "guard"], stdin=hook_call))
            finally:
                run.terminate()
        for name, seconds in zip(("--version", "signal", "guard"), own):
            yield against(f"start: `{name}`", seconds, "`git --version`", git, 6)
        if PEER:
            yield Row("ralphy: `--version`", duration(*medians(20, partial(world.time, [PEER, "--version"]))))


def gaps_after(role: str, starts: list[tuple[str, float]]) -> list[float]:
    """From an agent's start to the next one's: all of one dispatch, and the agent's own time."""
    return [later - earlier for (name, earlier), (_, later) in zip(starts, starts[1:]) if name == role]


def peer_dispatch(world: World, peer: str) -> float:
    world.script("peer", "edit", say("Done."))
    (world.repo / "PRD.md").write_text("".join(f"- [ ] Step {number}\n" for number in range(ROUNDS)))
    world.time([peer, *PEER_FLAGS])
    return statistics.median(gaps_after("peer", world.take_starts()))


def dispatch_in(world: World, size: str, most: float) -> Iterator[Row]:
    world.script("reviewer", "signal needs-work", say("Not yet."))
    task = world.approved_task(ROUNDS)
    world.take_starts()
    world.time([BOTTEGA, "run", task["id"]], code=3)
    starts = world.take_starts()
    [status] = medians(40, lambda: world.time(["git", "status"], cwd=Path(task["worktree"])))
    for role, what in (("implementer", "edits"), ("reviewer", "reviews")):
        yield against(f"a dispatch that {what}, {size}", statistics.median(gaps_after(role, starts)),
                      "`git status`", status, most)


def add_refs(world: World) -> None:
    head = world.run("git", "rev-parse", "HEAD").strip()
    folders = ("tags", "remotes/origin", "heads", "tags/builds")
    world.run("git", "update-ref", "--stdin",
              stdin="".join(f"create refs/{folders[number % 4]}/n{number} {head}\n" for number in range(REFS)))


def dispatch_among(files: int, most: float) -> Iterator[Row]:
    with scratch_world(files) as world:
        yield from dispatch_in(world, f"{files:,} files", most)
        planned = world.new_task()
        status, plan = medians(20, lambda: world.time(["git", "status"], cwd=Path(planned["worktree"])),
                               lambda: world.time([BOTTEGA, "plan", planned["id"]]))
        yield against(f"all of `bottega plan`, {files:,} files", plan, "`git status`", status)
        if PEER:
            yield Row(f"ralphy: a dispatch, {files:,} files", duration(peer_dispatch(world, PEER)))
        add_refs(world)
        yield from dispatch_in(world, f"{files:,} files, {REFS:,} loose refs", most)
        world.run("git", "pack-refs", "--all")
        yield from dispatch_in(world, f"{files:,} files, {REFS:,} packed refs", most)


def dispatch() -> Iterator[Row]:
    yield from dispatch_among(20_000, 2.5)
    yield from dispatch_among(10, 16)
