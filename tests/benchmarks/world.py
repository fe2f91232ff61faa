"""A scratch home and repository with an instant agent, and ways to measure commands there."""
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

BUILD = Path(os.environ.get("BOTTEGA", Path(__file__).resolve().parents[2] / "build/bin/bottega")).parents[1]
BOTTEGA = BUILD / "bin/bottega"
PEER = shutil.which("ralphy")
PEER_FLAGS = ("--claude", "--fast", "--no-commit", "--no-browser")
PLAN = "\n\n".join(["## Overview", "Work.", "## Implementation Plan", "Do it.", "## Testing Strategy", "### Manual QA",
                    "Run it.", "## To-Do List", "- [ ] Do it", "## Project Docs Update", "None."])
Command = Sequence[str | Path]


def say(text: str) -> str:
    return f"say {json.dumps(text)}"


class World:
    def __init__(self, root: Path, files: int) -> None:
        self.root, self.repo, self.stage, self.bin = root, root / "repo", root / "stage", root / "bin"
        self.data = root / "home/.local/share/bottega"
        config = root / "home/.config/bottega/config.json"
        for directory in (self.repo, self.stage, self.bin, config.parent):
            directory.mkdir(parents=True)
        (self.bin / "claude").symlink_to(BUILD / "tests/bench_agent")
        if node := shutil.which("node"):
            (self.bin / "node").symlink_to(node)
        self.env = {"HOME": str(root / "home"), "PATH": f"{self.bin}:/usr/bin:/bin", "LANG": "C.UTF-8",
                    "BENCH_STAGE": str(self.stage), "GIT_CONFIG_NOSYSTEM": "1"}
        (root / "home/.gitconfig").write_text("[user]\nname = Bench\nemail = bench@example.invalid\n[gc]\nauto = 0\n")
        config.write_text(json.dumps({
            "profiles": {"main": {"harness": "claude", "model": "model", "effort": "high"}},
            "roles": dict.fromkeys(("planner", "implementer", "reviewer"), "main")}))
        self.script("planner", say(PLAN))
        self.script("implementer", "edit", say("Implemented."))
        self.script("reviewer", "signal ready", say("It works."))
        self.make_repository(files)

    def make_repository(self, files: int) -> None:
        for number in range(files):
            file = self.repo / f"src/{number // 1000}/{number // 20 % 50}/{number}.txt"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(f"line {number}\n" * 100)
        self.run("git", "init", "-q", "-b", "main")
        self.run("git", "add", "-A")
        self.run("git", "commit", "-qm", "First")
        self.run("git", "repack", "-adq")
        self.run("git", "clone", "-q", "--bare", ".", self.root / "origin.git")
        self.run("git", "remote", "add", "origin", self.root / "origin.git")
        self.run("git", "push", "-qu", "origin", "main")

    def script(self, role: str, *orders: str) -> None:
        """See agent.cpp."""
        (self.stage / role).write_text("".join(f"{order}\n" for order in orders))

    def run(self, *command: str | Path, code: int = 0, stdin: str = "", cwd: Path | None = None) -> str:
        done = subprocess.run(command, cwd=cwd or self.repo, env=self.env, input=stdin, capture_output=True, text=True)
        if done.returncode != code:
            raise RuntimeError(f"{command} exited with {done.returncode}:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
        return done.stdout

    def json(self, *words: str | Path) -> Any:
        return json.loads(self.run(BOTTEGA, *words, "--json"))

    def new_task(self) -> Any:
        return self.json("new", "--title", "Work", "--request", "Do the work.")

    def approved_task(self, rounds: int = 1) -> Any:
        task = self.new_task()
        self.run(BOTTEGA, "plan", task["id"])
        self.run(BOTTEGA, "approve", task["id"], "--rounds", str(rounds))
        return task

    def start(self, command: Command) -> subprocess.Popen[bytes]:
        return subprocess.Popen(command, cwd=self.repo, env=self.env, stdin=subprocess.DEVNULL,
                                stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def time(self, command: Command, code: int = 0, cwd: Path | None = None, stdin: Path | None = None) -> float:
        """Seconds from its start to its exit. Popen would add its own millisecond, which flatters every ratio."""
        program = shutil.which(command[0], path=self.env["PATH"]) or command[0]
        with (chdir(cwd or self.repo), open(stdin or os.devnull) as source, open(os.devnull, "w") as sink,
              open(self.root / "stderr", "w") as errors):
            streams = [(os.POSIX_SPAWN_DUP2, file.fileno(), fd) for fd, file in enumerate((source, sink, errors))]
            began = time.perf_counter()
            child = os.posix_spawn(program, [str(word) for word in command], self.env, file_actions=streams)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            seconds = time.perf_counter() - began
        if status != code:
            raise RuntimeError(f"{command} exited with {status}:\n{(self.root / 'stderr').read_text()[-2000:]}")
        return seconds

    def time_and_memory(self, command: Command, code: int = 0) -> tuple[float, float]:
        """Also the peak resident MiB of its largest process. A child of Python would count Python's."""
        report = self.root / "memory"
        seconds = self.time(["/usr/bin/time", "--quiet", "-f", "%M", "-o", report, *command], code)
        return seconds, int(report.read_text()) / 1024

    def take_starts(self) -> list[tuple[str, float]]:
        """The role and time of each agent's start since the last call."""
        log = self.stage / "starts"
        lines = [line.split() for line in log.read_text().splitlines()]
        log.unlink()
        return [(role, int(nanoseconds) / 1e9) for role, nanoseconds in lines]


@contextmanager
def scratch_world(files: int = 10) -> Iterator[World]:
    with tempfile.TemporaryDirectory(prefix="bottega-bench-") as root:
        yield World(Path(root).resolve(), files)


def medians(times: int, *measures: Callable[[], float]) -> list[float]:
    """The measures take turns, so that a busy moment hits them alike. A first round warms the caches."""
    rounds = [[measure() for measure in measures] for _ in range(times + 1)]
    return [statistics.median(samples) for samples in zip(*rounds[1:])]
