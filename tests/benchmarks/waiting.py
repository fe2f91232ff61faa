"""What a run costs while it has nothing to do."""
import json
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from benchmarks.campaigns import designed_campaign
from benchmarks.rows import Row
from benchmarks.world import BOTTEGA, Command, World, scratch_world

# Polling slows down to its last pace within the first of these. In the second, a watched node has one full turn.
SECONDS_TO_SETTLE, SECONDS_WATCHED = 70, 600


def cpu_seconds(pid: int) -> float:
    """Of a process, the children that it has reaped, and those that still run."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    children = [int(child) for file in Path(f"/proc/{pid}/task").glob("*/children")
                for child in file.read_text().split()]
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK") + sum(map(cpu_seconds, children))


def for_an_agent(world: World) -> Command:
    world.script("implementer", "sleep 3600")
    return [BOTTEGA, "run", world.approved_task()["id"]]


def for_a_usage_limit(world: World) -> Command:
    limit = {"status": "rejected", "resetsAt": int(time.time()) + 3600}
    events = [{"type": "rate_limit_event", "rate_limit_info": limit},
              {"type": "result", "is_error": True, "api_error_status": 429, "result": "The limit is reached."}]
    (world.root / "limit.jsonl").write_text("".join(json.dumps(event) + "\n" for event in events))
    world.script("implementer", f"print {world.root / 'limit.jsonl'}")
    return [BOTTEGA, "run", world.approved_task()["id"], "--wait"]


def for_a_merge(world: World) -> Command:
    designed_campaign(world, 1, delivery="pr")
    return [BOTTEGA, "campaign", "run", "--watch"]


def waiting() -> Iterator[Row]:
    with ExitStack() as stack:
        runs = {}
        for what, prepare, files in (("an agent", for_an_agent, 10), ("a usage limit", for_a_usage_limit, 10),
                                     ("a person's merge, 20,000 files", for_a_merge, 20_000)):
            world = stack.enter_context(scratch_world(files))
            runs[what] = stack.enter_context(world.start(prepare(world)))
            stack.callback(runs[what].terminate)
        time.sleep(SECONDS_TO_SETTLE)
        before = {what: cpu_seconds(run.pid) for what, run in runs.items()}
        time.sleep(SECONDS_WATCHED)
        for what, run in runs.items():
            if run.poll() is not None:
                raise RuntimeError(f"the run that waits for {what} has ended")
            percent = 100 * (cpu_seconds(run.pid) - before[what]) / SECONDS_WATCHED
            yield Row(f"waiting for {what}", f"{percent:.2f}% of a core", "", "0.1%", percent < 0.1)
