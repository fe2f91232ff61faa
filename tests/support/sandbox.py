"""A scratch home, repository and origin in which a test runs the built program."""
import json
import os
import re
import shlex
import shutil
import socket
import sqlite3
import subprocess
import tempfile
import time
import unittest
import zlib
from contextlib import closing
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
BOTTEGA = Path(os.environ.get("BOTTEGA", TESTS.parent / "build/bin/bottega")).resolve()
SKIPPING_BOTTEGA = BOTTEGA.parent.parent / "tests/skipping_bottega"
WITHOUT_NAMESPACES = "bwrap --dev-bind / / --unshare-user --disable-userns --cap-drop ALL"

PLAN = """## Overview

Notes can be listed.

## Implementation Plan

Add `list.txt`.

## Testing Strategy

### Manual QA

Read `list.txt`.

## To-Do List

- [ ] Add the list
- [ ] Try it

## Project Docs Update

None.
"""

QUESTIONS = "## Questions for you\n\n1. Newest first, or by name?\n"


def say(text):
    """A turn whose final message is `text`."""
    return f"printf %s {shlex.quote(text)}"


def act(command, words="", tokens=0):
    """Part of a turn, which reports words and then a command as Claude Code does."""
    content = [{"type": "text", "text": words}] * bool(words)
    content.append({"type": "tool_use", "name": "Bash", "input": {"command": command}})
    message = {"id": command, "content": content, "usage": {"input_tokens": tokens}}
    return f"printf '%s\\n' {shlex.quote(json.dumps({'type': 'assistant', 'message': message}))} >&3"


def until(name):
    """Part of a turn or a test command, which waits for the file $STAGE/name."""
    return f'until [ -e "$STAGE/{name}" ]; do sleep 0.05; done'


def usage_limit(seconds):
    """A turn that reports a limit, and leaves its reset time in $STAGE/reset."""
    return f"""reset=$(($(date +%s) + {seconds})); echo $reset > "$STAGE/reset"
printf '{{"type":"rate_limit_event","rate_limit_info":{{"status":"rejected","resetsAt":%s}}}}\\n' $reset >&3
echo '{{"type":"result","is_error":true,"api_error_status":429,"result":"You have hit your limit"}}' >&3
exit 1"""


OVERLOADED = """echo '{"type":"result","is_error":true,"api_error_status":529,"result":"Overloaded"}' >&3; exit 1"""
NO_CREDIT = """echo '{"type":"assistant","error":"billing_error","message":{"content":[]}}' >&3
echo '{"type":"result","is_error":true,"api_error_status":400,"result":"Credit balance is too low"}' >&3; exit 1"""
IMPLEMENT = "echo milk > list.txt; tick; echo Implemented."
READY = "signal ready 'it works'; echo 'I ran it and it works.'"
NEEDS_WORK = "signal needs-work 'it is empty'; echo 'The list is empty.'"
MERGE = "signal ready 'sound'; echo 'Merge.'"


def skip(reason):
    """Skips the test, unless this is CI."""
    if os.environ.get("BOTTEGA_TEST_NO_SKIPS"):
        raise AssertionError(f"CI may not skip: {reason}")
    raise unittest.SkipTest(reason)


def memory_folder():
    """A folder in memory, in which git runs faster than on a disk. None if there is no roomy one that runs programs."""
    try:
        state = os.statvfs("/dev/shm")
    except OSError:
        return None
    is_fit = state.f_bavail * state.f_frsize > 4 << 30 and not state.f_flag & os.ST_NOEXEC
    return "/dev/shm" if is_fit else None


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def write_script(path, shell):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{shell}\n")
    path.chmod(0o755)


class Sandbox(unittest.TestCase):
    """Agents are turns of shell, run by stand_in_claude.sh. See `turns`."""

    trunk = "main"
    folder = "notes"
    init_flags = ()
    parent = memory_folder()
    stage_folder = "stage"
    maxDiff = None

    def setUp(self):
        self.root = Path(tempfile.mkdtemp(prefix="bottega-test-", dir=self.parent)).resolve()
        self.addCleanup(shutil.rmtree, self.root, ignore_errors=True)
        self.home, self.stage, self.bin = self.root / "home", self.root / self.stage_folder, self.root / "bin"
        self.repo, self.origin = self.root / self.folder, self.root / "origin.git"
        self.front, self.stderrs = [], []
        self.data = self.home / ".local/share/bottega"
        self.config = self.home / ".config/bottega/config.json"
        for directory in (self.config.parent, self.root / "tmp", self.stage / "turns", self.bin):
            directory.mkdir(parents=True)
        (self.bin / "claude").symlink_to(TESTS / "support/stand_in_claude.sh")
        (self.home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
        self.env = {"HOME": str(self.home), "PATH": f"{self.bin}:/usr/bin:/bin", "LANG": "C.UTF-8",
                    "TMPDIR": str(self.root / "tmp"), "STAGE": str(self.stage), "GIT_CONFIG_NOSYSTEM": "1"}
        self.git("init", "-q", "--bare", "-b", self.trunk, *self.init_flags, self.origin, cwd=self.root)
        self.git("init", "-q", "-b", self.trunk, *self.init_flags, self.repo, cwd=self.root)
        self.git("remote", "add", "origin", self.origin)
        self.commit({"README.md": "Notes.\n"})
        self.configure()
        self.turns(planner=say(PLAN), implementer=IMPLEMENT, reviewer=READY, judge=MERGE)

    # Setting the scene

    def configure(self, roles=("planner", "implementer", "reviewer", "judge"), **profile):
        profile = {"harness": "claude", "model": "claude-opus-5-5", "effort": "high", **profile}
        self.config.write_text(json.dumps(
            {"schema_version": 1, "profiles": {"main": profile}, "roles": dict.fromkeys(roles, "main")}))

    def add_to_config(self, **keys):
        self.config.write_text(json.dumps({**json.loads(self.config.read_text()), **keys}))

    def turns(self, **by_role):
        """Scripts each role with one turn, or with a list whose last turn repeats."""
        for role, turns in by_role.items():
            for old in (self.stage / "turns").glob(f"{role}.*"):
                old.unlink()
            for number, turn in enumerate([turns] if isinstance(turns, str) else turns, 1):
                (self.stage / f"turns/{role}.{number}").write_text(turn + "\n")

    def git(self, *args, cwd=None):
        done = subprocess.run(["git", *map(str, args)], cwd=cwd or self.repo, env=self.env,
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, f"git {args}: {done.stderr}")
        return done.stdout.strip()

    def commit(self, files):
        """Commits to the trunk and pushes. A value that is not text is written as JSON."""
        for name, content in files.items():
            (self.repo / name).parent.mkdir(parents=True, exist_ok=True)
            (self.repo / name).write_text(content if isinstance(content, str) else json.dumps(content))
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-qm", "Change " + ", ".join(files))
        self.git("push", "-q", "-u", "origin", self.trunk)

    def save_world(self):
        """Copies the whole sandbox, and returns a function that puts it back."""
        copy = tempfile.mkdtemp(prefix="bottega-world-", dir=self.parent)
        self.addCleanup(shutil.rmtree, copy)
        subprocess.run(["cp", "-aT", self.root, copy], check=True)

        def restore():
            subprocess.run(["rm", "-rf", self.root], check=True)
            subprocess.run(["cp", "-aT", copy, self.root], check=True)
        return restore

    def run_behind(self, line):
        """From here on, that command stands in front of bottega."""
        self.front = shlex.split(line)

    def as_an_ordinary_user(self):
        """Root stays the owner of its files, under another id and without its powers."""
        if os.geteuid() == 0:
            self.run_behind("unshare --map-user=1000 --map-group=1000")

    # Running bottega

    def bottega(self, *args, code=0, cwd=None, stdin=""):
        done = subprocess.run([*self.front, BOTTEGA, *map(str, args)], cwd=cwd or self.repo, env=self.env,
                              input=stdin, capture_output=True, encoding="utf-8", timeout=300)
        self.stderrs.append(done.stderr)
        if code is not None:
            self.assertEqual(done.returncode, code, f"bottega {args}\n{done.stdout}\n{done.stderr}")
        return done

    def skipping(self, *args, code=0, on_sleep=lambda slept: None):
        """Runs bottega on a clock that skips every sleep, calling `on_sleep` with the seconds skipped so far.

        bottega stands still during that call. The result also has the total, as `slept`.
        """
        ours, theirs = socket.socketpair()
        with ours, tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
            with theirs:
                child = subprocess.Popen([SKIPPING_BOTTEGA, *map(str, args)], cwd=self.repo, stdin=subprocess.DEVNULL,
                                         stdout=out, stderr=err, pass_fds=[theirs.fileno()],
                                         env={**self.env, "SKIPPING_CLOCK": str(theirs.fileno())})
            self.addCleanup(child.wait)
            self.addCleanup(child.kill)
            ours.settimeout(300)
            slept = 0
            with ours.makefile() as skips:
                for seconds in skips:
                    slept += int(seconds)
                    on_sleep(slept)
                    ours.send(b".")
            child.wait()
            out.seek(0), err.seek(0)
            done = subprocess.CompletedProcess(args, child.returncode, out.read(), err.read())
        done.slept = slept
        self.assertEqual(done.returncode, code, f"bottega {args}\n{done.stdout}\n{done.stderr}")
        return done

    def json(self, *args, **options):
        return json.loads(self.bottega(*args, "--json", **options).stdout)

    def spawn(self, *args, **options):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **options}
        child = subprocess.Popen([*self.front, BOTTEGA, *map(str, args)], cwd=self.repo, env=self.env,
                                 start_new_session=True, **options)
        self.addCleanup(child.wait)
        self.addCleanup(child.kill)
        return child

    def new(self, *flags, title="List notes", request="Let me list my notes."):
        self.adopt(self.json("new", "--title", title, "--request", request, *flags))

    def adopt(self, task):
        """Makes `task`, as `new --json` prints it, the one that the other helpers mean."""
        self.task, self.branch = task["id"], task["branch"]
        self.worktree, self.task_dir = Path(task["worktree"]), Path(task["task_dir"])
        self.document = self.task_dir / "task.md"

    def planned(self):
        self.new()
        self.bottega("plan", self.task)

    def approved(self, *flags):
        self.planned()
        return self.bottega("approve", self.task, *flags)

    def done(self):
        self.approved()
        return self.bottega("run", self.task)

    def stops(self, reason, verb="run", *flags):
        done = self.bottega(verb, self.task, *flags, code=3)
        self.assertEqual(self.show()["stopped"]["reason"], reason, done.stderr)
        return done

    def assert_one_error(self, stderr, cause, next_step):
        """There is one error, and it names its cause and then what to do."""
        errors = re.findall(r"^error: (.*?)^hint: (.*)", stderr, re.M | re.S)
        self.assertEqual((len(errors), len(re.findall("^error: ", stderr, re.M))), (1, 1), stderr)
        self.assertIn(cause, errors[0][0])
        self.assertIn(next_step, errors[0][1])

    def rejects(self, *args, cause, hint, code=2, **options):
        """The command gives one error and no result, and changes no task."""
        before = self.task_files()
        done = self.bottega(*args, code=code, **options)
        self.assert_one_error(done.stderr, cause, hint)
        self.assertEqual(done.stdout, "")
        self.assertEqual(self.task_files(), before)
        return done

    def follow_hint(self, said, **options):
        """Runs the last command that `said` offers as the way on, just as it stands there."""
        commands = re.findall(r"(?:^ *next|resume with|try again with): (bottega .*)", said, re.M)
        self.assertTrue(commands, said)
        done = self.bottega(*shlex.split(commands[-1])[1:], **{"code": None, **options})
        self.assertIn(done.returncode, (0, 3, 4), f"{commands[-1]}\n{done.stderr}")
        return done

    def edit_document(self, old, new):
        text = self.document.read_text()
        self.assertIn(old, text)
        self.document.write_text(text.replace(old, new))

    # Looking at what happened

    def task_files(self):
        """A checksum of each task's document and journal."""
        files = [*self.data.glob("tasks/*/*/task.md"), *self.data.glob("tasks/*/*/journal.jsonl")]
        return {file: zlib.crc32(file.read_bytes()) for file in files}

    def show(self):
        return self.json("show", self.task)

    def roles(self):
        """Every dispatch so far, in order."""
        log = self.stage / "roles"
        return log.read_text().split() if log.exists() else []

    def prompt(self, role, number=1):
        return (self.stage / f"prompt.{role}.{number}").read_text()

    def receipt(self, name):
        return json.loads((self.task_dir / "runs" / name / "run.json").read_text())

    def pushed_files(self, branch=None):
        listing = self.git("ls-tree", "-rz", "--name-only", branch or self.branch, cwd=self.origin)
        return listing.strip("\0").split("\0")

    def sql(self, statement):
        """On the `local` plugin's database."""
        with closing(sqlite3.connect(self.repo / ".git/bottega/local.db")) as database, database:
            return database.execute(statement).fetchall()

    def wait_until(self, condition, what, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            self.assertLess(time.monotonic(), deadline, f"still waiting for {what}")
            time.sleep(0.02)

    def wait_for_pid(self, name):
        """Waits for a turn to write a pid to $STAGE/name."""
        file = self.stage / name
        self.wait_until(lambda: file.exists() and file.read_text().endswith("\n"), name)
        return int(file.read_text())
