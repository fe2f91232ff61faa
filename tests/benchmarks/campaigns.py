"""How closely a campaign follows its ideal schedule."""
import json
import math
from collections.abc import Iterator

from benchmarks.rows import Row, against
from benchmarks.world import BOTTEGA, World, say, scratch_world

LEAVES, JOBS, SECONDS = 200, 16, 5


def designed_campaign(world: World, leaves: int, leaf_seconds: int = 0, delivery: str = "direct") -> str:
    """The root of a campaign that is past its gates, and will split into independent leaves."""
    children = world.stage / "children.json"
    children.write_text(json.dumps([{"title": f"Leaf {number}", "description": "Build it."}
                                    for number in range(leaves)]))
    for role in ("generate-design", "create-prp", "refine-design"):
        world.script(role, say("The document."))
    world.script("to-issues", f"leave {children}", say("Split."))
    world.script("generate-spec", f"sleep {leaf_seconds}", say("The spec."))
    world.script("implement", f"sleep {leaf_seconds}", "edit", say("Built."))
    world.script("review", f"sleep {leaf_seconds}", "signal ready", say("It works."))
    (world.repo / "bottega.json").write_text(json.dumps({"test_cmd": "true"}))
    (world.root / "brief.md").write_text("Build it all.\n")
    world.run("git", "push", "-q", "origin", "main:target")
    autonomy = "unattended" if delivery == "direct" else "wave"
    root = world.run(BOTTEGA, "campaign", "start", "--title", "All", "--brief", world.root / "brief.md",
                     "--autonomy", autonomy, "--delivery", delivery, "--target", "target").strip()
    for step in ("create-prp", "refine-design"):
        world.run(BOTTEGA, "campaign", "run", code=4)
        world.run(BOTTEGA, "campaign", "complete", root, "--step", step)
    return root


def campaign() -> Iterator[Row]:
    with scratch_world() as world:
        designed_campaign(world, LEAVES, SECONDS)
        seconds = world.time([BOTTEGA, "campaign", "run", "--jobs", str(JOBS)], code=4)
        landed = world.run("git", "ls-tree", "--name-only", "target", cwd=world.root / "origin.git").count("work-")
        if landed != LEAVES:
            raise RuntimeError(f"only {landed} leaves landed")
        ideal = math.ceil(3 * LEAVES / JOBS) * SECONDS
        yield against(f"a campaign of {LEAVES} leaves, `--jobs {JOBS}`", seconds, "the ideal schedule", ideal, 1.25)
