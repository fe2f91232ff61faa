"""What a large text costs, whatever its shape: a request, an agent's answer, a story and an issue."""
import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.rows import Row, duration
from benchmarks.world import BOTTEGA, PLAN, World, say, scratch_world

MOST_SECONDS, MOST_MEBIBYTES = 2, 128
SHAPES = {"prose": "Some words, *in a row*, that make a sentence.\nAnd one more line of them.\n\n",
          "one line": "word ", "short lines": "a\n", "a list": "- a\n", "checkboxes": "- [ ] a\n", "headings": "# a\n",
          "backticks": "`a` ``b ", "CJK": "漢字と仮名の文章です。\n"}
Costs = dict[str, tuple[float, float]]


def text_file(world: World, text: str) -> Path:
    (world.root / "text.md").write_text(text)
    return world.root / "text.md"


def whole_task(world: World, request: str) -> Costs:
    go: list[str | Path] = [BOTTEGA, "go", "--request-file", text_file(world, request), "--yes", "--pr"]
    costs = {"`go --pr`": world.time_and_memory(go)}
    task = world.json("list")[0]["id"]
    for command in (["show", task], ["list"], ["status"], ["report", task]):
        costs[f"`{command[0]}`"] = world.time_and_memory([BOTTEGA, *command])
    return costs


def as_request(world: World, text: str) -> Costs:
    costs = whole_task(world, text)
    new: list[str | Path] = [BOTTEGA, "new", "--title", "Other", "--request-file", text_file(world, text)]
    costs["`new`"] = world.time_and_memory(new)
    costs["`plan`"] = world.time_and_memory([BOTTEGA, "plan", "other"])
    return costs


def as_plan(world: World, text: str) -> Costs:
    world.script("planner", say(PLAN.replace("Work.", f"Work.\n\n{text}")))
    return whole_task(world, "Do the work.")


def as_review(world: World, text: str) -> Costs:
    world.script("reviewer", "signal ready", say(text))
    return whole_task(world, "Do the work.")


def as_story(world: World, text: str) -> Costs:
    feature = world.stage / "notes.feature"
    feature.write_text("@R-01\nFeature: Notes\n  Scenario: Add\n    When I add a note\n    Then it is listed\n")
    sections = {"Actor": "Writer", "Goal": "Notes", "Action": "Add", "User story": "As a writer, I want notes.",
                "Business rules": "- R-01: A note stays."}
    world.script("impact-map", say("".join(f"## {title}\n{body}\n\n" for title, body in sections.items())))
    world.script("spec-generate", f"leave {feature}", say("Written."))
    world.script("spec-review", "signal ready", say("Fine."))
    run: list[str | Path] = [BOTTEGA, "atdd", "run", "--story-file", text_file(world, text)]
    return {"`atdd run`": world.time_and_memory(run, code=4)}


def as_issue(world: World, text: str) -> Costs:
    world.script("generate-spec", say("The spec."))
    world.script("implement", "edit", say("Built."))
    world.script("review", "signal ready", say("It works."))
    issue = world.run(BOTTEGA, "campaign", "add", "--title", "Work").strip()
    # No command of bottega's files so long an issue, but a tracker may hold one.
    with closing(sqlite3.connect(world.repo / ".git/bottega/local.db")) as database, database:
        database.execute("UPDATE issues SET body = ?", [text])
    world.run(BOTTEGA, "campaign", "init-task", issue, "--waive-prp")
    return {"`campaign run`": world.time_and_memory([BOTTEGA, "campaign", "run"], code=4)}


def costliest(what: str, size: int, measure: Callable[[World, str], Costs]) -> Row:
    """Of all shapes and commands, the slowest and the largest."""
    costs = {}
    for shape, unit in SHAPES.items():
        with scratch_world() as world:
            (world.repo / "bottega.json").write_text(json.dumps({"test_cmd": "true"}))
            for command, cost in measure(world, unit * (size // len(unit.encode()))).items():
                costs[f"{command}, {shape}"] = cost
    seconds, slowest = max((cost[0], name) for name, cost in costs.items())
    mebibytes, largest = max((cost[1], name) for name, cost in costs.items())
    return Row(what, f"{duration(seconds)} ({slowest}), {mebibytes:.0f} MiB ({largest})", "",
               f"{MOST_SECONDS} s, {MOST_MEBIBYTES} MiB", seconds <= MOST_SECONDS and mebibytes <= MOST_MEBIBYTES)


def texts() -> Iterator[Row]:
    yield costliest("a request of 8 MB", 8_000_000, as_request)
    yield costliest("a plan of 4 MB", 4_000_000, as_plan)
    yield costliest("a review of 4 MB", 4_000_000, as_review)
    yield costliest("a story of 4 MB", 4_000_000, as_story)
    yield costliest("a campaign's issue of 4 MB", 4_000_000, as_issue)
