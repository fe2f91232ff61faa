"""What an agent's output costs."""
import json
import shutil
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.rows import Row, against, duration, memory
from benchmarks.world import BOTTEGA, BUILD, PEER, PEER_FLAGS, PLAN, World, say, scratch_world

SIZE = 200_000_000
PATIENCE = 60
RECORDINGS = Path(__file__).resolve().parents[1] / "recordings/claude"


def write_stream(file: Path) -> None:
    """The messages and tool results that the real Claude Code printed, over and over."""
    events = [json.loads(line) for recording in sorted(RECORDINGS.glob("*.jsonl"))
              for line in recording.read_text().splitlines() if line.startswith("{")]
    turns = [event for event in events if event["type"] in ("assistant", "user")]
    for turn in turns:
        if "model" in turn["message"]:
            turn["message"]["model"] = "model"
    block = "".join(json.dumps(turn, separators=(",", ":")) + "\n" for turn in turns)
    file.write_text(block * (SIZE // len(block) + 1))


def plan_over(world: World, file: Path, times: int = 1) -> tuple[float, float]:
    """The time and memory of a whole `bottega plan` whose agent prints the file."""
    world.script("planner", *[f"print {file}"] * times, say(PLAN))
    task = world.new_task()
    cost = world.time_and_memory([BOTTEGA, "plan", task["id"]])
    runs = Path(task["task_dir"]) / "runs"
    if (runs / "001-planner/events.jsonl").stat().st_size < file.stat().st_size * times:
        raise RuntimeError("the receipt lacks some of the output")
    shutil.rmtree(runs)
    return cost


def peer_over(world: World, what: str, file: Path) -> Iterator[Row]:
    if not PEER:
        return
    world.script("peer", f"print {file}", say("Done."))
    command = ["timeout", "--signal=KILL", str(PATIENCE), PEER, *PEER_FLAGS, "Work"]
    began = time.monotonic()
    try:
        seconds, mebibytes = world.time_and_memory(command)
    except RuntimeError:
        if time.monotonic() - began < PATIENCE:
            raise
        yield Row(f"ralphy: {what}", f"unfinished at {PATIENCE} s")
    else:
        yield Row(f"ralphy: {what}", f"{duration(seconds)}, {mebibytes:.0f} MiB")


def output() -> Iterator[Row]:
    with scratch_world() as world:
        stream, line = world.root / "stream.jsonl", world.root / "line.jsonl"
        write_stream(stream)
        # With a key, all output is searched for it.
        world.env["ANTHROPIC_API_KEY"] = "sk-dummy-" + "0123456789" * 9
        bare, own, peaks = zip(*[(world.time([BUILD / "tests/bare_parse", stream]), *plan_over(world, stream))
                                 for _ in range(5)])
        yield against("200 MB of output", statistics.median(own), "a bare parse", statistics.median(bare), 1.5)
        yield memory("200 MB of output", max(peaks), 24)
        # Between two runs of the same size, the peak differs by up to half a MiB.
        yield memory("2 GB of output", plan_over(world, stream, times=10)[1], max(peaks) + 0.5)
        yield from peer_over(world, "200 MB of output", stream)

        line.write_text(json.dumps({"type": "user", "message": {"content": "x" * SIZE}}) + "\n")
        yield memory("one 200 MB line", plan_over(world, line)[1], 64)
        yield from peer_over(world, "one 200 MB line", line)
