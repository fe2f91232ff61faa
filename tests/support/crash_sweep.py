"""Brings about a fault at each durable write and outside effect of a command. See crash_shim.c."""
import os
import shlex
import signal
import subprocess
from pathlib import Path

from support.sandbox import BOTTEGA, Sandbox, is_running

SHIM = BOTTEGA.parent.parent / "tests/crash_shim.so"

# How the faulted command may end. It can be past the last thing that a signal or a full disk would stop.
EXIT_CODES = {"kill": {-signal.SIGKILL}, "interrupt": {0, 3}, "full": {0, 1}, "stop": {0, 3, 4}}


class CrashSandbox(Sandbox):
    def processes(self):
        """The command line of each live process that was started in this sandbox, by pid."""
        found = {}
        mark = f"STAGE={self.stage}".encode()
        for directory in Path("/proc").glob("[0-9]*"):
            try:
                if mark in (directory / "environ").read_bytes().split(b"\0") and is_running(directory.name):
                    found[int(directory.name)] = (directory / "cmdline").read_text()
            except OSError:
                continue
        return found

    def assert_no_process_is_left(self):
        self.wait_until(lambda: not self.processes(), "every process to end")

    def stopped_work(self):
        """What the fault "stop" gives to `bottega stop`."""
        return "--all"

    def faulted(self, args, fault="kill", at=0):
        """Runs bottega with a fault before its effect number `at`. Returns how it ended, and its effects."""
        log = self.root / "effects"
        sanitizer = self.env.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
        env = {**self.env, "LD_PRELOAD": str(SHIM), "ASAN_OPTIONS": sanitizer,
               "CRASH_LOG": str(log), "CRASH_FAULT": fault, "CRASH_AT": str(at)}
        if fault == "stop":
            # The command stands still until the request has had time to reach it.
            stop = shlex.join([str(BOTTEGA), "stop", self.stopped_work()])
            env["CRASH_STOP"] = f"{stop} > {self.root}/stop-said 2>&1 & sleep 0.6"
        self.assertTrue(SHIM.exists(), "build the target crash_shim")
        done = subprocess.run([BOTTEGA, *map(str, args)], cwd=self.repo, env=env, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, start_new_session=True, timeout=300)
        return done, log.read_text().replace(f"{self.root}/", "").splitlines()

    def sweep(self, args, finish, fault="kill", every=1, code=0):
        """From the present state, runs the command once without a fault and once for each of its effects.

        After each run, `finish()` takes the work to its end as a user would, and returns what came of it,
        which has to be the same every time. `every` thins the points out, unless $BOTTEGA_TEST_EVERY_POINT
        is set. Returns the result and the effects, and leaves the sandbox as the faultless command did.
        """
        restore_start = self.save_world()
        done, effects = self.faulted(args)
        self.assertEqual(done.returncode, code, done.stderr)
        self.assertTrue(effects, "the shim saw nothing")
        restore_end = self.save_world()
        expected = finish()

        points = list(enumerate(effects, 1))[::1 if os.environ.get("BOTTEGA_TEST_EVERY_POINT") else every]
        for number, effect in points:
            with self.subTest(command=args[0], fault=fault, before=f"{number}: {effect}"):
                restore_start()
                done, seen = self.faulted(args, fault, number)
                # Suites run beside agents, so a command can end a few effects sooner, and meet no fault.
                self.assertIn(done.returncode, EXIT_CODES[fault] if len(seen) >= number else {code}, done.stderr)
                if done.returncode == 1:
                    self.assert_one_error(done.stderr, "No space left", "")
                self.assertEqual(finish(), expected, done.stderr)
                self.assert_no_process_is_left()
        print(f"{args[0]}: {fault} at {len(points)} of {len(effects)} points", flush=True)
        restore_end()
        return expected, effects
