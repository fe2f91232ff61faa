"""What looking at many tasks or nodes costs. They are copies of ones that really ran to their end."""
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.campaigns import designed_campaign
from benchmarks.rows import Row, against
from benchmarks.world import BOTTEGA, Command, World, medians, scratch_world

FEW, MANY = 1_000, 10_000
FAN_OUT = 100


def add_tasks(world: World, count: int) -> None:
    task = world.approved_task()
    world.run(BOTTEGA, "run", task["id"])
    original = Path(task["task_dir"])
    files = {name: (original / name).read_text() for name in ("journal.jsonl", "state.json", "task.md")}
    for number in range(1, count):
        # Of the same length, since the view records the journal's size.
        copy = original.with_name(f"{task['id'][:-4]}{number:04}")
        copy.mkdir()
        for name, text in files.items():
            (copy / name).write_text(text.replace(task["id"], copy.name))


def add_nodes(world: World, count: int) -> None:
    """Trees of a root and its leaves, FAN_OUT nodes in each."""
    designed_campaign(world, 1)
    world.run(BOTTEGA, "campaign", "run", code=4)
    columns = "title, body, closed, author, labels, milestone, blocked_by, fields"
    with closing(sqlite3.connect(world.repo / ".git/bottega/local.db")) as database, database:
        root, leaf = database.execute(f"SELECT {columns} FROM issues ORDER BY number").fetchall()
        database.execute("DELETE FROM issues")
        insert = f"INSERT INTO issues (number, parent, {columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        for first in range(1000, 1000 + count, FAN_OUT):
            leaves = [str(number) for number in range(first + 1, first + FAN_OUT)]
            fields = {**json.loads(root[-1]), "pipeline.fan_out": json.dumps(leaves)}
            database.execute(insert, (first, "", *root[:-1], json.dumps(fields)))
            database.executemany(insert, [(number, str(first), *leaf) for number in leaves])


def compare(what: str, few: World, many: World, command: Command) -> Row:
    at_few, at_many = medians(7, lambda: few.time(command), lambda: many.time(command))
    row = against(what, at_many, f"at {FEW:,}", at_few, 12)
    row.target += ", and 1 s"
    row.holds = row.holds and at_many < 1
    return row


def listings() -> Iterator[Row]:
    with scratch_world() as few, scratch_world() as many:
        for world, count in ((few, FEW), (many, MANY)):
            add_tasks(world, count)
            add_nodes(world, count)
            listed = len(world.json("list")), len(world.json("campaign", "status"))
            if listed != (count, count):
                raise RuntimeError(f"{listed} are listed, not {count} of each")
        yield compare(f"`list`, {MANY:,} tasks", few, many, [BOTTEGA, "list"])
        # Part of an id, which has to be searched for.
        yield compare(f"`show`, {MANY:,} tasks", few, many, [BOTTEGA, "show", "0500"])
        yield compare(f"`campaign status`, {MANY:,} nodes", few, many, [BOTTEGA, "campaign", "status"])
